"""The last steps: which tokens stay, how each is spelt, and the normalised text."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.text.characters import code_points, unaccented
from polaridad.text.compiled import kernel
from polaridad.text.hashing import key_of, prefix_keys
from polaridad.text.phonetics import write_sounds
from polaridad.text.records import (
    EMOTICON,
    END_OF_TEXT,
    GOVERNED,
    HASHTAG,
    LAST_CONTENT_TAG,
    NAME,
    NUMBER,
    PUNCTUATION,
    SPENT_CUE,
)

_NEGATION_MARK = code_points("no_")


class Spellings(NamedTuple):
    """Every word of the vocabulary as it is written out: zero-ended letters, starts, keys."""

    letters: ndarray
    starts: ndarray
    keys: ndarray

    @staticmethod
    def of(letters: ndarray) -> "Spellings":
        ends = np.flatnonzero(letters == 0)
        return Spellings(letters, np.concatenate([[0], ends + 1]), prefix_keys(letters)[ends])


@kernel
def _filter(tokens: ndarray, content_only: bool, drop_punctuation: bool, blank: ndarray) -> int:
    count, text, after_end = 0, 0, True
    for token in tokens:
        blank[uint64(text)] = after_end
        after_end = token["kind"] == END_OF_TEXT
        text += after_end
        function_word = (token["kind"] <= NUMBER) & (token["tag"] > LAST_CONTENT_TAG)
        dropped = (
            (token["negation"] == SPENT_CUE)
            | (content_only & function_word & (token["score"] == 0))
            | (drop_punctuation & (token["kind"] == PUNCTUATION))
        )
        tokens[uint64(count)] = token
        count += not dropped
    return count


def filter_tokens(
    tokens: ndarray, content_only: bool, drop_punctuation: bool, blank: ndarray
) -> ndarray:
    """Drop cues that a negation mark has absorbed and, if asked, function words or punctuation.

    `blank` is told which texts had no tokens to begin with.
    """
    return tokens[: _filter(tokens, content_only, drop_punctuation, blank)]


@kernel
def settle_terms(
    tokens: ndarray,
    letters: ndarray,
    keys: ndarray,
    use_lemmas: bool,
    name_mask: int,
    plain_emoji: int,
) -> None:
    """Leave in `lemma` the word to write out, and its key in `key`."""
    for token in tokens:
        if token["role"] == NAME:
            token["word"] = token["lemma"] = name_mask
        elif token["kind"] <= HASHTAG and not use_lemmas:
            token["lemma"] = token["word"]
        elif token["kind"] == EMOTICON and token["lemma"] == token["word"]:
            token["lemma"] = plain_emoji
        if token["lemma"] >= 0:
            token["key"] = keys[uint64(token["lemma"])]
        elif token["kind"] <= HASHTAG:
            word = letters[token["start"] : token["start"] + token["length"]]
            for at in range(word.size):
                word[at] = unaccented(word[at])
            token["key"] = key_of(word, 0, word.size)


@kernel
def respell_unknown(tokens: ndarray, letters: ndarray, first: ndarray, rules: ndarray) -> None:
    """Spell phonetically the words that the vocabulary does not hold ready."""
    for token in tokens:
        if token["lemma"] < 0 and token["kind"] <= HASHTAG:
            word = letters[token["start"] : token["start"] + token["length"]]
            token["length"] = write_sounds(word, first, rules, word)
            token["key"] = key_of(word, 0, np.int64(token["length"]))


@kernel
def _written_size(tokens: ndarray, starts: ndarray) -> int:
    size = 0
    for token in tokens:
        lemma = token["lemma"]
        size += starts[lemma + 1] - starts[lemma] if lemma >= 0 else token["length"] + 1
        size += _NEGATION_MARK.size
    return size


@kernel
def _write(
    tokens: ndarray,
    letters: ndarray,
    spelt: ndarray,
    starts: ndarray,
    written: ndarray,
    owners: ndarray,
) -> int:
    size = 0
    for at in range(tokens.size):
        token, first = tokens[at], size
        if token["kind"] == END_OF_TEXT:
            size -= size > 0 and written[size - 1] != 0  # the zero replaces a last space
            written[size], owners[size] = 0, at
            size += 1
            continue
        if token["negation"] == GOVERNED:
            for letter in _NEGATION_MARK:
                written[size] = letter
                size += 1
        lemma = token["lemma"]
        source = spelt if lemma >= 0 else letters
        start = starts[lemma] if lemma >= 0 else np.int64(token["start"])
        for place in range(start, starts[lemma + 1] - 1 if lemma >= 0 else start + token["length"]):
            written[uint64(size)] = source[uint64(place)]
            size += 1
        written[size] = ord(" ")
        size += 1
        for place in range(first, size):
            owners[uint64(place)] = at
    return size


def write_out(tokens: ndarray, letters: ndarray, spellings: Spellings) -> tuple[ndarray, ndarray]:
    """The normalised texts, each ended by a zero, and the token that owns each letter."""
    room = _written_size(tokens, spellings.starts)
    written, owners = np.empty(room, np.uint32), np.empty(room, np.int32)
    size = _write(tokens, letters, spellings.letters, spellings.starts, written, owners)
    return written[:size], owners[:size]
