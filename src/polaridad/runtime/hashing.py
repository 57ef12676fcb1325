"""64-bit keys for strings, and a compact index from keys to numbers.

Saved models hold keys, so changing how they are computed changes the file format.
"""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, int64, kernel, prefetch

EMPTY_KEY = uint64(0xCBF29CE484222325)
_SPREAD = uint64(0x9E3779B97F4A7C15)
_SCATTER = uint64(0xD6E8FEB86659FD93)
_HALF = uint64(32)

# A slot holds 40 bits of the key, a bit that says whether a later key had to go past it, and
# the value plus one. Zero is a free slot.
_KEY_SHIFT = uint64(24)
_PASSED = uint64(2**23)
_VALUE_MASK = uint64(2**23 - 1)
PREFIX = 2**23 - 2
"""What a prefix index answers for a string that only begins a longer one."""
LOOK_AHEAD = 40
"""How many look-ups ahead to ask for memory, so that it has come when it is needed."""


@helper
def extend(key: uint64, letter: int) -> uint64:
    """The key of a string with one more letter."""
    return (key ^ uint64(letter)) * _SPREAD


@helper
def combine(first: uint64, second: uint64) -> uint64:
    """The key of an ordered pair of keys."""
    return ((first ^ (first >> _HALF)) * _SCATTER + second) * _SPREAD


@helper
def key_of(letters: ndarray, start: int, stop: int) -> uint64:
    key = EMPTY_KEY
    for at in range(start, stop):
        key = extend(key, letters[uint64(at)])
    return key


@helper
def _home(index: ndarray, key: uint64) -> uint64:
    return ((key * _SCATTER) >> _HALF) & uint64(index.size - 1)


@helper
def prefetch_key(index: ndarray, key: uint64) -> None:
    """Say that `find` will soon be asked for this key."""
    prefetch(index, _home(index, key))


@helper
def _key_difference(slot: uint64, key: uint64) -> uint64:
    """Zero if the slot holds this key."""
    return (slot ^ key) >> _KEY_SHIFT


@helper
def _next_place(index: ndarray, place: uint64) -> uint64:
    return (place + uint64(1)) & uint64(index.size - 1)


@helper
def find(index: ndarray, key: uint64) -> int:
    """The key's value, or -1."""
    place = _home(index, key)
    slot = index[place]
    # One test for "ours, or no further to look" keeps the branch predictable, hit or miss.
    while (slot & _PASSED) * _key_difference(slot, key):
        place = _next_place(index, place)
        slot = index[place]
    return int64(slot & _VALUE_MASK) * (_key_difference(slot, key) == 0) - 1


@kernel
def _insert(index: ndarray, keys: ndarray, values: ndarray) -> None:
    for at in range(keys.size):
        prefetch_key(index, keys[min(at + LOOK_AHEAD, keys.size - 1)])
        key, place = keys[at], _home(index, keys[at])
        while index[place] and _key_difference(index[place], key):
            index[place] |= _PASSED
            place = _next_place(index, place)
        if not index[place]:
            index[place] = key >> _KEY_SHIFT << _KEY_SHIFT | uint64(values[at] + 1)


@kernel
def _find_all(index: ndarray, keys: ndarray, base: int, values: ndarray) -> None:
    for at in range(keys.size):
        prefetch_key(index, keys[uint64(min(at + LOOK_AHEAD, keys.size - 1))])
        values[at] = find(index, keys[at]) + base


@kernel
def _string_keys(letters: ndarray, prefixes: bool, keys: ndarray) -> None:
    key, count = EMPTY_KEY, 0
    for letter in letters:
        keys[uint64(count)] = key
        count += prefixes | (letter == 0)
        key = extend(key, letter) if letter else EMPTY_KEY


def build_index(keys: ndarray, values: ndarray | None = None) -> ndarray:
    """Index keys to values (by default, their positions). Of equal keys the first wins."""
    values = np.arange(keys.size) if values is None else values.astype(np.int64)
    if (
        values.shape != keys.shape
        or not 0 <= values.min(initial=0) <= values.max(initial=0) <= PREFIX
    ):
        raise ValueError("an index needs one value in range for each key")
    index = np.zeros(2 ** int(2.5 * keys.size + 1).bit_length(), uint64)
    _insert(index, keys, values)
    return index


def find_all(index: ndarray, keys: ndarray, base: int = 0) -> ndarray:
    """Each key's value, or -1, plus `base`."""
    values = np.empty(keys.size, np.int32)
    _find_all(index, keys, base, values)
    return values


def string_keys(letters: ndarray, prefixes: bool = False) -> ndarray:
    """The keys of strings that each end in a zero; or at each place, of the string up to there."""
    keys = np.empty(letters.size - np.count_nonzero(letters) * (not prefixes), uint64)
    _string_keys(letters, prefixes, keys)
    return keys


def build_prefix_index(letters: ndarray, values: ndarray) -> ndarray:
    """Index zero-ended strings to values, and their beginnings to `PREFIX`: a trie."""
    keys, whole = string_keys(letters, prefixes=True), letters == 0
    beginnings = np.sort(keys[~whole])
    beginnings = beginnings[beginnings != np.roll(beginnings, 1)]
    return build_index(
        np.concatenate([keys[whole], beginnings]),
        np.concatenate([values, np.full(beginnings.size, PREFIX)]),
    )
