"""Finding the base of a word with attached pronouns, or a superlative or diminutive ending."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.runtime.compilation import int64, kernel
from polaridad.runtime.hashing import EMPTY_KEY, PREFIX, build_prefix_index, extend, find
from polaridad.runtime.texts import code_points
from polaridad.text.characters import unaccented
from polaridad.text.records import (
    DERIVED,
    EMPHATIC,
    FINITE,
    HAS_GENDER,
    HAS_PLURAL,
    INFINITIVE_OR_GERUND,
    PARTICIPLE,
    STANDARD,
    VERB,
    is_unknown_word,
)
from polaridad.text.spelling import plain_key

_SHORTEST_STEM = 2
_LONGEST_REPLACEMENT = 4
_BASES = {
    "verb": FINITE | INFINITIVE_OR_GERUND,
    "nominal": HAS_PLURAL | HAS_GENDER | PARTICIPLE,
    "word": STANDARD,
    "any": 0,
}
# Columns of a rule, then the letters that replace the ending, ended by a zero.
_LAST, _PROFILE, _FLAGS, _REPLACEMENT = range(4)


class SuffixRules(NamedTuple):
    """A trie of endings read backwards, leading to the first of each ending's rules."""

    endings: ndarray
    rules: ndarray


def compile_suffixes(rows: list[list[str]]) -> SuffixRules:
    """From rows of endings, their replacements, the kind of base, and what the ending does."""
    by_ending: dict[str, list[list[int]]] = {}
    for endings, replacements, base, effect in rows:
        flags = DERIVED | EMPHATIC * (effect == "superlative")
        for ending in endings.split():
            for replacement in replacements.split():
                letters = replacement.strip("-")[:_LONGEST_REPLACEMENT].ljust(
                    _LONGEST_REPLACEMENT + 1, "\0"
                )
                rule = [0, _BASES[base], flags, *map(ord, letters)]
                by_ending.setdefault(ending[::-1], []).append(rule)
    rules = np.array([rule for group in by_ending.values() for rule in group], np.int32)
    sizes = np.array([len(group) for group in by_ending.values()])
    rules[sizes.cumsum() - 1, _LAST] = 1
    backwards = code_points("\0".join(by_ending) + "\0")
    return SuffixRules(build_prefix_index(backwards, sizes.cumsum() - sizes), rules)


@kernel
def strip_suffixes(
    tokens: ndarray,
    unknown: ndarray,
    letters: ndarray,
    plain_index: ndarray,
    entries: ndarray,
    costs: ndarray,
    lemmas: ndarray,
    endings: ndarray,
    rules: ndarray,
) -> None:
    """`decírselo` is read as `decir`, and `finísimo` as `fino`.

    Of an ending's rules the first that fits counts; of several endings, the commonest base wins.
    """
    for place in unknown:
        token = tokens[place]
        if not is_unknown_word(token):
            continue
        start, backwards, lowest = int64(token["start"]), EMPTY_KEY, 255
        for cut in range(start + token["length"] - 1, start + _SHORTEST_STEM - 1, -1):
            backwards = extend(backwards, unaccented(letters[cut]))
            rule = find(endings, backwards)
            if rule < 0:
                break
            while rule != PREFIX:
                key, at = plain_key(letters, start, cut), _REPLACEMENT
                while rules[rule, at]:
                    key, at = extend(key, rules[rule, at]), at + 1
                base, wanted = find(plain_index, key), rules[rule, _PROFILE]
                if base >= 0 and (not wanted or entries[base]["profile"] & wanted):
                    if costs[base] <= lowest:
                        lowest = costs[base]
                        token["word"] = lemmas[base, VERB] if wanted & FINITE else base
                        token["flags"] |= rules[rule, _FLAGS]
                    break
                rule = PREFIX if rules[rule, _LAST] else rule + 1
