"""How our kernels are compiled and cached.

Kernels run without the GIL and without numba's reference counting, so they cannot allocate:
callers hand them their output arrays.
"""

import contextlib
import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import event

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _fingerprint() -> str:
    package = Path(__file__).parent.parent
    sources = sorted([*package.glob("text/*.py"), *package.glob("features/*.py")])
    checksum = zlib.crc32(b"".join(source.read_bytes() for source in sources))
    return f"{checksum:08x}{'_checked' if numba.config.BOUNDSCHECK else ''}"


_FINGERPRINT = _fingerprint()


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and cache it on disk where that is possible."""
    # numba notices edits to a function's own file only. It names cache files after the
    # function, so the fingerprint of all kernel sources in the name retires stale ones.
    function.__qualname__ += f"_{_FINGERPRINT}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # no writable folder: compile in every process
        compiled.enable_caching()
    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


class _FirstCompilation(event.Listener):
    announced = False

    def on_start(self, event: event.Event) -> None:
        if not self.announced and event.data["dispatcher"].__module__.startswith("polaridad."):
            self.announced = True
            logging.getLogger("polaridad").info("compiling for this machine; later runs skip this")

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
