"""Texts as compiled code reads them."""

import codecs
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import ndarray


def code_points(text: str) -> ndarray:
    return np.array([text]).view(np.uint32)[: len(text)]


def decode(letters: ndarray) -> str:
    return codecs.utf_32_le_decode(letters.tobytes(), "surrogatepass")[0]


class RawTexts(NamedTuple):
    """Texts as one array of code points, and the length of each."""

    characters: ndarray
    lengths: ndarray

    @staticmethod
    def of(texts: Sequence[str]) -> "RawTexts":
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        return RawTexts(code_points("".join(texts)), lengths)

    def strings(self) -> list[str]:
        whole, ends = decode(self.characters), self.lengths.cumsum().tolist()
        return [whole[start:end] for start, end in zip([0, *ends], ends, strict=False)]
