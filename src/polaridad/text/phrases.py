"""Fixed phrases, which override the roles and scores of their words."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, kernel
from polaridad.runtime.hashing import EMPTY_KEY, PREFIX, build_prefix_index, extend, find
from polaridad.text.records import END_OF_TEXT, HOLDS_CUE, IN_PHRASE, NEGATION, PLAIN

_OPENINGS = 2**18


class Phrases(NamedTuple):
    """A trie of lemma sequences that leads to each phrase's role and score.

    `openings` is a bit set of each phrase's first three lemmas, which spares most places the trie.
    """

    openings: ndarray
    trie: ndarray
    roles: ndarray
    scores: ndarray


@helper
def _opening(tokens: ndarray, at: int, third: bool) -> tuple[uint64, int]:
    """The byte and the bit for the two or three lemmas at `at`."""
    place = tokens[uint64(at)]["lemma"] * 40_503 + tokens[uint64(at + 1)]["lemma"]
    place = place + third * (1 + 9_973 * tokens[uint64(at + 2)]["lemma"]) & _OPENINGS - 1
    return uint64(place >> 3), 1 << (place & 7)


@helper
def _may_open(tokens: ndarray, at: int, third: bool, openings: ndarray) -> int:
    byte, bit = _opening(tokens, at, third)
    return openings[byte] & bit


@kernel
def _note_openings(tokens: ndarray, openings: ndarray) -> None:
    for at in range(tokens.size - 2):
        if tokens[at - 1]["kind"] == END_OF_TEXT:
            byte, bit = _opening(tokens, at, tokens[at + 2]["kind"] != END_OF_TEXT)
            openings[byte] |= bit


def compile_phrases(tokens: ndarray, roles: ndarray, scores: ndarray) -> Phrases:
    """Index phrases given as tokens. Those with an unknown word never match."""
    openings = np.zeros(_OPENINGS // 8, np.uint8)
    _note_openings(tokens, openings)
    sequences = np.where(tokens["kind"] == END_OF_TEXT, 0, tokens["lemma"] + 2).astype(np.uint32)
    return Phrases(openings, build_prefix_index(sequences, np.arange(roles.size)), roles, scores)


@kernel
def match_phrases(
    tokens: ndarray, openings: ndarray, trie: ndarray, roles: ndarray, scores: ndarray
) -> None:
    """Give the longest phrase's role and score to its first token: `sin embargo`, `de lujo`."""
    for at in range(tokens.size - 2):
        likely = _may_open(tokens, at, False, openings) | _may_open(tokens, at, True, openings)
        first = tokens[uint64(at)]
        if not likely or first["flags"] & IN_PHRASE or first["lemma"] < 0:
            continue
        key, later, stop, phrase = extend(EMPTY_KEY, first["lemma"] + 2), at + 1, at, -1
        while tokens[later]["lemma"] >= 0:
            key = extend(key, tokens[later]["lemma"] + 2)
            found, later = find(trie, key), later + 1
            if found < 0:
                break
            if found != PREFIX:
                phrase, stop = found, later
        if phrase >= 0:
            first["flags"] |= HOLDS_CUE * (first["role"] == NEGATION and scores[phrase] != 0)
            first["role"], first["score"] = roles[phrase], scores[phrase]
            for rest in tokens[at + 1 : stop]:
                rest["role"], rest["score"] = PLAIN, 0
                rest["flags"] |= IN_PHRASE
