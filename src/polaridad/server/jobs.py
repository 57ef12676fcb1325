"""Processes for uploads. In a thread, reading a workbook would hold up every other request."""

import asyncio
import functools
import multiprocessing
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor
from multiprocessing.connection import Connection
from typing import Any, Literal, NamedTuple

from polaridad.models.model import Model
from polaridad.runtime.processes import process_pool
from polaridad.server.refusals import WorkerLost, refusal

JobName = Literal["preview", "report", "labelled", "lesson", "model"]
_PREVIEWS_AT_ONCE = _LONG_JOBS_AT_ONCE = 2
_SECONDS_BETWEEN_NEWS = 0.25
# Starting a process takes longer than this, so a job that is about to end is left to end.
_SECONDS_OF_GRACE = 1

Message = dict[str, Any]
Tell = Callable[[Message], Awaitable[None]]


class Outcome(NamedTuple):
    message: Message
    """Has a `result` or a `refusal`."""
    attachment: bytes = b""


class Served(NamedTuple):
    """What a worker needs to know of the server."""

    load_model: Callable[[], Model]
    name: str
    threads: int | None


class Jobs:
    """Workers start when they are first needed, and get each upload through a pipe."""

    def __init__(self, served: Served) -> None:
        self._served = served
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []
        # Previews queue apart, so that choosing a file never waits for others' reports.
        self._previews = asyncio.Semaphore(_PREVIEWS_AT_ONCE)
        self._long_jobs = asyncio.Semaphore(_LONG_JOBS_AT_ONCE)

    async def run(self, job: str, body: bytes, tell: Tell) -> Outcome:
        """If this is cancelled, the work ends too."""
        queue = self._previews if job == "preview" else self._long_jobs
        if queue.locked():
            await tell({"stage": "queued"})
        async with queue:
            await tell({"stage": "reading"})
            while True:
                was_idle = bool(self._idle)
                worker = self._idle.pop() if was_idle else _Worker(self._served)
                self._workers.add(worker)
                try:
                    return await worker.run(job, body, tell)
                except BrokenExecutor:
                    # One that died while it was idle says nothing about this upload.
                    if worker.began or not was_idle:
                        raise WorkerLost from None
                finally:
                    self._take_back(worker, _SECONDS_OF_GRACE)

    def _take_back(self, worker: "_Worker", grace: float = 0) -> None:
        if worker.release():
            self._idle.append(worker)
        elif grace:
            asyncio.get_running_loop().call_later(grace, self._take_back, worker)
        else:
            self._workers.discard(worker)
            worker.kill()

    def close(self) -> None:
        while self._workers:
            self._workers.pop().kill(wait=True)


class _Worker:
    """A pool of one, since killing a process breaks its whole pool."""

    def __init__(self, served: Served) -> None:
        self._news, self._sender = multiprocessing.Pipe(duplex=False)
        self._pool = process_pool(1, functools.partial(_prepare, served, self._sender))
        self._job: asyncio.Future[Outcome] | None = None
        self.began = False

    async def run(self, job: str, body: bytes, tell: Tell) -> Outcome:
        self._latest_news()  # of an abandoned job
        self.began = False
        running = self._job = asyncio.ensure_future(self._submit(job, body))
        # Or asyncio would log the error of a job that was killed.
        running.add_done_callback(lambda done: done.cancelled() or done.exception())
        while not running.done():
            await asyncio.wait([running], timeout=_SECONDS_BETWEEN_NEWS)
            if news := self._latest_news():
                self.began = True
                await tell(news)
        return running.result()

    async def _submit(self, job: str, body: bytes) -> Outcome:
        # Submitting waits while a new process starts.
        future = await asyncio.to_thread(self._pool.submit, _work, job, body)
        return await asyncio.wrap_future(future)

    def _latest_news(self) -> Message | None:
        news = None
        while self._news.poll():
            news = self._news.recv()
        return news

    def release(self) -> bool:
        """Whether it is free for another job. If so, it lets go of all that the last one made."""
        job = self._job
        if job and job.done() and not job.cancelled() and not job.exception():
            self._job = None
        return self._job is None

    def kill(self, wait: bool = False) -> None:
        self._pool.shutdown(wait=wait, kill_workers=True)


# The rest runs in the workers.

_served: Served
_news: Connection


def _prepare(served: Served, news: Connection) -> None:
    global _served, _news
    _served, _news = served._replace(load_model=functools.cache(served.load_model)), news
    if hasattr(os, "nice"):
        os.nice(5)


def _work(job: str, body: bytes) -> Outcome:
    _news.send({"stage": "reading"})
    from polaridad.server.file_jobs import JOBS
    from polaridad.server.uploads import Upload

    try:
        result, attachment = JOBS[job](Upload(body, *_served, _news.send))
        return Outcome({"result": result | {"size": len(attachment)}}, attachment)
    except Exception as error:
        return Outcome({"refusal": refusal(error)})
