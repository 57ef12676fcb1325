"""Why a text got its result."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.models.heads import MAIN
from polaridad.models.linear import LinearScorer
from polaridad.models.pipeline import Answers, Pipeline
from polaridad.models.questions import POLARITY_ALONE
from polaridad.models.results import Results
from polaridad.runtime.batches import require_length
from polaridad.runtime.texts import RawTexts
from polaridad.text.cleaning import Traced
from polaridad.text.records import ABSORBED, END_OF_TEXT, GOVERNED, IN_PHRASE, NEGATION

_PATH_POINTS = 16
_NUDGE = 1e-3
_WORDS_READ_WHOLE, _WORDS_IN_A_PASSAGE = 40, 10
_PAUSES = ".,;:!?…)"
_SMALL_WORD = re.compile("al?|con|del?|e[lns]?|l[aeo]s?|me|mis?|para|por|que|se|sus?|un[ao]?s?|y")
_WORD = re.compile(r"\S+")
_Span = tuple[int, int, float]


def colour_of(weight: float) -> tuple[int, int, int]:
    """Blue for positive and vermilion for negative, which colour-blind readers tell apart."""
    return (0, 114, 178) if weight > 0 else (213, 94, 0)


class Part(NamedTuple):
    """A word, phrase or emoji, `text[start:end]`, and how far it moved the result."""

    start: int
    end: int
    text: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    """The weights move `score` or, if the labels are not polarities, `confidence`.

    Where `additive`, `bias` plus the weights is that figure. Otherwise each weight is what the
    figure loses when that word is left out: in a long text, what its passage's figure loses.
    """

    text: str
    label: str
    confidence: float
    score: float | None
    bias: float
    parts: list[Part]
    additive: bool

    @property
    def total(self) -> float:
        return self.bias + sum(part.weight for part in self.parts)

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON takes them, with `label` named `polarity`, as in result files."""
        fields = {"polarity" if name == "label" else name: v for name, v in vars(self).items()}
        return fields | {"parts": [part._asdict() for part in self.parts]}

    def shaded(self) -> list[tuple[str, float]]:
        """The whole text in pieces, each with a strength from -1 to 1 to colour it by."""
        top = max([0.15, *(abs(part.weight) for part in self.parts)])
        pieces, at = [], 0
        for part in self.parts:
            pieces += [(self.text[at : part.start], 0.0), (part.text, part.weight / top)]
            at = part.end
        return [piece for piece in [*pieces, (self.text[at:], 0.0)] if piece[0]]

    def _repr_html_(self) -> str:
        marked = "".join(
            '<span style="border-radius:3px;background:rgba({},{},{},{:.2f})">{}</span>'.format(
                *colour_of(strength),
                abs(strength) * 0.55,
                html.escape(piece),
            )
            for piece, strength in self.shaded()
        )
        verdict = f"<b>{html.escape(self.label)}</b> ({self.confidence:.0%})"
        return f'<p class="tex2jax_ignore" style="white-space:pre-wrap">{verdict} {marked}</p>'


def _figure(model: Pipeline, outputs: ndarray, label: int) -> ndarray:
    probabilities = model.head.probabilities(outputs)
    return (
        model.head.expected_polarity(probabilities)
        if model.head.levels
        else probabilities[:, label]
    )


def _direction(model: Pipeline, outputs: ndarray, label: int) -> ndarray:
    """What a unit of each output is worth: the figure's mean slope from the bias to `outputs`."""
    width, travel = outputs.size, outputs - model.bias.astype(np.float64)
    path = model.bias + travel * (np.arange(_PATH_POINTS)[:, None] + 0.5) / _PATH_POINTS
    nudged = path[:, None] + np.vstack([np.eye(width) * _NUDGE, np.zeros(width)])
    figures = _figure(model, nudged.reshape(-1, width), label).reshape(_PATH_POINTS, -1)
    slope = (figures[:, :-1] - figures[:, -1:]).mean(axis=0) / _NUDGE
    first, last = _figure(model, np.stack([model.bias, outputs]), label)
    shortfall = last - first - slope @ travel
    return slope + travel * shortfall / max(travel @ travel, 1e-30)


def _phrase_spans(tokens: ndarray, origins: ndarray) -> list[_Span]:
    """Weightless spans that tie a phrase's words together, and a cue to what it negates."""
    starts, ends = origins[tokens["start"]], origins[tokens["stop"][:-1]]
    later = np.flatnonzero(tokens["flags"] & IN_PHRASE)
    cues = np.flatnonzero((tokens["negation"] == ABSORBED) & (tokens["role"] == NEGATION))
    governed = np.flatnonzero(tokens["negation"] == GOVERNED)
    firsts = np.concatenate([later - 1, cues])
    lasts = np.concatenate([later, governed[np.searchsorted(governed, cues)]])
    return [(int(starts[a]), int(ends[b]), 0.0) for a, b in zip(firsts, lasts, strict=True)]


