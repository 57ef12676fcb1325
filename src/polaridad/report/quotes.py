"""Texts as the report quotes them."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy import ndarray

from polaridad.models.explanation import Explanation
from polaridad.report.rows import AssessedRows

Pieces = list[tuple[str, int]]
"""A text in pieces, each with its shade in the style sheet: from -4 to 4, and 0 for none."""

_SHOWN, _CANDIDATES = 4, 20_000
_LONGEST, _AROUND_THE_WORDS = 400, 90
_SHADES, _FAINTEST, _OPINION_SHADE = 4, 0.12, 3


class Quote(NamedTuple):
    pieces: Pieces
    label: str
    confidence: float
    group: str
    truth: str
    """What the file says of it, if anything."""

    @property
    def text(self) -> str:
        return "".join(piece for piece, _ in self.pieces)


def shades(explanation: Explanation) -> Pieces:
    return [
        (piece, int(math.copysign(math.ceil(abs(strength) * _SHADES), strength)))
        if abs(strength) >= _FAINTEST
        else (piece, 0)
        for piece, strength in explanation.shaded()
    ]


def excerpt(text: str, length: int = _LONGEST) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"


def unlike(texts: Iterable[tuple[int, str]]) -> Iterator[int]:
    """The keys of these texts; of those that share most of their words, such as reposts, one."""
    seen: list[set[str]] = []
    for key, text in texts:
        words = set(text.lower().split())
        if words and all(2 * len(words & other) <= len(words | other) for other in seen):
            seen.append(words)
            yield key


def first_quotes(rows: AssessedRows, among: ndarray, rank: ndarray) -> list[Quote]:
    """The few rows of the mask `among` that rank lowest, on a scale that spans less than 10."""
    # A text that fits on the page goes before any that would have to be cut.
    rank = rank + 10 * (pc.binary_length(rows.texts).to_numpy() > _LONGEST)
    places = np.flatnonzero(among)
    places = places[np.argsort(rank[places], kind="stable")[:_CANDIDATES]].tolist()
    distinct = unlike((row, excerpt(rows.texts[row].as_py())) for row in places)
    return [quote(rows, row) for _, row in zip(range(_SHOWN), distinct, strict=False)]


def quote(rows: AssessedRows, row: int, pieces: Pieces | None = None) -> Quote:
    group, truth = rows.groupings[0] if rows.groupings else None, rows.truth and rows.truth.cells
    return Quote(
        pieces or _shaded(rows, row),
        rows.labels[rows.codes[row]],
        float(rows.confidence[row]),
        group.names[group.codes[row]] if group else "",
        truth.names[truth.codes[row]] if truth else "",
    )


def _shaded(rows: AssessedRows, row: int) -> Pieces:
    """Only a linear model is asked to explain: the encoder would read the text once a word."""
    text = excerpt(rows.texts[row].as_py())
    if rows.model.pipeline.encoder is None:
        return shades(rows.model.explain(text))
    first, last = np.searchsorted(rows.opinions["row"], [row, row + 1])
    pieces, at = [], 0
    for opinion in rows.opinions.table[first:last].to_pylist() if rows.polar else ():
        start, end = opinion["start"], opinion["end"]
        if at <= start and end <= len(text):
            pieces += [(text[at:start], 0), (text[start:end], _OPINION_SHADE * opinion["sign"])]
            at = end
    return [*pieces, (text[at:], 0)]


def clause_pieces(clause: str, words: str, sign: int) -> Pieces:
    """An opinion's clause with its words marked, cut short around them."""
    found = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", clause)
    if not found:
        return [(excerpt(clause, 2 * _AROUND_THE_WORDS), 0)]
    before, after = clause[: found.start()], clause[found.end() :]
    return [
        (excerpt(before[::-1], _AROUND_THE_WORDS)[::-1], 0),
        (excerpt(words, _AROUND_THE_WORDS), _OPINION_SHADE * sign),
        (excerpt(after, _AROUND_THE_WORDS), 0),
    ]
