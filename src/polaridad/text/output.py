"""The last steps: which tokens stay, how each is spelt, and the normalised text."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import int64, kernel
from polaridad.runtime.hashing import key_of, string_keys
from polaridad.runtime.texts import code_points
from polaridad.text.characters import remove_accents
from polaridad.text.phonetics import write_sounds
from polaridad.text.records import (
    ABSORBED,
    END_OF_TEXT,
    GOVERNED,
    LAST_CONTENT_TAG,
    NUMBER,
    PUNCTUATION,
    copy_tokens,
    is_unknown_word,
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
        return Spellings(letters, np.concatenate([[0], ends + 1]), string_keys(letters))


@kernel
def _filter(tokens: ndarray, content_only: bool, drop_punctuation: bool) -> int:
    count = 0
    for at in range(tokens.size):
        token = tokens[at]
        function_word = (token["kind"] <= NUMBER) & (token["tag"] > LAST_CONTENT_TAG)
        dropped = (content_only & function_word & (token["score"] == 0)) | (
            drop_punctuation & (token["kind"] == PUNCTUATION)
        )
        copy_tokens(tokens, at, at + 1, tokens, count)
        count += not dropped
    return count


def filter_tokens(tokens: ndarray, content_only: bool, drop_punctuation: bool) -> ndarray:
    """Drop function words, punctuation, or both."""
    return tokens[: _filter(tokens, content_only, drop_punctuation)]


@kernel
def respell_unknown(
    tokens: ndarray, letters: ndarray, phonetic: bool, first: ndarray, rules: ndarray
) -> None:
    """Spell the words that the vocabulary lacks as it spells its own: no accents, or by sound."""
    for token in tokens:
        if is_unknown_word(token):
            word = letters[token["start"] : token["start"] + token["length"]]
            remove_accents(word)
            if phonetic:
                token["length"] = write_sounds(word, first, rules, word)
            token["key"] = key_of(word, 0, int64(token["length"]))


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
        if token["negation"] == ABSORBED:  # the mark stands for it
            continue
        if token["negation"] == GOVERNED:
            for letter in _NEGATION_MARK:
                written[size] = letter
                size += 1
        lemma = token["lemma"]
        source = spelt if lemma >= 0 else letters
        start = starts[lemma] if lemma >= 0 else int64(token["start"])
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
