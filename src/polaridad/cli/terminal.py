"""Users' texts on their way in from a terminal or pipe, and back out to it."""

import re
from collections.abc import Iterator

# Control characters, the marks that reverse the direction of what follows, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def texts_or_lines(texts: list[str] | None) -> Iterator[str]:
    """The texts given as arguments or, lacking any, those on standard input as they arrive."""
    if texts:
        yield from texts
        return
    from polaridad.tables import Reader, ReadOptions

    for batch in Reader(["-"], ReadOptions()):
        yield from (text or "" for text in batch.texts.to_pylist())
