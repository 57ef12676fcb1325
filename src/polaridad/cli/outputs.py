"""Refusing a bad output path before the work, not after it."""

import os
from collections.abc import Iterable
from pathlib import Path

from polaridad.errors import PolaridadError


def check_outputs(
    sources: Iterable[str | os.PathLike[str] | None], targets: Iterable[Path | None]
) -> None:
    """Each target must be writable, and neither a source nor another target. None is skipped."""
    inputs = [
        os.fstat(0) if str(source) == "-" else Path(source).stat()
        for source in sources
        if source and (str(source) == "-" or os.path.exists(source))  # noqa: PTH110 (never raises)
    ]
    seen = set()
    for target in filter(None, targets):
        place = target.resolve()
        if place in seen:
            raise PolaridadError(f"{target} is named for two outputs; choose another name for one")
        seen.add(place)
        if target.is_dir():
            raise PolaridadError(f"{target} is a folder; name a file in it")
        if not place.parent.is_dir():
            raise PolaridadError(f"{target}: its folder does not exist; create it first")
        if target.is_file() and any(os.path.samestat(status, target.stat()) for status in inputs):
            raise PolaridadError(f"{target} is also an input; choose another name for it")
        # A file is replaced by one made beside it; a pipe or a device is written in place.
        needed = [target] if target.exists() else []
        needed += [place.parent] if target.is_file() or not target.exists() else []
        if not all(os.access(path, os.W_OK) for path in needed):
            raise PolaridadError(f"{target} cannot be written; choose another place for it")
