"""Parts of speech and lemmas: a word's usual ones, or those that its context calls for."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, int64, kernel
from polaridad.runtime.hashing import EMPTY_KEY, combine, extend
from polaridad.text.characters import unaccented
from polaridad.text.records import (
    ADVERB,
    CAPITAL,
    DERIVED,
    END_OF_TEXT,
    FUNCTION_WORD,
    HASHTAG,
    INTERJECTION,
    NOUN,
    NUMBER,
    NUMERAL,
    ONE_TAG,
    OTHER,
    PUNCTUATION,
    SENTENCE,
    STANDARD,
    VERB,
    WORD,
)

FEATURE_COUNT = 13
WEIGHT_ROWS = 2**16
TAG_COUNT = OTHER  # a word is never left untagged
_TAG_OF_KIND = np.full(END_OF_TEXT + 1, OTHER, np.uint8)
_TAG_OF_KIND[[WORD, HASHTAG, NUMBER]] = 0, NOUN, NUMERAL


@kernel
def describe_words(tokens: ndarray, entries: ndarray) -> None:
    """Give each token what its word has without context. The last entry is the unknown word."""
    for token in tokens:
        entry = entries[token["word"]]
        token["key"] = entry["key"] + token["key"] * uint64(token["word"] < 0)
        token["lemma"], token["score"] = entry["lemma"], entry["score"]
        kind = token["kind"] = max(token["kind"], entry["kind"])
        token["role"] = max(entry["role"], SENTENCE * (kind == END_OF_TEXT))
        token["tag"] = entry["tag"] * (kind == WORD) + _TAG_OF_KIND[kind]


@helper
def _identity(token: np.void) -> uint64:
    if token["kind"] == WORD:
        return uint64(token["word"] + 1)
    return token["key"] if token["kind"] == PUNCTUATION else uint64(token["kind"]) << uint64(32)


@helper
def _shape(token: np.void, entries: ndarray) -> uint64:
    profile = entries[token["word"]]["profile"] & ~ONE_TAG
    return uint64(profile | (token["flags"] & (CAPITAL | DERIVED)) << 16 | token["kind"] << 24)


@helper
def _ending(token: np.void, letters: ndarray, size: int) -> uint64:
    key, stop = EMPTY_KEY, int64(token["start"]) + token["length"]
    for at in range(stop - min(size, token["length"]), stop):
        key = extend(key, unaccented(letters[at]))
    return key


@helper
def context_rows(
    tokens: ndarray, at: int, letters: ndarray, entries: ndarray, rows: ndarray
) -> None:
    """The tagger's weight rows for a word, given the tags chosen before it."""
    # Before the first text stands, as before any other, the end of a text.
    token, before, after = tokens[at], tokens[at - 1], tokens[at + 1]
    tag = uint64(before["tag"]) | uint64(before["kind"] == END_OF_TEXT) << uint64(8)
    earlier = 0 if before["kind"] == END_OF_TEXT else tokens[at - 2]["tag"] + 1
    word, shape = _identity(token), _shape(token, entries)
    features = (
        word,
        combine(word, tag),
        combine(word, _shape(after, entries)),
        shape,
        combine(shape, tag),
        _ending(token, letters, 2),
        _ending(token, letters, 3),
        _ending(token, letters, 4),
        combine(tag, uint64(earlier)),
        _identity(before),
        _identity(after),
        _shape(after, entries),
        combine(_ending(token, letters, 2), tag),
    )
    for number in range(FEATURE_COUNT):
        rows[number] = combine(features[number], uint64(number)) >> uint64(48)


@helper
def best_tag(weights: ndarray, rows: ndarray, profile: int) -> int:
    """Closed classes take no new words: `quesos` is no pronoun, though it ends like `esos`."""
    last_open = ADVERB if profile & STANDARD else INTERJECTION
    best, highest = 0, -np.inf
    for tag in range(TAG_COUNT if profile & FUNCTION_WORD else last_open + 1):
        total = 0
        for row in rows:
            total += weights[row, tag]
        if total > highest:
            best, highest = tag, total
    return best


@kernel
def _tag(
    tokens: ndarray, letters: ndarray, entries: ndarray, weights: ndarray, rows: ndarray
) -> None:
    for at in range(tokens.size):
        token = tokens[at]
        profile = entries[token["word"]]["profile"]
        if token["kind"] == WORD and not profile & ONE_TAG:
            context_rows(tokens, at, letters, entries, rows)
            token["tag"] = best_tag(weights, rows, profile)


def tag_in_context(tokens: ndarray, letters: ndarray, entries: ndarray, weights: ndarray) -> None:
    """Tag left to right with an averaged perceptron: `la cura` is a noun, `se cura` a verb."""
    _tag(tokens, letters, entries, weights, np.empty(FEATURE_COUNT, np.uint32))


@kernel
def choose_lemmas(tokens: ndarray, lemmas: ndarray, keys: ndarray) -> None:
    """Take the lemma that goes with each tag; `lemmas` has one as noun, as verb and as other."""
    for token in tokens:
        if token["kind"] == WORD and 0 <= token["word"] < len(lemmas):
            token["lemma"] = lemmas[token["word"], min(token["tag"], VERB + 1)]
            token["key"] = keys[token["lemma"]]
