"""Telling in one quick pass which texts may need which repair, so that clean ones pay little."""

import re
from collections.abc import Sequence

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, kernel
from polaridad.runtime.texts import RawTexts

_LAST_CHARACTER = 0x2300  # it stands for all later ones too
_ALPHABET = "".join(map(chr, range(_LAST_CHARACTER + 1)))


@helper
def _advance(state: uint64, allowed: uint64, firsts: uint64, repeating: uint64) -> uint64:
    """Shift-and matching: each bit says that a sign has matched as far as that bit's class."""
    return (state << uint64(1) | firsts | state & repeating) & allowed


@kernel
def _scan(
    characters: ndarray,
    lengths: ndarray,
    table: ndarray,
    firsts: uint64,
    repeating: uint64,
    reached: ndarray,
) -> None:
    start, space = 0, table[ord(" ")]
    for text in range(lengths.size):
        state = seen = firsts & space
        for at in range(start, start + lengths[text]):
            allowed = table[uint64(min(characters[uint64(at)], _LAST_CHARACTER))]
            state = _advance(state, allowed, firsts, repeating)
            seen |= state
        reached[text] = seen | _advance(state, space, firsts, repeating)
        start += lengths[text]


class Signs:
    """A sign is regular-expression classes with spaces between them; `+` repeats one.

    Texts are read as if a space stood at each end. All signs together may have 64 classes.
    """

    def __init__(self, groups: Sequence[Sequence[str]]) -> None:
        self._table = np.zeros(len(_ALPHABET), uint64)
        self.masks = [0] * len(groups)
        """For each group, the bits of `find` that say that a text has one of its signs."""
        bit, firsts, repeating = 1, 0, 0
        for number, signs in enumerate(groups):
            for sign in signs:
                firsts |= bit
                for part in sign.split():
                    for run in re.finditer(part.removesuffix("+") + "+", _ALPHABET):
                        self._table[run.start() : run.end()] |= uint64(bit)
                    if part.endswith("+"):
                        repeating |= bit
                    bit <<= 1
                self.masks[number] |= bit >> 1
        self._firsts, self._repeating = uint64(firsts), uint64(repeating)

    def find(self, texts: RawTexts) -> ndarray:
        reached = np.empty(texts.lengths.size, uint64)
        _scan(*texts, self._table, self._firsts, self._repeating, reached)
        return reached
