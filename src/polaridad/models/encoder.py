"""Run the transformer of `accurate`: an int8 ONNX graph from word pieces to six logits."""

import os
import re
from collections.abc import Iterator

import numpy as np

from polaridad.errors import PolaridadError, needing

WINDOW = 62
"""Pieces read at once, apart from two marks: a long tweet. In more, opinions get lost."""
ENDING_WEIGHT = 2.0
"""How much a long text's last window, where verdicts go, counts against all the rest."""

_BROKEN = re.compile("[\ud800-\udfff\ufffd]")
_DAMAGED = "the model's encoder is damaged; copy, install or train the model again"


class Encoder:
    """Each text is run alone, so its logits depend on neither its batch nor the thread."""

    def __init__(self, graph: bytes, tokenizer: str) -> None:
        self.graph = graph
        self.tokenizer = tokenizer
        # Unless told so before its import, ONNX Runtime reports its use to its makers.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        with needing("accurate"):
            import onnxruntime
            import tokenizers
        onnxruntime.disable_telemetry_events()

        # An ONNX tensor can name a file to be read from, always under this key.
        if b"location" in graph:
            raise PolaridadError("the model's encoder refers to other files; use another model")
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.load_model_format", "ONNX")
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                graph, options, ["CPUExecutionProvider"], enable_fallback=False
            )
            self._splitter = tokenizers.Tokenizer.from_str(tokenizer)
        except Exception as error:  # Neither library has a narrower common class.
            raise PolaridadError(_DAMAGED) from error
        self._start, self._end, *stops = map(self._splitter.token_to_id, ["<s>", "</s>", *".!?"])
        self._stops = frozenset(stops)
        self.logits(["hola"])

    def __reduce__(self) -> tuple[type["Encoder"], tuple[bytes, str]]:
        return Encoder, (self.graph, self.tokenizer)

    def logits(self, texts: list[str]) -> np.ndarray:
        """For each text, softmax logits of P, NEU and N, then binary ones of P+, NONE and N+."""
        result = np.empty((len(texts), 6), np.float32)
        for row, text in enumerate(texts):
            readable = _said_once(_BROKEN.sub(" ", text))
            try:
                # The batch methods would start threads, which do not survive a fork.
                pieces = self._splitter.encode(readable, add_special_tokens=False).ids
                windows = [self._run(window) for window in self._windows(pieces)]
            except MemoryError:
                raise
            except Exception as error:
                raise PolaridadError(_DAMAGED) from error
            result[row] = windows[0] if len(windows) == 1 else _combine(np.array(windows))
        if not np.isfinite(result).all():
            raise PolaridadError(_DAMAGED)
        return result

    def _windows(self, pieces: list[int]) -> Iterator[list[int]]:
        """From the last to the first, cut between sentences where that leaves half a window."""
        end = len(pieces)
        while end > WINDOW:
            starts = range(end - WINDOW, end - WINDOW // 2)
            start = next((at for at in starts if pieces[at - 1] in self._stops), starts[0])
            yield pieces[start:end]
            end = start
        # A few words left over would be judged out of context, so the first window is full too.
        yield pieces[: end if end > WINDOW // 2 else min(WINDOW, len(pieces))]

    def _run(self, window: list[int]) -> np.ndarray:
        pieces = np.array([self._start, *window, self._end], np.int64)
        return self._session.run(None, {"pieces": pieces})[0].reshape(6)


def _said_once(text: str) -> str:
    """A text that only repeats itself, cut to one saying: repeats would blur its polarity."""
    spaced = " ".join(text.lower().split()) + " "
    return spaced[: (spaced + spaced).find(spaced, 1)]


def _combine(windows: np.ndarray) -> np.ndarray:
    """The mean of windows' logits, last window first; those without an opinion hardly count."""
    windows = windows.astype(np.float64)
    neutral = windows[:, 1] - np.logaddexp.reduce(windows[:, :3], axis=1)
    opinion = -np.expm1(neutral - np.logaddexp(0, -windows[:, 4]))
    weights = opinion**4 + 1e-12
    weights[0] *= max(1.0, ENDING_WEIGHT * weights[1:].sum())
    return np.average(windows, axis=0, weights=weights)
