"""Telling which extra to install."""

from collections.abc import Iterator
from contextlib import contextmanager

from polaridad.errors import PolaridadError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of what only that extra brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PolaridadError(
            f'this needs {error.name}; in the project\'s folder, run: pip install ".[{extra}]"'
        ) from None
