"""Cutting a text into the encoder's word pieces, and finding the words that they came from."""

import functools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

_WORD_START = "▁"
_ONLY_MENTIONS = re.compile(r"(?:@u)*")
_BETWEEN_SPACES = re.compile(r"\S+")
_WORD_OR_SIGN = re.compile(r"[@#]?\w[\w\u0300-\u036f]*|(\S)\1*")
_WORDS_IN_A_NAME = 4
_WORDS_REMEMBERED, _LONGEST_REMEMBERED = 50_000, 40


class Places(NamedTuple):
    """For each piece, the stretch of whole words or signs that it is part of."""

    starts: ndarray
    ends: ndarray


class Splitter:
    """A tokenizer. Since version 1 the library gives no offsets, so they are worked out here."""

    def __init__(self, description: str) -> None:
        from tokenizers import Tokenizer

        tokenizer: Any = Tokenizer.from_str(description)
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.number_of = self._tokenizer.token_to_id
        self._letters = functools.cache(self._letters_of_piece)
        self._remembered = functools.lru_cache(_WORDS_REMEMBERED)(self._read_alone)

    def __call__(self, text: str) -> list[int]:
        # The batch methods would start threads, which do not survive a fork.
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _letters_of_piece(self, piece: int) -> str:
        return str(self._tokenizer.id_to_token(piece)).replace(_WORD_START, "")

    def _spelt(self, pieces: list[int]) -> str:
        return "".join(map(self._letters, pieces))

    def only_mentions(self, pieces: list[int]) -> bool:
        return bool(_ONLY_MENTIONS.fullmatch(self._spelt(pieces)))

    def _read_alone(self, stretch: str) -> tuple[str, list[tuple[int, int, int]]]:
        """Its letters as the encoder reads them; for each word, its place and how many are its."""
        whole, words = self._spelt(self(stretch)), list(_WORD_OR_SIGN.finditer(stretch))
        if whole and len(words) > 1:
            each = [self._alone(word[0])[0] for word in words]
            if "".join(each) == whole:
                return whole, [(*w.span(), len(own)) for w, own in zip(words, each, strict=True)]
        return whole, [(0, len(stretch), len(whole))]

    def _alone(self, stretch: str) -> tuple[str, list[tuple[int, int, int]]]:
        short = len(stretch) <= _LONGEST_REMEMBERED
        return self._remembered(stretch) if short else self._read_alone(stretch)

    def _words(self, text: str, spelt: str) -> Iterator[tuple[int, int, int]]:
        """Only a name such as `Costa Rica` is read otherwise than its parts are alone."""
        stretches = [found.span() for found in _BETWEEN_SPACES.finditer(text)]
        read = end = 0
        for at, (start, _) in enumerate(stretches):
            for _, stop in stretches[at : at + _WORDS_IN_A_NAME] if start >= end else ():
                letters, words = self._alone(text[start:stop])
                if spelt.startswith(letters, read):
                    yield from ((start + first, start + last, size) for first, last, size in words)
                    read, end = read + len(letters), stop
                    break

    def places(self, text: str, pieces: list[int]) -> Places:
        letters = list(map(self._letters, pieces))
        words = [*self._words(text, "".join(letters)), (len(text), len(text), 0)]
        starts, ends, sizes = np.array(words).T
        bounds, own = sizes[:-1].cumsum(), np.fromiter(map(len, letters), np.int64)
        stops = own.cumsum()
        firsts = bounds.searchsorted(stops - own, "right")
        return Places(starts[firsts], ends[np.maximum(firsts, bounds.searchsorted(stops))])
