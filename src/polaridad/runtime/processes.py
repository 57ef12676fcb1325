"""Worker processes, for work that a thread could neither share out nor give up."""

import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(parent: int, prepare: Callable[[], object] | None) -> None:
    """Leave Ctrl-C to the parent process, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
    if prepare:
        prepare()


def process_pool(count: int, prepare: Callable[[], object] | None = None) -> Any:
    """An executor whose workers each call `prepare` first. End it with `kill_workers=True`."""
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(
        count, initializer=_start_worker, initargs=(os.getpid(), prepare), env=_ONE_THREAD
    )
