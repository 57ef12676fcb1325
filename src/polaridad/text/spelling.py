"""Error correction: missing accents, stretched letters and laughter."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, int64, kernel
from polaridad.runtime.hashing import EMPTY_KEY, extend, find, key_of
from polaridad.text.characters import unaccented
from polaridad.text.records import EMPHATIC, LONGEST_WORD

# The letters that Spanish doubles, and how much rarer (in the dictionary's costs) a word may be
# and still win by keeping its double: `perrrro` is `perro`, though `pero` is commoner.
_DOUBLE_BONUS = np.zeros(128, np.int64)
for _letter, _bonus in {"r": 20, "l": 20, "c": 20, "n": 5, "e": 5, "o": 1}.items():
    _DOUBLE_BONUS[ord(_letter)] = _bonus
_MOST_DOUBLES = 4
_VOWEL = np.zeros(128, np.bool_)
_VOWEL[[ord(vowel) for vowel in "aeiou"]] = True


@helper
def plain_key(letters: ndarray, start: int, stop: int) -> uint64:
    """The key of a word without its accents."""
    key = EMPTY_KEY
    for at in range(start, stop):
        key = extend(key, unaccented(letters[uint64(at)]))
    return key


@helper
def _is_laughter(word: ndarray) -> bool:
    """`jajaja`, `jijijji`, `hahah`, and long ones with a slip of the finger."""
    breaths = vowels = 0
    for at in range(word.size):
        letter = unaccented(word[at])
        breaths += (letter == ord("j") or letter == ord("h")) and (
            at == 0 or word[at - 1] != letter
        )
        vowels += letter < 128 and _VOWEL[letter]
        vowels += letter == ord("j") and at > 0 and word[at - 1] == letter
    slips = word.size - breaths - vowels
    opens_like_a_word = word[0] == ord("h") and word.size > 2 and word[2] == ord("j")
    return breaths >= 2 and vowels >= 2 and slips <= breaths - 2 and not opens_like_a_word


@helper
def _squeezed_key(word: ndarray, doubles: int) -> tuple[uint64, int, int]:
    """The key with runs cut to one letter, or two where `doubles` has that run's bit set.

    Also gives the bonus for those doubles and the number of runs that could be double.
    """
    key, bonus, runs, previous, run = EMPTY_KEY, 0, 0, 0, 0
    for accented in word:
        letter = int64(unaccented(accented))
        run = run + 1 if letter == previous else 1
        if run == 1:
            key = extend(key, letter)
        elif run == 2 and letter < 128 and _DOUBLE_BONUS[letter] and runs < _MOST_DOUBLES:
            if doubles >> runs & 1:
                key, bonus = extend(key, letter), bonus + _DOUBLE_BONUS[letter]
            runs += 1
        previous = letter
    return key, bonus, runs


@helper
def _unstretched_word(word: ndarray, plain_index: ndarray, costs: ndarray) -> int:
    best, lowest, doubles, runs = -1, 2**30, int64(0), 0
    while doubles < 1 << runs:
        key, bonus, runs = _squeezed_key(word, doubles)
        found = find(plain_index, key)
        if found >= 0 and costs[found] - bonus < lowest:
            best, lowest = found, costs[found] - bonus
        doubles += 1
    return best


@helper
def _shorten_runs(word: ndarray) -> int:
    """Cut runs of three or more in place, for words that the dictionary lacks."""
    size = at = 0
    while at < word.size:
        letter, run = word[at], 1
        while at + run < word.size and word[at + run] == letter:
            run += 1
        at += run
        if run > 2 and letter > ord("9"):
            run = 2 if (letter == ord("r") or letter == ord("l")) and at < word.size else 1
        for _ in range(run):
            word[size] = letter
            size += 1
    return size


@kernel
def correct_spelling(
    tokens: ndarray,
    unknown: ndarray,
    letters: ndarray,
    plain_index: ndarray,
    costs: ndarray,
    laugh: int,
) -> None:
    """`ruidoooo` becomes `ruido`; `jijijji`, `ja`; `tambien`, `también`."""
    for place in unknown:
        token = tokens[place]
        word = letters[token["start"] : token["stop"]]
        token["word"] = (
            laugh if _is_laughter(word) else find(plain_index, plain_key(word, 0, word.size))
        )
        repeats = 0
        for at in range(1, word.size):
            repeats += unaccented(word[at]) == unaccented(word[at - 1])
        if token["word"] >= 0 or not repeats:
            continue
        token["word"] = _unstretched_word(word, plain_index, costs)
        size = _shorten_runs(word)
        if size < word.size:
            token["flags"] |= EMPHATIC
            token["length"] = min(size, LONGEST_WORD)
            token["key"] = key_of(word, 0, size)
