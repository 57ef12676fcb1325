"""Processes for uploads. In a thread, reading a workbook would hold up every other request."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from polaridad.errors import PolaridadError
from polaridad.models.model import Model
from polaridad.report.wording import Wording

JOBS = ("columns", "report", "labelled")
_PROCESSES = 2
_served: tuple[Model, str]


class UploadProcesses:
    """They start with the first upload, and get it through a pipe."""

    def __init__(self, model: Model, name: str) -> None:
        self._served = model, name
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(_PROCESSES, context, _start, self._served)

    async def run(
        self, job: str, data: bytes, fields: Mapping[str, str], say: Wording
    ) -> tuple[str, bytes]:
        pool = self._pool
        try:
            # Submitting waits while a new process reads the model.
            future = await asyncio.to_thread(pool.submit, _work, job, data, fields, say)
            return await asyncio.wrap_future(future)
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = self._new_pool()
            raise PolaridadError(say("worker_lost")) from None

    def close(self) -> None:
        for process in multiprocessing.active_children():
            process.terminate()
        self._pool.shutdown(cancel_futures=True)


def _start(model: Model, name: str) -> None:
    global _served
    _served = model, name
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server heeds Ctrl-C, then ends us
    threading.Thread(target=_end_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _work(job: str, data: bytes, fields: Mapping[str, str], say: Wording) -> tuple[str, bytes]:
    from polaridad.server.uploads import Upload

    try:
        return getattr(Upload(data, fields, say), job)(*_served)
    except PolaridadError as error:
        raise PolaridadError(say.problem(error)) from None
