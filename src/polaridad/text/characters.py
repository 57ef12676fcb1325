"""Characters as the normaliser reads them: no case, styles, loose accents or invisible marks."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.runtime.compilation import helper, int64, kernel
from polaridad.runtime.texts import RawTexts, decode

# Kinds of character. Those up to DIGIT make words; those from JOINER on get special care.
LOWER, UPPER, DIGIT, SPACE, SYMBOL, EMOJI, END, JOINER, MARK, INVISIBLE = range(10)

# An entry of the character table is a kind, shifted, plus the character to write instead.
KIND_SHIFT = 24
LETTER_MASK = 2**KIND_SHIFT - 1
TABLE_SIZE = 0x20000
_TAG_CHARACTERS = 0xE0000

UNACCENTED = np.array(
    [ord(c if c == "ñ" else unicodedata.normalize("NFD", c)[0]) for c in map(chr, range(256))],
    np.uint32,
)
_MARKS = "\u0300\u0301\u0302\u0303\u0308\u0327"
_COMPOSED = np.zeros((128, 0x30), np.uint32)
for _letter in "aeiounc":
    for _mark in _MARKS:
        _whole = unicodedata.normalize("NFC", _letter + _mark)
        _COMPOSED[ord(_letter), ord(_mark) - 0x300] = ord(_whole) if len(_whole) == 1 else 0


class Letters(NamedTuple):
    """Texts as letters, each ended by a zero of kind END, and, if traced, their origins."""

    letters: ndarray
    kinds: ndarray
    origins: ndarray
    blank: ndarray  # once split into tokens: which texts have none


def as_strings(letters: ndarray) -> list[str]:
    """The zero-ended strings in an array of letters."""
    return decode(letters).split("\0")[:-1]


def without_accents(table: ndarray) -> ndarray:
    """A character table that also takes accents off; `ñ` stays."""
    letters = table & LETTER_MASK
    kinds = table - letters
    remove_accents(letters)
    return kinds + letters


@helper
def unaccented(letter: int) -> int:
    return UNACCENTED[letter] if letter < 256 else letter


@kernel
def remove_accents(letters: ndarray) -> None:
    for at in range(letters.size):
        letters[at] = unaccented(letters[at])


@helper
def _entry(table: ndarray, character: int) -> int:
    if character < TABLE_SIZE:
        return table[np.uint32(character)]
    return (INVISIBLE if character >= _TAG_CHARACTERS else SYMBOL) << KIND_SHIFT | 0xFFFD


@helper
def _copy_if_simple(text: ndarray, table: ndarray, letters: ndarray, kinds: ndarray) -> bool:
    """Most texts need no special care, and loops without branches do them much faster."""
    for at in range(text.size):
        letters[at] = table[text[at] & np.uint32(TABLE_SIZE - 1)]
    highest = widest = np.uint32(0)
    for at in range(text.size):  # apart from the look-ups, this loop is vectorised
        entry = letters[at]
        letters[at], kinds[at] = entry & LETTER_MASK, entry >> KIND_SHIFT
        highest, widest = max(highest, entry), max(widest, text[at])
    return bool(highest >> KIND_SHIFT < JOINER and widest < TABLE_SIZE)


@kernel
def _to_letters(
    characters: ndarray,
    lengths: ndarray,
    table: ndarray,
    letters: ndarray,
    kinds: ndarray,
    origins: ndarray,
) -> int:
    at = size = 0
    for length in lengths:
        stop, first = at + length, size
        if not origins.size and _copy_if_simple(
            characters[at:stop], table, letters[size:], kinds[size:]
        ):
            at, size = stop, size + length
        while at < stop:
            if origins.size:
                origins[size] = at
            entry = _entry(table, characters[np.uint64(at)])
            at += 1
            if entry >> KIND_SHIFT >= JOINER:
                kind, mark = entry >> KIND_SHIFT, (entry & LETTER_MASK) - 0x300
                before = int64(letters[size - 1]) if size > first else 0
                if kind == MARK and before < 128 and 0 <= mark < 0x30 and _COMPOSED[before, mark]:
                    letters[size - 1] = _entry(table, _COMPOSED[before, mark]) & LETTER_MASK
                joins_emoji = kind == JOINER and before > 0 and kinds[size - 1] == EMOJI
                if kind >= JOINER and not joins_emoji:
                    continue
            letters[np.uint64(size)] = entry & LETTER_MASK
            kinds[np.uint64(size)] = entry >> KIND_SHIFT
            size += 1
        letters[size], kinds[size] = 0, END
        if origins.size:
            origins[size] = stop
        size += 1
    return size


def to_letters(table: ndarray, texts: RawTexts, traced: bool = False) -> Letters:
    """`"𝐏e\\u0301simo"` becomes `"pésimo"`."""
    room = texts.characters.size + texts.lengths.size
    letters, kinds = np.empty(room, np.uint32), np.empty(room, np.uint8)
    origins = np.empty(room if traced else 0, np.int32)
    size = _to_letters(*texts, table, letters, kinds, origins)
    blank = np.empty(texts.lengths.size, np.bool_)
    return Letters(letters[:size], kinds[:size], origins[:size], blank)