class _TermsRead:
    """A linear scorer's one reading of a text, which gives both its outputs and their sources."""

    def __init__(self, scorer: LinearScorer, text: RawTexts) -> None:
        letters = scorer.normalizer.vocabulary.to_letters(text, traced=True)
        sentences = scorer.normalizer.read_sentences(letters)
        self.phrases = _phrase_spans(sentences, letters.origins)
        self.normalized = scorer.normalizer.finish(sentences, letters)
        self._found = [(b, b.columns.occurrences(self.normalized)) for b in scorer.blocks]
        self._projection = scorer.projection
        own = np.zeros((1, scorer.blocks[0].weights.shape[1]), np.float32)
        for block, found in self._found:
            block.add_terms(found, own)
        self.outputs = own if self._projection is None else own @ self._projection

    def token_spans(self, direction: ndarray) -> list[_Span]:
        tokens, origins = self.normalized.tokens, self.normalized.text.origins
        direction = direction if self._projection is None else self._projection @ direction
        weights = np.zeros(tokens.size)
        for block, (columns, values, owners, _) in self._found:
            known = columns > 0
            halves = values[known] * (block.weights[columns[known] - 1] @ direction) / 2
            for token in (owners[known] // 2, (owners[known] + 1) // 2):
                weights += np.bincount(token, halves, tokens.size)
        tokens = tokens[tokens["kind"] != END_OF_TEXT]
        starts, ends = origins[tokens["start"]].tolist(), origins[tokens["stop"]].tolist()
        return list(zip(starts, ends, weights.tolist(), strict=False))


def _as_parts(text: str, cleaned: Traced, spans: list[_Span]) -> list[Part]:
    merged: list[_Span] = []
    for first, stop, weight in sorted(spans):
        if cleaned.text[first - 1 : first] == "#":  # a hashtag's token starts after its sign
            first -= 1
        start, end = cleaned.span(first, stop)
        if merged and start < merged[-1][1]:
            start, earlier_end, earlier_weight = merged.pop()
            end, weight = max(end, earlier_end), weight + earlier_weight
        merged.append((start, end, weight))
    return [Part(start, end, text[start:end], weight) for start, end, weight in merged]


def _added_up(model: Pipeline, text: str) -> tuple[Answers, list[Part]]:
    require_length(len(text))
    cleaned = model.cleaner.trace(text)
    raw = RawTexts.of([cleaned.text])
    readings = [_TermsRead(scorer, raw) for scorer in model.linear]
    outputs = sum((reading.outputs for reading in readings), model.bias[None])
    direction = _direction(model, outputs[0], int(model.head.decide(outputs)[0]))
    spans = [span for reading in readings for span in reading.token_spans(direction)]
    blank = readings[0].normalized.blank
    answers = Answers({MAIN: outputs}, blank, model.non_answers.find(raw) & ~blank, {})
    return answers, _as_parts(text, cleaned, spans + readings[0].phrases)


def _passages(words: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """Cut at the last pause that fits or, lacking one, so as to leave no scrap at the end."""
    at, most = 0, _WORDS_IN_A_PASSAGE
    while count := len(words) - at:
        if count > most:
            pauses = (n for n in range(most, 2, -1) if words[at + n - 1][0][-1] in _PAUSES)
            count = next(pauses, min(most, count // 2))
        yield words[at : at + count]
        at += count


def _left_out(model: Pipeline, text: str, label: int) -> list[Part]:
    """Each word costs a reading, so a long text goes by short passages, less its small words."""
    words = list(_WORD.finditer(text))
    whole = 0 < len(words) <= _WORDS_READ_WHOLE
    variants: list[str] = []
    trials = []
    for passage in [words] if whole else _passages(words):
        left, right, intact = passage[0].start(), passage[-1].end(), len(variants)
        variants.append(text[left:right])
        for word in passage:
            if whole or not _SMALL_WORD.fullmatch(word[0].lower()):
                trials.append((word, intact, len(variants)))
                variants.append(text[left : word.start()] + text[word.end() : right])
    figures = _figure(model, model.outputs(variants), label).tolist()
    return [Part(*word.span(), word[0], figures[a] - figures[b]) for word, a, b in trials]


def explain(model: Pipeline, text: str, levels: int | None = None) -> Explanation:
    if not isinstance(text, str):
        raise PolaridadError(f"explain takes one text, not {type(text).__name__}")
    additive = (
        model.encoder is None
        and model.head.voting == "direct"
        and all(block.topics is None for scorer in model.linear for block in scorer.blocks)
    )
    answers, parts = _added_up(model, text) if additive else (model.run([text])[0], [])
    result = Results(model, POLARITY_ALONE, answers, np.empty(0, np.int64), levels)
    label = int(model.head.decide(answers.outputs[MAIN])[0])
    score = None if result.score is None else float(result.score[0])
    bias = float(_figure(model, model.bias[None], label)[0])
    if (answers.blank | answers.non_answers)[0] and model.head.neutral is not None:
        bias, parts = 0.0, []  # a rule decided, not the words
    elif not additive:
        parts = _left_out(model, text, label)
    return Explanation(
        text, result.names()[0], float(result.confidence[0]), score, bias, parts, additive
    )
