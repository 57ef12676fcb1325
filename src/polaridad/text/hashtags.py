"""Splitting hashtags into words."""

import numpy as np
from numpy import ndarray

from polaridad.runtime.compilation import helper, int64, kernel
from polaridad.runtime.hashing import EMPTY_KEY, PREFIX, extend, find, key_of
from polaridad.text.characters import DIGIT, LOWER, UPPER, Letters, unaccented
from polaridad.text.constants import Constants
from polaridad.text.records import HASHTAG, OPENS_HASHTAG, TOKEN, WORD
from polaridad.text.tokens import copy_tokens, set_token

_LONGEST_SPLIT = 60
_UNREACHED = 2**30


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
    piece: ndarray,
    common: ndarray,
    costs: ndarray,
    ends: ndarray,
    scratch: ndarray,
    prices: tuple[int, int],
) -> bool:
    """Fill `ends` with the end of the word at each cut of the likeliest split, if one is good."""
    totals, starts = scratch[0], scratch[1]
    cut, highest_per_letter = prices
    for at in range(piece.size + 1):
        totals[at] = _UNREACHED * (at > 0)
    for start in range(piece.size):
        if totals[start] == _UNREACHED:
            continue
        key = EMPTY_KEY
        for at in range(start, piece.size):
            key = extend(key, unaccented(piece[at]))
            word = find(common, key)
            if word < 0:
                break
            if word != PREFIX and totals[start] + costs[word] + cut < totals[at + 1]:
                totals[at + 1], starts[at + 1] = totals[start] + costs[word] + cut, start
    if totals[piece.size] > highest_per_letter * (piece.size + 3):
        return False
    end = piece.size
    while end:
        ends[starts[end]], end = end, starts[end]
    return True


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
    prices: tuple[int, int],
    scratch: ndarray,
    result: ndarray,
) -> int:
    count = copied = 0
    ends = scratch[2]
    for place, token in enumerate(tokens):
        if token["kind"] != HASHTAG or token["word"] >= 0:
            continue
        count, copied = copy_tokens(tokens, copied, place, result, count), place + 1
        start, stop, flags = int64(token["start"]), int64(token["stop"]), OPENS_HASHTAG
        while start < stop:
            if kinds[start] > DIGIT:
                start += 1
                continue
            piece = letters[start : _piece_end(kinds, start, stop)]
            splits = (
                piece.size <= _LONGEST_SPLIT
                and find(index, key_of(piece, 0, piece.size)) < 0
                and _cheapest_cuts(piece, common, costs, ends, scratch, prices)
            )
            at = 0
            while at < piece.size:
                end = int64(ends[at]) if splits else piece.size
                key = key_of(piece, at, end)
                set_token(result[count], WORD, start + at, start + end, key, flags)
                result[count]["word"] = find(index, key)
                count, at, flags = count + 1, end, 0
            start += piece.size
    return copy_tokens(tokens, copied, tokens.size, result, count)


def split_hashtags(
    tokens: ndarray,
    text: Letters,
    index: ndarray,
    common: ndarray,
    costs: ndarray,
    constants: Constants,
) -> ndarray:
    """`#PésimoServicio` becomes `pésimo servicio`, and `#megustamucho`, `me gusta mucho`."""
    extra = _hashtag_letters(tokens)
    if not extra:
        return tokens
    result = np.empty(tokens.size + extra, TOKEN)
    scratch = np.empty((3, _LONGEST_SPLIT + 1), np.int64)
    prices = constants.cost_of_a_cut, constants.highest_cost_per_letter
    count = _split(tokens, text.letters, text.kinds, index, common, costs, prices, scratch, result)
    return result[:count]
