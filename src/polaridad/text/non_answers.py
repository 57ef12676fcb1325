"""Texts that only say that there is nothing to say: `ninguno`, `Sin comentarios.`"""

import unicodedata

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import kernel
from polaridad.runtime.hashing import EMPTY_KEY, build_index, extend, find
from polaridad.runtime.texts import RawTexts

_LONGEST = 48
_SKIPPED = 0
# Case, accents, spaces and punctuation make no difference; a face or an emoji does.
_FOLDED = np.array(
    [
        _SKIPPED
        if character.isspace() or character in ".,/¡!¿?[]" or unicodedata.combining(character)
        else ord(unicodedata.normalize("NFD", character.lower())[0])
        for character in map(chr, range(0x370))
    ],
    np.uint32,
)


@kernel
def _look_up(
    characters: ndarray, lengths: ndarray, index: ndarray, keys: ndarray, found: ndarray
) -> None:
    start = 0
    for text in range(lengths.size):
        found[text] = False
        if 0 < lengths[text] <= _LONGEST:
            key = EMPTY_KEY
            for character in characters[start : start + lengths[text]]:
                letter = _FOLDED[uint64(character)] if character < _FOLDED.size else character
                key = key if letter == _SKIPPED else extend(key, letter)
            keys[text], found[text] = key, find(index, key) >= 0
        start += lengths[text]


def _keys_and_matches(texts: RawTexts, index: ndarray) -> tuple[ndarray, ndarray]:
    keys, found = np.zeros(texts.lengths.size, uint64), np.empty(texts.lengths.size, np.bool_)
    _look_up(*texts, index, keys, found)
    return keys, found


class NonAnswers:
    def __init__(self, phrases: tuple[str, ...] = ()) -> None:
        self.phrases = phrases
        nothing = build_index(np.empty(0, uint64))
        self._keys = _keys_and_matches(RawTexts.of(phrases), nothing)[0]
        self._index = build_index(self._keys)

    def find(self, texts: RawTexts) -> ndarray:
        return _keys_and_matches(texts, self._index)[1]

    def without(self, texts: list[str]) -> "NonAnswers":
        """Less the phrases that any of these texts is."""
        short = RawTexts.of([text for text in texts if len(text) <= _LONGEST])
        taken = np.isin(self._keys, _keys_and_matches(short, self._index)[0])
        return NonAnswers(tuple(np.array(self.phrases, object)[~taken]))
