import numpy as np

from polaridad.runtime.hashing import PREFIX, build_index, build_prefix_index, find_all, string_keys
from polaridad.runtime.texts import code_points


def keys_of(*words):
    return string_keys(code_points("\0".join(words) + "\0").copy())


def test_the_index_agrees_with_a_dict():
    random = np.random.default_rng(0)
    keys = random.integers(0, 2**64, 5000, np.uint64)[random.integers(0, 5000, 8000)]
    asked = np.concatenate([keys, random.integers(0, 2**64, 8000, np.uint64)])
    first = {key: at for at, key in reversed(list(enumerate(keys.tolist())))}
    assert find_all(build_index(keys), asked).tolist() == [first.get(k, -1) for k in asked.tolist()]


def test_a_prefix_index_knows_beginnings():
    index = build_prefix_index(code_points("sol\0solo\0").copy(), np.array([7, 8]))
    assert find_all(index, keys_of("so", "sol", "solo", "sal")).tolist() == [PREFIX, 7, 8, -1]
