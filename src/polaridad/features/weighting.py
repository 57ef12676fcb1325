"""What each occurrence of a term is worth. A column's value is the sum of its occurrences'."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import kernel
from polaridad.text.records import CLOSING, REMOTE

# By zone (stated, conceded, stressed, asked, remote), then the same in a text's closing sentence.
_EMPHASIS = np.array([0.9, 0.45, 1.2, 0.7, 0.5, 1.1, 0.55, 1.4, 0.85, 0.5], np.float32)
_TERMS_OF_A_SHORT_TEXT = 6
_TERMS_OF_A_LONG_TEXT = 150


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


@kernel
def weigh_counts(tokens: ndarray, owners: ndarray, ends: ndarray, values: ndarray) -> None:
    """Counts over the root of the text's length, more for what the text stresses.

    Very long texts are nearly averaged, or their many small words would drown the verdict.
    """
    start = 0
    for end in ends:
        size = end - start + _TERMS_OF_A_SHORT_TEXT
        scale = np.float32(1 / np.sqrt(size * max(1.0, size / _TERMS_OF_A_LONG_TEXT) ** 0.5))
        for at in range(start, end):
            token = tokens[uint64(owners[uint64(at)] + 1 >> 1)]
            place = token["zone"] + (REMOTE + 1) * (token["flags"] & CLOSING > 0)
            values[uint64(at)] = scale * _EMPHASIS[uint64(place)]
        start = end
