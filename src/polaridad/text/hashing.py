"""64-bit keys for strings, and a compact index from keys to numbers.

Saved models hold keys, so changing how they are computed changes the file format.
"""

import numpy as np
from numpy import ndarray, uint64

from polaridad.text.compiled import helper, kernel

EMPTY_KEY = uint64(0xCBF29CE484222325)
_SPREAD = uint64(0x9E3779B97F4A7C15)
_SCATTER = uint64(0xD6E8FEB86659FD93)
_HALF = uint64(32)

# A slot holds 40 bits of the key, then the value plus one; zero is a free slot.
_VALUE_BITS = uint64(24)
_VALUE_MASK = uint64(2**24 - 1)
PREFIX = 2**24 - 2
"""What a prefix index answers for a string that only begins a longer one."""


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
def _slot_for(index: ndarray, key: uint64) -> uint64:
    """The slot that holds the key, or the free one where it would go."""
    mask = uint64(index.size - 1)
    slot = (((key ^ (key >> _HALF)) * _SCATTER) >> _HALF) & mask
    # One test for "free or ours" keeps the branch predictable, hit or miss.
    while min(index[slot], (index[slot] ^ key) >> _VALUE_BITS):
        slot = (slot + uint64(1)) & mask
    return slot


@helper
def find(index: ndarray, key: uint64) -> int:
    """The key's value, or -1."""
    return int(np.int64(index[_slot_for(index, key)] & _VALUE_MASK)) - 1


@kernel
def _insert(index: ndarray, keys: ndarray, values: ndarray) -> None:
    for at in range(keys.size):
        slot = _slot_for(index, keys[at])
        if not index[slot]:
            index[slot] = (keys[at] & ~_VALUE_MASK) | uint64(values[at] + 1)


@kernel
def _find_all(index: ndarray, keys: ndarray, values: ndarray) -> None:
    for at in range(keys.size):
        values[at] = find(index, keys[at])


@kernel
def _running_keys(letters: ndarray, keys: ndarray) -> None:
    key = EMPTY_KEY
    for at in range(letters.size):
        keys[at] = key
        key = extend(key, letters[at]) if letters[at] else EMPTY_KEY


def build_index(keys: ndarray, values: ndarray | None = None) -> ndarray:
    """Index keys to values (by default, their positions). Of equal keys the first wins."""
    index = np.zeros(2 ** int(2.5 * keys.size + 1).bit_length(), uint64)
    _insert(index, keys, np.arange(keys.size) if values is None else values.astype(np.int64))
    return index


def find_all(index: ndarray, keys: ndarray) -> ndarray:
    values = np.empty(keys.size, np.int32)
    _find_all(index, keys, values)
    return values


def prefix_keys(letters: ndarray) -> ndarray:
    """For strings that each end in a zero: at each place, the key of the string up to there."""
    keys = np.empty(letters.size, uint64)
    _running_keys(letters, keys)
    return keys


def build_prefix_index(letters: ndarray, values: ndarray) -> ndarray:
    """Index zero-ended strings to values, and their beginnings to `PREFIX`: a trie."""
    keys = prefix_keys(letters)
    whole = letters == 0
    return build_index(
        np.concatenate([keys[whole], keys[~whole]]),
        np.concatenate([values, np.full(letters.size - values.size, PREFIX)]),
    )
