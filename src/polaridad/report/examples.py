"""The clearest and the least certain texts of a report, with their words shaded."""

import math
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy import ndarray

from polaridad.models.explanation import Explanation
from polaridad.report.rows import AssessedRows

_SHOWN, _CANDIDATES = 4, 50_000
_LONGEST = 400
_SHADES, _FAINTEST = 4, 0.12


class Example(NamedTuple):
    row: int
    pieces: list[tuple[str, int]]


def shades(explanation: Explanation) -> list[tuple[str, int]]:
    """The text in pieces, each with its shade in the style sheet: from -4 to 4, and 0 for none."""
    return [
        (piece, int(math.copysign(math.ceil(abs(strength) * _SHADES), strength)))
        if abs(strength) >= _FAINTEST
        else (piece, 0)
        for piece, strength in explanation.shaded()
    ]


def excerpt(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"


def examples(assessed: AssessedRows) -> list[list[Example]]:
    """The clearest of each side, then the least certain of all."""
    # A text that fits on the page goes before any that would have to be cut.
    too_long = 2 * (pc.utf8_length(assessed.texts).to_numpy() > _LONGEST)
    clarity = np.abs(assessed.score)
    lists = [_first(assessed, np.flatnonzero(s.rows), too_long - clarity) for s in assessed.sides]
    shown = [example.row for found in lists for example in found]
    others = np.flatnonzero(~np.isin(np.arange(clarity.size), shown))
    return [*lists, _first(assessed, others, too_long + assessed.confidence)]


def _first(assessed: AssessedRows, rows: ndarray, rank: ndarray) -> list[Example]:
    """Of texts that share most of their words, such as reposts, only one."""
    found: list[Example] = []
    seen: list[set[str]] = []
    for row in rows[np.argsort(rank[rows], kind="stable")[:_CANDIDATES]].tolist():
        text = excerpt(assessed.texts[row].as_py(), _LONGEST)
        words = set(text.lower().split())
        if words and all(2 * len(words & other) <= len(words | other) for other in seen):
            seen.append(words)
            found.append(Example(row, shades(assessed.model.explain(text))))
            if len(found) == _SHOWN:
                break
    return found
