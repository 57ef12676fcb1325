"""Listing the terms of texts: words, pairs, character q-grams and lexicon hits."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.recipes import Block
from polaridad.runtime.compilation import helper, int64, kernel
from polaridad.runtime.hashing import combine, key_of
from polaridad.text.normalizer import Normalized
from polaridad.text.records import (
    ABSORBED,
    ADVERB,
    AFFIRMED,
    CLOSING,
    EMOTICON,
    EMPHATIC,
    END_OF_TEXT,
    GOVERNED,
    IN_PHRASE,
    INTENSIFIER,
    NEAR_GOVERNED,
    NEGATION,
    REMOTE,
)

# Arbitrary numbers that key each kind of term apart from the others.
_NEGATED, _PAIRED = uint64(0xA0761D6478BD642F), uint64(0xE7037ED1A0B428DB)
_QGRAM, _TEXT_START = uint64(0x8EBC6AF09C88C6E3), uint64(0x589965CC75374CC3)
_EMPHATIC, _CLOSING, _EXTREMES = map(uint64, (10, 11, 12))
_TERMS_PER_HIT = 3
_NO_LETTERS = np.empty(0, np.uint32), np.empty(0, np.int32)


class Terms(NamedTuple):
    """Every occurrence of a term, text after text."""

    keys: ndarray
    owners: ndarray  # twice the index of its token, or the odd number between its two tokens'
    ends: ndarray  # where each text's terms end


@helper
def _add_qgrams(
    written: ndarray, letter_owners: ndarray, first: int, q: int, keys: ndarray, owners: ndarray
) -> tuple[int, int]:
    """List the q-grams of the text at `first`; give their number and the next text's start."""
    stop = first
    while written[uint64(stop)]:
        stop += 1
    count = max(0, stop - first - q + 1)
    for at in range(count):
        start = uint64(first + at)
        keys[at] = key_of(written, first + at, first + at + q) ^ _QGRAM
        owner = letter_owners[start]
        owners[at] = 2 * owner + (letter_owners[start + uint64(q - 1)] > owner)
    return count, stop + 1


@helper
def _marked_if(condition: bool, key: uint64, mark: uint64) -> uint64:
    """The key, or another for its marked form, without a branch."""
    return key ^ mark * uint64(condition)


@kernel
def _list_words(
    tokens: ndarray,
    written: ndarray,
    letter_owners: ndarray,
    words: bool,
    pairs: bool,
    q: int,
    keys: ndarray,
    owners: ndarray,
    ends: ndarray,
) -> int:
    size = text = letter = int64(0)
    previous = _TEXT_START
    for at in range(tokens.size):
        token = tokens[at]
        if token["kind"] == END_OF_TEXT:
            if q:
                count, letter = _add_qgrams(
                    written, letter_owners, letter, q, keys[size:], owners[size:]
                )
                size += count
            ends[text], text, previous = size, text + 1, _TEXT_START
        elif token["negation"] != ABSORBED:
            word = _marked_if(token["negation"] == GOVERNED, token["key"], _NEGATED)
            keys[uint64(size)], owners[uint64(size)] = word, 2 * at
            size += words
            keys[uint64(size)] = previous * _PAIRED + word
            owners[uint64(size)] = 2 * at - (previous != _TEXT_START)
            size += pairs
            previous = word
    return size


@helper
def _manner(tokens: ndarray, at: int, cue: uint64) -> uint64:
    """A key for how a scored word is said, or zero. `no es tan` differs from `nunca fue tan`."""
    token, before = tokens[at], tokens[at - 1]
    intensified = before["role"] == INTENSIFIER or (
        before["flags"] & IN_PHRASE and before["tag"] == ADVERB
    )
    if token["negation"] != AFFIRMED:
        return combine(cue, before["key"] * uint64(intensified))
    return _EMPHATIC * uint64(intensified or token["flags"] & EMPHATIC)


@helper
def _hit_key(score: int, negation: int, emoticon: bool) -> uint64:
    """The three side by side, in three bits, three bits and one."""
    return uint64((score + 3) | negation << 3 | emoticon << 6)


@helper
def _lean_key(score: int, negation: int) -> uint64:
    """As `_hit_key`, with only the score's sign."""
    return uint64((score > 0) | negation << 1)


@kernel
def _list_hits(tokens: ndarray, keys: ndarray, owners: ndarray, ends: ndarray) -> int:
    """A scored token counts by its score and negation, and by where and how it is said."""
    size = text = best = worst = 0
    cue = uint64(0)
    for at in range(tokens.size):
        token = tokens[at]
        cue = token["key"] if token["role"] == NEGATION else cue
        if token["kind"] == END_OF_TEXT:
            if best or worst:  # the two extremes together tell a mixed text from a mild one
                keys[size] = combine(uint64(best - 4 * worst), _EXTREMES)
                owners[size], size = owners[size - 1], size + 1
            ends[text], text, best, worst, cue = size, text + 1, 0, 0, uint64(0)
        elif token["score"]:
            score, negation = int64(token["score"]), token["negation"]
            if token["zone"] != REMOTE:
                value = (1 if score < 0 else -1) if GOVERNED <= negation <= NEAR_GOVERNED else score
                best, worst = max(best, value), min(worst, value)
            hit = _hit_key(score, negation, token["kind"] == EMOTICON)
            lean = _lean_key(score, negation)
            closing = _CLOSING * uint64(token["flags"] & CLOSING > 0)
            for kind, way in (
                (hit, uint64(1 + token["zone"])),
                (hit, closing),
                (lean, _manner(tokens, at, cue) * uint64(token["zone"] != REMOTE)),
            ):
                keys[size], owners[size] = combine(kind, way), 2 * at
                size += int64(way > 0)
    return size


def list_terms(texts: Normalized, block: Block) -> Terms:
    lexicon = block.representation == "lexicon"
    written = texts.written() if block.qgrams and not lexicon else _NO_LETTERS
    room = texts.tokens.size * _TERMS_PER_HIT + written[0].size
    terms = Terms(
        np.empty(room, uint64), np.empty(room, np.int32), np.empty(texts.blank.size, np.int64)
    )
    if lexicon:
        size = _list_hits(texts.tokens, *terms)
    else:
        size = _list_words(texts.tokens, *written, block.words, block.pairs, block.qgrams, *terms)
    return Terms(terms.keys[:size], terms.owners[:size], terms.ends)
