"""Sharing work that runs without the GIL among threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from polaridad.errors import PolaridadError
from polaridad.runtime.checkpoints import current_watcher, watch
from polaridad.runtime.processes import available_cores

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def thread_count(asked: int | None) -> int:
    if asked is not None and asked < 1:
        raise PolaridadError(f"threads must be at least 1, not {asked}")
    return asked or available_cores()


def map_in_threads(
    work: Callable[[_Item], _Result], items: Sequence[_Item], threads: int
) -> list[_Result]:
    if threads == 1 or len(items) <= 1:
        return list(map(work, items))
    # A pool for each call leaves no thread for a fork to lose.
    pool = ThreadPoolExecutor(threads, initializer=watch, initargs=(current_watcher(),))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
