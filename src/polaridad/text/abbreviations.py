"""Spelling out chat abbreviations."""

import numpy as np
from numpy import ndarray

from polaridad.runtime.compilation import int64, kernel
from polaridad.text.records import TOKEN, copy_tokens


@kernel
def expand_first_words(tokens: ndarray, entries: ndarray, expansions: ndarray) -> int:
    """Put each abbreviation's first word in its place, and count the words still to come."""
    extra = 0
    for token in tokens:
        at = entries[token["word"]]["expansion"]
        if at:
            token["word"] = expansions[at]
            token["lemma"] = at + 1  # free until words are described, it marks where to go on
            while expansions[at + 1] >= 0:
                at, extra = at + 1, extra + 1
    return extra


@kernel
def _add_later_words(tokens: ndarray, expansions: ndarray, result: ndarray) -> None:
    count = copied = int64(0)
    for place, token in enumerate(tokens):
        at = int64(token["lemma"])
        if at < 0 or expansions[at] < 0:
            continue
        count, copied = copy_tokens(tokens, copied, place + 1, result, count), place + 1
        while expansions[at] >= 0:
            result[count] = token
            result[count]["word"] = expansions[at]
            at, count = at + 1, count + 1
    copy_tokens(tokens, copied, tokens.size, result, count)


def add_later_words(tokens: ndarray, extra: int, expansions: ndarray) -> ndarray:
    """`tqm`, now `te`, becomes `te quiero mucho`. `expansions` holds lists ended by -1."""
    if not extra:
        return tokens
    result = np.empty(tokens.size + extra, TOKEN)
    _add_later_words(tokens, expansions, result)
    return result
