"""The transformer of `accurate`: an int8 ONNX graph that reads a window of word pieces.

The graph's first output is its view of the whole window, which starts with six polarity logits:
a softmax over P, NEU and N, then binary ones of P+, NONE and N+. A second output, if there is
one, has a row for each piece.
"""

import dataclasses
import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.models.graph import open_session
from polaridad.models.heads import MAIN
from polaridad.models.pieces import Splitter
from polaridad.models.scorers import Job, Outputs, Pieces, add_product
from polaridad.runtime.arrays import inside, require_array, text_array
from polaridad.runtime.checkpoints import checkpoint
from polaridad.runtime.texts import RawTexts
from polaridad.runtime.threads import map_in_threads

_BROKEN = re.compile("[\ud800-\udfff\ufffd]")
_TEXTS_REMEMBERED = 50_000
# Long texts seldom repeat, and their readings are large.
_TEXTS_KEPT_IN_A_JOB, _LONGEST_KEPT = 10_000, 300


@dataclass(frozen=True)
class EncoderConstants:
    window: int
    """Pieces read at once, apart from two marks."""
    opinion_power: float
    """A window counts as its chance of holding an opinion, raised to this."""
    ending_weight: float
    """How much a long text's last window counts against all the rest; 0 for as any other."""
    summary_start: int
    """From here on the view is a summary of the text, from which users' models learn."""

    def __post_init__(self) -> None:
        if self.window not in range(8, 4096) or not min(vars(self).values()) >= 0:
            raise ValueError("a constant of the encoder is out of range")


class _Split(NamedTuple):
    text: str
    numbers: tuple[int, ...]
    blank: bool


class Reading(NamedTuple):
    view: ndarray
    blank: bool
    pieces: Pieces | None


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (MemoryError, ImportError, PolaridadError):
        raise
    except Exception as error:  # the libraries have no narrower common class
        raise PolaridadError(
            "the model's encoder is damaged; copy, install or train the model again"
        ) from error


def _said_once(text: str) -> str:
    """A text that only repeats itself, cut to one saying: repeats would blur its polarity."""
    spaced = " ".join(text.lower().split()) + " "
    period = (spaced + spaced).find(spaced, 1)
    return text if period == len(spaced) else spaced[:period]


