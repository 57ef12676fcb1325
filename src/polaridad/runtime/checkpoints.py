"""Points in a long computation at which its caller may follow it, or end it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[int], None]
"""Gets the number of texts finished since its last call, perhaps from several threads."""

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda texts: None)
current_watcher, watch = _watcher.get, _watcher.set


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = watch(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint(texts: int = 0) -> None:
    current_watcher()(texts)
