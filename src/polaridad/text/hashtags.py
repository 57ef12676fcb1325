"""Splitting hashtags into words."""

import numpy as np
from numpy import ndarray

from polaridad.text.characters import DIGIT, LOWER, UPPER, Cleaned, unaccented
from polaridad.text.compiled import helper, kernel
from polaridad.text.hashing import EMPTY_KEY, PREFIX, extend, find, key_of
from polaridad.text.records import HASHTAG, OPENS_HASHTAG, TOKEN, WORD
from polaridad.text.tokens import set_token

_LONGEST_SPLIT = 60
_UNREACHED = 2**30
# In the dictionary's unit, a tenth of a power of ten. A split that costs more than
# the limit for each letter is a name chopped into scraps.
_COST_OF_A_CUT = 5
_HIGHEST_COST_PER_LETTER = 13


@helper
def _piece_end(kinds: ndarray, start: int, stop: int) -> int:
    """Where the writer cut: at an underscore, a number or a new capital."""
    at = start + 1
    while at < stop and kinds[at] <= DIGIT and (kinds[at] == DIGIT) == (kinds[start] == DIGIT):
        if kinds[at] == UPPER and (kinds[at - 1] == LOWER or kinds[at + 1] == LOWER):
            break
        at += 1
    return at


@helper
def _cheapest_cuts(
    piece: ndarray, common: ndarray, costs: ndarray, totals: ndarray, ends: ndarray
) -> bool:
    """Fill `ends` with the end of the word at each cut of the likeliest split, if one is good."""
    totals[piece.size] = 0
    for start in range(piece.size - 1, -1, -1):
        totals[start], key = _UNREACHED, EMPTY_KEY
        for at in range(start, piece.size):
            key = extend(key, unaccented(piece[at]))
            word = find(common, key)
            if word < 0:
                break
            if word != PREFIX and totals[at + 1] + costs[word] + _COST_OF_A_CUT < totals[start]:
                totals[start], ends[start] = totals[at + 1] + costs[word] + _COST_OF_A_CUT, at + 1
    return totals[0] <= _HIGHEST_COST_PER_LETTER * (piece.size + 3)


@kernel
def _hashtag_letters(tokens: ndarray) -> int:
    total = 0
    for token in tokens:
        total += (token["stop"] - token["start"]) * (token["kind"] == HASHTAG)
    return total


@kernel
def _split(
    tokens: ndarray,
    letters: ndarray,
    kinds: ndarray,
    index: ndarray,
    common: ndarray,
    costs: ndarray,
    scratch: ndarray,
    result: ndarray,
) -> int:
    count = 0
    totals, ends = scratch[0], scratch[1]
    for token in tokens:
        if token["kind"] != HASHTAG or token["word"] >= 0:
            result[count] = token
            count += 1
            continue
        start, stop, flags = np.int64(token["start"]), np.int64(token["stop"]), OPENS_HASHTAG
        while start < stop:
            if kinds[start] > DIGIT:
                start += 1
                continue
            piece = letters[start : _piece_end(kinds, start, stop)]
            splits = (
                piece.size <= _LONGEST_SPLIT
                and find(index, key_of(piece, 0, piece.size)) < 0
                and _cheapest_cuts(piece, common, costs, totals, ends)
            )
            at = 0
            while at < piece.size:
                end = np.int64(ends[at]) if splits else piece.size
                key = key_of(piece, at, end)
                set_token(result[count], WORD, start + at, start + end, key, flags)
                result[count]["word"] = find(index, key)
                count, at, flags = count + 1, end, 0
            start += piece.size
    return count


def split_hashtags(
    tokens: ndarray, text: Cleaned, index: ndarray, common: ndarray, costs: ndarray
) -> ndarray:
    """`#PésimoServicio` becomes `pésimo servicio`, and `#megustamucho`, `me gusta mucho`."""
    extra = _hashtag_letters(tokens)
    if not extra:
        return tokens
    result = np.empty(tokens.size + extra, TOKEN)
    scratch = np.empty((2, _LONGEST_SPLIT + 1), np.int64)
    return result[: _split(tokens, text.letters, text.kinds, index, common, costs, scratch, result)]