class Encoder:
    """Each text is run alone, so its outputs depend on neither its batch nor the thread."""

    def __init__(self, graph: bytes, tokenizer: str, constants: EncoderConstants) -> None:
        self.graph, self.tokenizer, self.constants = graph, tokenizer, constants
        with _blaming_the_file():
            self._session, self._splitter = open_session(graph), Splitter(tokenizer)
            marks = map(self._splitter.number_of, ["<s>", "</s>", *".!?"])
            self._start, self._end, *self._stops = marks
            view, *of_pieces = self._run([])
            (self.width,) = view.shape
            self.piece_width = of_pieces[0].shape[1] if of_pieces else 0
            self._combine([view, view])

    def remember(self) -> None:
        """Keep the readings of recent texts, in a process that trains on the same rows again."""
        for step in "_split", "_read":
            vars(self).setdefault(step, functools.lru_cache(_TEXTS_REMEMBERED)(getattr(self, step)))

    def read(self, texts: list[str], by_piece: bool = False, threads: int = 1) -> list[Reading]:
        texts = [_BROKEN.sub(" ", text) for text in texts]
        with _blaming_the_file():
            # All first: a run of the graph empties the processor's cache, which slows a split.
            sayings = [self._split(_said_once(text)) for text in texts]
            pairs = zip(texts, sayings, strict=True)
            return [self._read_text(text, once, by_piece, threads) for text, once in pairs]

    def _read_text(self, text: str, once: _Split, by_piece: bool, threads: int) -> Reading:
        """The view is of one saying, but pieces must cover the whole text."""
        if not by_piece or once.text == text:
            return self._read(once, by_piece, threads)
        whole = self._read(self._split(text), True, threads)
        return self._read(once, False, threads)._replace(pieces=whole.pieces)

    def _split(self, text: str) -> _Split:
        numbers = self._splitter(text)
        return _Split(text, tuple(numbers), self._splitter.only_mentions(numbers))

    def _read(self, split: _Split, by_piece: bool, threads: int) -> Reading:
        numbers = list(split.numbers)
        windows = [slice(*window) for window in self._windows(numbers)]
        read = map_in_threads(self._run, [numbers[window] for window in windows], threads)
        view = read[0][0] if len(read) == 1 else self._combine([view for view, *_ in read])
        pieces = None
        if by_piece:
            outputs = np.empty((len(numbers), self.piece_width), np.float32)
            for window, (_, of_pieces) in zip(windows, read, strict=True):
                outputs[window] = of_pieces[1:-1]
            places = functools.cache(functools.partial(self._splitter.places, split.text, numbers))
            pieces = Pieces(outputs, places)
        return Reading(view, split.blank, pieces)

    def _windows(self, pieces: list[int]) -> Iterator[tuple[int, int]]:
        """From the last to the first, cut between sentences where that leaves half a window."""
        end, window = len(pieces), self.constants.window
        while end > window:
            starts = range(end - window, end - window // 2)
            start = next((at for at in starts if pieces[at - 1] in self._stops), starts[0])
            yield start, end
            end = start
        # A few words left over would be judged out of context, so the first window is full too.
        yield 0, end if end > window // 2 else min(window, len(pieces))

    def _run(self, window: list[int]) -> list[ndarray]:
        checkpoint()
        pieces = np.array([self._start, *window, self._end], np.int64)
        outputs = self._session.run(None, {"pieces": pieces})
        if not np.isfinite(outputs[0]).all():
            raise ValueError("an output is not finite")
        return outputs

    def _combine(self, windows: list[ndarray]) -> ndarray:
        """The mean of windows' views, last window first; those without an opinion hardly count."""
        views = np.array(windows, np.float64)
        neutral = views[:, 1] - np.logaddexp.reduce(views[:, :3], axis=1)
        opinion = -np.expm1(neutral - np.logaddexp(0, -views[:, 4]))
        weights = opinion**self.constants.opinion_power + 1e-12
        weights[0] *= max(1.0, self.constants.ending_weight * weights[1:].sum())
        return np.average(views, axis=0, weights=weights).astype(np.float32)


@dataclass(frozen=True, eq=False)
class EncoderScorer:
    kind: ClassVar[str] = "encoder.v1"
    # Small enough that threads share the work evenly and Ctrl-C is heeded at once.
    batch_characters: ClassVar[int] = 3_000

    encoder: Encoder
    weights: dict[str, ndarray]
    """For each head of whole texts, a row for each number of the view."""
    words_head: str | None = None
    """The head that reads the pieces' outputs."""

    def widths(self) -> dict[str, int]:
        widths = {name: weights.shape[1] for name, weights in self.weights.items()}
        return widths | ({self.words_head: self.encoder.piece_width} if self.words_head else {})

    def _read(self, texts: list[str], by_piece: bool, job: Job) -> list[Reading]:
        new = [text for text in dict.fromkeys(texts) if text not in job.readings]
        read = dict(zip(new, self.encoder.read(new, by_piece, job.threads), strict=True))
        for text, reading in read.items():
            if len(text) <= _LONGEST_KEPT and len(job.readings) < _TEXTS_KEPT_IN_A_JOB:
                job.readings[text] = reading
        return [read.get(text) or job.readings[text] for text in texts]

    def add_outputs(self, texts: RawTexts, outputs: Outputs, job: Job) -> ndarray:
        by_piece = self.words_head in outputs.of_words
        readings = self._read(texts.strings(), by_piece, job)
        views = np.array([reading.view for reading in readings]).reshape(-1, self.encoder.width)
        for name in self.weights.keys() & outputs.of_texts.keys():
            add_product(views, self.weights[name], outputs.of_texts[name])
        if self.words_head and by_piece:
            outputs.of_words[self.words_head] += [r.pieces for r in readings if r.pieces]
        return np.array([reading.blank for reading in readings], np.bool_)

    def mixed(self, mix: ndarray) -> "EncoderScorer":
        return self.with_weights(self.weights[MAIN] @ mix)

    def with_weights(self, main: ndarray) -> "EncoderScorer":
        return dataclasses.replace(self, weights=self.weights | {MAIN: main.astype(np.float32)})

    def to_parts(self) -> tuple[dict[str, Any], dict[str, ndarray]]:
        arrays = {f"weights/{name}": weights for name, weights in self.weights.items()}
        arrays["graph"] = np.frombuffer(self.encoder.graph, np.uint8)
        arrays["tokenizer"] = text_array(self.encoder.tokenizer)
        return {"constants": vars(self.encoder.constants), "words_head": self.words_head}, arrays

    @staticmethod
    def from_parts(settings: dict[str, Any], arrays: dict[str, ndarray]) -> "EncoderScorer":
        graph, tokenizer = arrays["graph"].tobytes(), arrays["tokenizer"].tobytes().decode()
        encoder = Encoder(graph, tokenizer, EncoderConstants(**settings["constants"]))
        weights = inside("weights/", arrays)
        for matrix in weights.values():
            require_array(matrix, np.float32, (encoder.width, matrix.shape[1]))
        return EncoderScorer(encoder, weights, settings["words_head"])
