"""What each occurrence of a term is worth. A column's value is the sum of its occurrences'."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, kernel
from polaridad.text.records import CLOSING, REMOTE


@kernel
def weigh_tfidf(
    columns: ndarray, ends: ndarray, idf: ndarray, tally: ndarray, values: ndarray
) -> None:
    """Count times IDF, each text scaled to length one. `tally` is zeros, one for each column."""
    start = 0
    for end in ends:
        own = columns[start:end]
        for column in own:
            tally[column] += 1
        squares = 0.0
        for at in range(own.size):
            value = values[uint64(start + at)] = idf[own[at]]
            squares += tally[own[at]] * value * value
        scale = np.float32(1 / np.sqrt(squares) if squares else 0)
        for at in range(own.size):
            values[uint64(start + at)] *= scale
            tally[own[at]] = 0
        start = end


@kernel
def weigh_roots(columns: ndarray, ends: ndarray, tally: ndarray, values: ndarray) -> None:
    """The square root of each term's count. `tally` is zeros, one for each column."""
    start = 0
    for end in ends:
        for at in range(start, end):
            tally[columns[at]] += 1
        for at in range(start, end):
            values[at] = 1 / np.sqrt(tally[columns[at]])
        for at in range(start, end):
            tally[columns[at]] = 0
        start = end


@helper
def _last_owner(owner: int) -> uint64:
    """The token that a term ends in; see `Terms.owners`."""
    return uint64(owner + 1 >> 1)


@kernel
def weigh_counts(
    tokens: ndarray,
    owners: ndarray,
    ends: ndarray,
    emphasis: ndarray,
    short: int,
    long: int,
    values: ndarray,
) -> None:
    """Counts over the root of the text's length plus `short`, more for what the text stresses.

    Past `long` terms a text is nearly averaged.
    """
    start = 0
    for end in ends:
        size = end - start + short
        scale = np.float32(1 / np.sqrt(size * max(1.0, size / long) ** 0.5))
        for at in range(start, end):
            token = tokens[_last_owner(owners[uint64(at)])]
            place = token["zone"] + (REMOTE + 1) * (token["flags"] & CLOSING > 0)
            values[uint64(at)] = scale * emphasis[uint64(place)]
        start = end
