"""How our kernels are compiled and cached.

Kernels run without the GIL and without numba's reference counting, so they cannot allocate:
callers hand them their output arrays.
"""

import contextlib
import logging
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILED = re.compile(rb"\n@(?:kernel|helper)")


def _fingerprint() -> str:
    """A checksum of every folder with compiled code, whose constants may stand beside it."""
    sources = {path: path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))}
    folders = {path.parent for path, code in sources.items() if _COMPILED.search(code)}
    checksum = zlib.crc32(b"".join(sources[path] for path in sources if path.parent in folders))
    return f"{checksum:08x}{'_checked' if vars(numba.config)['BOUNDSCHECK'] else ''}"


_FINGERPRINT = _fingerprint()


class _QuickCache(FunctionCache):
    """A cache that cannot be read or written is only a miss."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba's own first readies its whole compiler, which doubles the time to start up.
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # a damaged pickle can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):  # saving first reads the index, damaged or not
            super().save_overload(sig, data)


# Kernels widen numbers with this; to a type checker the result is just an int. A counter that is
# passed to helpers starts as `int64(0)`, or numba would compile them once more for a literal 0.
int64: Any = numba.int64


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and cache it on disk where that is possible."""
    # numba notices edits to a function's own file only. It names cache files after the
    # function, so the fingerprint of all kernel sources in the name retires stale ones.
    function.__qualname__ += f"_{_FINGERPRINT}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # no writable folder: compile in every process
        compiled._cache = _QuickCache(function)
    return compiled


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "forceinline": True}
    return numba.njit(**options, **_OPTIONS)(function)


def _prefetch(_: Any, array: Any, row: Any) -> Any:
    """Start fetching `array[row]` into the cache. It changes no result and cannot fault."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        held = context.make_array(array)(context, builder, arguments[0])
        place = context.cast(builder, arguments[1], row, numba.intp)
        offset = builder.mul(place, builder.extract_value(held.strides, 0))
        address = cgutils.pointer_add(builder, held.data, offset, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return numba.void(array, row), emit


prefetch: Any = intrinsic(_prefetch)


class _FirstCompilation(event.Listener):
    announced = False

    def on_start(self, event: event.Event) -> None:
        if not self.announced and event.data["dispatcher"].__module__.startswith("polaridad."):
            self.announced = True
            logging.getLogger("polaridad").info("compiling for this machine; later runs skip this")

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
