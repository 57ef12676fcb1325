"""The error that users can act on, and the limit that every interface shares."""

from collections.abc import Iterator
from contextlib import contextmanager


class PolaridadError(ValueError):
    """Bad input. The message is one line that names the cause and says what to do."""


MAX_TEXT_LENGTH = 2_000_000
"""Characters in the longest text that we read: several novels' worth."""


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of what only that extra brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PolaridadError(
            f'this needs {error.name}; in the project\'s folder, run: pip install ".[{extra}]"'
        ) from None
