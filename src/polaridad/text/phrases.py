"""Fixed phrases, which override the roles and scores of their words."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.text.compiled import kernel
from polaridad.text.hashing import EMPTY_KEY, PREFIX, build_prefix_index, extend, find
from polaridad.text.records import END_OF_TEXT, FIRST_OF_PHRASE, IN_PHRASE, LATER_IN_PHRASE, PLAIN


class Phrases(NamedTuple):
    """A trie of lemma sequences, leading to each phrase's role and score."""

    trie: ndarray
    roles: ndarray
    scores: ndarray


def compile_phrases(tokens: ndarray, roles: ndarray, scores: ndarray, entries: ndarray) -> Phrases:
    """Index phrases given as tokens, and flag in `entries` the words that can take part."""
    ends = tokens["kind"] == END_OF_TEXT
    firsts = np.roll(ends, 1)
    for flag, places in ((FIRST_OF_PHRASE, firsts), (LATER_IN_PHRASE, ~firsts)):
        flagged = np.zeros(entries.size, np.uint8)
        flagged[tokens["lemma"][places & ~ends]] = flag
        entries["flags"][:-1] |= flagged[entries["lemma"][:-1]]
    sequences = np.where(ends, 0, tokens["lemma"] + 2).astype(np.uint32)
    return Phrases(build_prefix_index(sequences, np.arange(roles.size)), roles, scores)


@kernel
def match_phrases(tokens: ndarray, trie: ndarray, roles: ndarray, scores: ndarray) -> None:
    """Give the longest phrase's role and score to its first token: `sin embargo`, `de lujo`."""
    at = 0
    while at < tokens.size - 1:
        first, stop, phrase = tokens[uint64(at)], at + 1, -1
        if (first["flags"] & FIRST_OF_PHRASE) * (tokens[uint64(stop)]["flags"] & LATER_IN_PHRASE):
            key, later = extend(EMPTY_KEY, first["lemma"] + 2), stop
            while tokens[later]["flags"] & LATER_IN_PHRASE:
                key = extend(key, tokens[later]["lemma"] + 2)
                found, later = find(trie, key), later + 1
                if found < 0:
                    break
                if found != PREFIX:
                    phrase, stop = found, later
            if phrase >= 0:
                first["role"], first["score"] = roles[phrase], scores[phrase]
                for rest in tokens[at + 1 : stop]:
                    rest["role"], rest["score"] = PLAIN, 0
                    rest["flags"] |= IN_PHRASE
        at = stop
