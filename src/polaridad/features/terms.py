"""Listing the terms of texts: words, forms, pairs, character q-grams and lexicon hits."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.recipes import Block
from polaridad.text.compiled import helper, kernel
from polaridad.text.hashing import EMPTY_KEY, combine, key_of
from polaridad.text.normalizer import Normalized
from polaridad.text.records import (
    CLOSING,
    EMOTICON,
    EMPHATIC,
    END_OF_TEXT,
    GOVERNED,
    IN_NEGATED_CLAUSE,
    INTENSIFIER,
)

# Each kind of term is keyed apart from the others.
_WORD, _FORM, _QGRAM, _LEXICON = (uint64(kind << 32) for kind in range(1, 5))
_LEXICON_TERMS_PER_HIT = 3
_NO_LETTERS = np.empty(0, np.uint32), np.empty(0, np.int32)


class Terms(NamedTuple):
    """Every occurrence of a term, text after text."""

    keys: ndarray
    owners: ndarray  # twice the index of its token, plus one if the next token shares it
    ends: ndarray  # where each text's terms end


@helper
def _word_key(token: np.void) -> uint64:
    return combine(token["key"], _WORD + uint64(token["negation"] == GOVERNED))


@helper
def _add_hit(tokens: ndarray, at: int, keys: ndarray, owners: ndarray, size: int) -> int:
    """A scored token counts by its score and negation, and again by where and how it is said."""
    token = tokens[at]
    negation = token["negation"] if token["negation"] <= IN_NEGATED_CLAUSE else 0
    hit = (token["score"] + 3) | negation << 3 | (token["kind"] == EMOTICON) << 5
    stressed = (token["flags"] & EMPHATIC > 0) | (tokens[at - 1]["role"] == INTENSIFIER)
    for manner in (1 + token["zone"], 5 * stressed, 6 * (token["flags"] & CLOSING > 0)):
        keys[size], owners[size] = combine(uint64(hit), _LEXICON + uint64(manner)), 2 * at
        size += manner > 0
    return size


@kernel
def _list_terms(
    tokens: ndarray,
    written: ndarray,
    letter_owners: ndarray,
    words: bool,
    forms: bool,
    pairs: bool,
    lexicon: bool,
    q: int,
    keys: ndarray,
    owners: ndarray,
    ends: ndarray,
) -> int:
    size = text = letter = 0
    previous = EMPTY_KEY
    for at in range(tokens.size):
        token = tokens[uint64(at)]
        if token["kind"] == END_OF_TEXT:
            if q:
                first = letter
                while written[uint64(letter)]:
                    letter += 1
                for start in range(first, letter - q + 1):
                    owner = letter_owners[uint64(start)]
                    keys[uint64(size)] = combine(key_of(written, start, start + q), _QGRAM)
                    owners[uint64(size)] = 2 * owner + (
                        letter_owners[uint64(start + q - 1)] > owner
                    )
                    size += 1
                letter += 1
            ends[text], text, previous = size, text + 1, EMPTY_KEY
            continue
        word = _word_key(token)
        if words:
            keys[uint64(size)], owners[uint64(size)] = word, 2 * at
            size += 1
        if forms:
            # A form that is its own lemma would only repeat the word.
            form = _FORM + uint64(token["negation"] == GOVERNED)
            keys[uint64(size)], owners[uint64(size)] = combine(uint64(token["word"]), form), 2 * at
            size += token["word"] != token["lemma"]
        if pairs:
            keys[uint64(size)] = combine(previous, word)
            owners[uint64(size)] = 2 * at - (previous != EMPTY_KEY)
            size += 1
        if lexicon and token["score"]:
            size = _add_hit(tokens, at, keys, owners, size)
        previous = word
    return size


def list_terms(texts: Normalized, block: Block) -> Terms:
    written, letter_owners = texts.written() if block.qgrams else _NO_LETTERS
    per_token = block.words + block.forms + block.pairs + block.lexicon * _LEXICON_TERMS_PER_HIT
    room = texts.tokens.size * per_token + written.size
    keys, owners = np.empty(room, uint64), np.empty(room, np.int32)
    ends = np.empty(texts.blank.size, np.int64)
    kinds = block.words, block.forms, block.pairs, block.lexicon, block.qgrams
    size = _list_terms(texts.tokens, written, letter_owners, *kinds, keys, owners, ends)
    return Terms(keys[:size], owners[:size], ends)
