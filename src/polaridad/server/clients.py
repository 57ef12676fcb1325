"""Work that lasts only while its client waits for it."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from polaridad.runtime.checkpoints import watched

_Result = TypeVar("_Result")


async def while_connected(receive: Receive, work: Awaitable[_Result]) -> _Result:
    """Once the body has been read, all that can still be received is that the client left."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


class _Abandoned(BaseException):
    """Not an `Exception`, so that nothing on its way out takes it for a fault of its own."""


class Threads:
    """Requests that run side by side and share the cores. Those beyond `count` wait in order."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(count)

    async def run(self, work: Callable[[], _Result]) -> _Result:
        """If this is cancelled, `work` ends at its next checkpoint."""
        abandoned = threading.Event()

        def end_if_abandoned(texts: int) -> None:
            if abandoned.is_set():
                raise _Abandoned

        try:
            return await asyncio.wrap_future(self._pool.submit(watched(end_if_abandoned)(work)))
        finally:
            abandoned.set()
