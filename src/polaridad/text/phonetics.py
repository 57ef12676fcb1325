"""Pseudo-phonetic spelling, which merges typos and slang."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.runtime.compilation import helper, int64, kernel
from polaridad.runtime.hashing import EMPTY_KEY, find, key_of, prefetch_key
from polaridad.text.characters import unaccented
from polaridad.text.records import LONGEST_WORD, is_unknown_word

# Columns of a rule: three letters to match, how many of them it consumes, the letter or two
# that it writes, and the next rule for the same first letter. Zero stands for nothing.
_CONSUMED, _WRITTEN, _NEXT = 3, 4, 6
_SHORTEST_SOUND_ALIKE = 3


class PhoneticRules(NamedTuple):
    """The first rule for each ASCII letter, and the rules; rule 0 stands for none."""

    first: ndarray
    rules: ndarray


def compile_phonetics(rows: list[list[str]]) -> PhoneticRules:
    """From rows such as `c[a]`, `k`, in order of precedence; `-` is nothing."""
    first = np.zeros(128, np.int32)
    rules = np.zeros((len(rows) + 1, _NEXT + 1), np.int32)
    for number, (pattern, written) in reversed(list(enumerate(rows, 1))):
        consumed, _, seen = pattern.rstrip("]").partition("[")
        written = written.strip("-")
        if not len(written) <= len(consumed) or not consumed.isalpha():
            raise ValueError(f"the phonetic rule for {pattern!r} lengthens words")
        rules[number] = [
            *map(ord, (consumed + seen).ljust(3, "\0")),
            len(consumed),
            *map(ord, written.ljust(2, "\0")),
            first[ord(pattern[0])],
        ]
        first[ord(pattern[0])] = number
    return PhoneticRules(first, rules)


@helper
def _letter_at(word: ndarray, at: int) -> int:
    return int64(unaccented(word[at])) if at < word.size else 0


@helper
def write_sounds(word: ndarray, first: ndarray, rules: ndarray, sounds: ndarray) -> int:
    """Write `queso` as `keso` and give its length. `sounds` may be `word` itself."""
    at = size = 0
    while at < word.size:
        one, two, three = _letter_at(word, at), _letter_at(word, at + 1), _letter_at(word, at + 2)
        rule = first[one] if one < first.size else 0
        while rule and not (
            (rules[rule, 1] == 0 or rules[rule, 1] == two)
            and (rules[rule, 2] == 0 or rules[rule, 2] == three)
        ):
            rule = rules[rule, _NEXT]
        if rule:
            for column in range(_WRITTEN, _NEXT):
                if rules[rule, column]:
                    sounds[size] = rules[rule, column]
                    size += 1
            at += rules[rule, _CONSUMED]
        elif one == two and one > ord("9"):
            at += 1
        elif one == three and one > ord("9") and two == _letter_at(word, at + 3):
            at += 2
        else:
            sounds[size] = one
            at, size = at + 1, size + 1
    if not size and word.size:  # a lone `h` would vanish
        sounds[0], size = word[0], 1
    return size


@kernel
def _respell_all(letters: ndarray, first: ndarray, rules: ndarray, sounds: ndarray) -> int:
    start = size = 0
    for at in range(letters.size):
        if not letters[at]:
            size += write_sounds(letters[start:at], first, rules, sounds[size:])
            sounds[size] = 0
            start, size = at + 1, size + 1
    return size


def respell_all(letters: ndarray, phonetics: PhoneticRules) -> ndarray:
    """Respell zero-ended words."""
    sounds = np.empty_like(letters)
    return sounds[: _respell_all(letters, *phonetics, sounds)]


@kernel
def _match(
    tokens: ndarray,
    unknown: ndarray,
    letters: ndarray,
    index: ndarray,
    first: ndarray,
    rules: ndarray,
    sounds: ndarray,
    keys: ndarray,
) -> None:
    for number, place in enumerate(unknown):
        token, keys[number] = tokens[place], EMPTY_KEY
        if is_unknown_word(token) and token["length"] >= _SHORTEST_SOUND_ALIKE:
            word = letters[token["start"] : token["start"] + token["length"]]
            keys[number] = key_of(sounds, 0, write_sounds(word, first, rules, sounds))
            prefetch_key(index, keys[number])
    for number, place in enumerate(unknown):
        if keys[number] != EMPTY_KEY:
            tokens[place]["word"] = find(index, keys[number])


def match_sound_alikes(
    tokens: ndarray,
    unknown: ndarray,
    letters: ndarray,
    sound_index: ndarray,
    phonetics: PhoneticRules,
) -> None:
    """Read an unknown word as a common one that sounds the same: `kiero` as `quiero`."""
    sounds, keys = np.empty(LONGEST_WORD, np.uint32), np.empty(unknown.size, np.uint64)
    _match(tokens, unknown, letters, sound_index, *phonetics, sounds, keys)
