"""Splitting hashtags into words."""

from typing import NamedTuple

from numpy import ndarray

from polaridad.runtime.compilation import helper, int64
from polaridad.runtime.hashing import EMPTY_KEY, PREFIX, extend, find, key_of
from polaridad.text.characters import DIGIT, LOWER, UPPER, unaccented
from polaridad.text.records import OPENS_HASHTAG, WORD, set_token

_LONGEST_SPLIT = 60
_UNREACHED = 2**30
SCRATCH_SHAPE = 3, _LONGEST_SPLIT + 1


class HashtagWords(NamedTuple):
    """What splitting needs of the vocabulary and its constants."""

    wanted: bool
    every: ndarray
    common: ndarray
    """The indexes of every word, and of the common ones with their beginnings."""
    costs: ndarray
    cost_of_a_cut: int
    highest_cost_per_letter: int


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
def _cheapest_cuts(piece: ndarray, words: HashtagWords, ends: ndarray, scratch: ndarray) -> bool:
    """Fill `ends` with the end of the word at each cut of the likeliest split, if one is good."""
    totals, starts = scratch[0], scratch[1]
    common, costs, cut = words.common, words.costs, words.cost_of_a_cut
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
    if totals[piece.size] > words.highest_cost_per_letter * (piece.size + 3):
        return False
    end = piece.size
    while end:
        ends[starts[end]], end = end, starts[end]
    return True


@helper
def split_hashtag(
    letters: ndarray,
    kinds: ndarray,
    start: int,
    stop: int,
    words: HashtagWords,
    scratch: ndarray,
    tokens: ndarray,
    count: int,
) -> int:
    """Append `me gusta mucho` for `#megustamucho` to `count` tokens, and give the new count."""
    ends, flags = scratch[2], OPENS_HASHTAG
    while start < stop:
        if kinds[start] > DIGIT:
            start += 1
            continue
        piece = letters[start : _piece_end(kinds, start, stop)]
        splits = (
            piece.size <= _LONGEST_SPLIT
            and find(words.every, key_of(piece, 0, piece.size)) < 0
            and _cheapest_cuts(piece, words, ends, scratch)
        )
        at = 0
        while at < piece.size:
            end = int64(ends[at]) if splits else piece.size
            set_token(tokens[count], WORD, start + at, start + end, key_of(piece, at, end), flags)
            count, at, flags = count + 1, end, 0
        start += piece.size
    return count
