"""Arrays on their way into and out of files."""

import numpy as np
from numpy import ndarray


def require_array(
    array: ndarray, dtype: type, shape: tuple[int, ...], below: int | None = None
) -> None:
    """Refuse an array that compiled code could not index, or index with, safely."""
    if array.dtype != dtype or array.shape != shape or not array.flags.c_contiguous:
        raise ValueError(f"an array is {array.dtype}{array.shape}, not {dtype.__name__}{shape}")
    if below is not None and array.size and not 0 <= array.min() <= array.max() < below:
        raise ValueError("an array holds a number out of range")
    if array.dtype.kind == "f" and not np.abs(array).max(initial=0) < 1e20:
        raise ValueError("an array holds a number that is not finite")


def text_array(text: str) -> ndarray:
    return np.frombuffer(text.encode(), np.uint8)


def inside(folder: str, arrays: dict[str, ndarray]) -> dict[str, ndarray]:
    """The arrays whose names start so, by the rest of their names."""
    return {name.removeprefix(folder): a for name, a in arrays.items() if name.startswith(folder)}
