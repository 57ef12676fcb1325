"""The errors that users can act on, and the limit that every interface shares.

No message here names an option or a button: each interface adds its own, from the error's type.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

MAX_TEXT_LENGTH = 2_000_000
"""Characters in the longest text that we read: several novels' worth."""


class PolaridadError(ValueError):
    """Bad input. The message is one line that names the cause and says what to do."""


class FileError(PolaridadError):
    """Something is wrong with a file. A subclass words its `template` from its fields."""

    file = ""
    template = ""

    def __str__(self) -> str:
        fields = vars(self) | {"choices": listing(getattr(self, "choices", ()))}
        problem = self.template.format(**fields) or super().__str__()
        return f"{self.file}: {problem}" if self.file else problem

    def __reduce__(self) -> tuple[Any, ...]:
        """Fields that were given by keyword must cross between processes too."""
        return type(self).__new__, (type(self), *self.args), vars(self)


@dataclass(eq=False)
class AmbiguousSheet(FileError):
    choices: list[str]
    template = "several sheets could hold the texts: {choices}"


@dataclass(eq=False)
class MissingSheet(FileError):
    wanted: str
    choices: list[str]
    template = "there is no sheet {wanted!r} among {choices}"


@dataclass(eq=False)
class AmbiguousColumn(FileError):
    role: str
    """text, label, date or group."""
    choices: list[str]
    template = "it is unclear which column holds the {role}: {choices}"


@dataclass(eq=False)
class MissingColumn(FileError):
    role: str
    wanted: str
    choices: list[str]
    template = "there is no column {wanted!r} among {choices}"


@dataclass(eq=False)
class NoLabels(FileError):
    why: str
    template = "{why}"


@dataclass(eq=False)
class AmbiguousHeader(FileError):
    cell: str
    template = "it is unclear whether {cell!r} is a header or a text"


@dataclass(eq=False)
class AmbiguousQuotes(FileError):
    line: int
    template = "the quote in line {line} may open a text of several lines or be a stray one"


@dataclass(eq=False)
class WrappedRows(FileError):
    line: int
    template = (
        "whole rows, such as line {line}, are wrapped in quotes, as when Excel opens a CSV with "
        "another delimiter and saves it; use the original file"
    )


@dataclass(eq=False)
class ColumnTaken(FileError):
    name: str
    template = "the input already has a column {name!r}"


class UnknownEncoding(FileError):
    template = "its encoding is unclear"


@dataclass(eq=False)
class WrongKindOfFile(FileError):
    kind: str
    """In English, such as `Portable Network Graphics file`."""
    extension: str
    """The usual one for that kind, such as `png`; empty if it is unknown."""
    template = "this is not a table that we can read ({kind}); save the texts as xlsx or CSV"


@dataclass(eq=False)
class DamagedFile(FileError):
    cause: str
    template = "it is damaged, cut short or has a password ({cause!r})"


class NoRows(FileError):
    template = "it has no rows"


@dataclass(eq=False)
class BrokenRow(FileError):
    number: int
    cause: Literal["cells", "bytes", "json", "length"]
    problem: str
    """The cause in English, with its details."""
    content: str
    unit: Literal["line", "row"] = "line"

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.number}: {self.problem}"


@dataclass(eq=False)
class UnclearDates(PolaridadError):
    kind: Literal["unclear", "mixed", "half_swapped"]
    one: str = ""
    other: str = ""

    def __str__(self) -> str:
        return {
            "unclear": f"in dates such as {self.one!r}, it is unclear which part comes first",
            "mixed": f"the date {self.one!r} starts with the day and {self.other!r} with the month",
            "half_swapped": "Excel seems to have swapped day and month in days 1 to 12",
        }[self.kind]


@dataclass(eq=False)
class MissingHead(PolaridadError):
    wanted: str
    choices: list[str]
    """The bundled models that have it."""

    def __str__(self) -> str:
        others = listing(self.choices)
        return f"this model gives no {self.wanted}; {others} does, as do models trained from it"


@dataclass(eq=False)
class UnknownAddition(PolaridadError):
    wanted: str
    choices: list[str]

    def __str__(self) -> str:
        return f"cannot add {self.wanted[:40]!r}: choose from {listing(self.choices)}"


def listing(names: Sequence[str]) -> str:
    """Names for a one-line message, with any control characters escaped."""
    return ", ".join(repr(name[:200]) for name in names[:100]) + (", ..." if names[100:] else "")


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of what only that extra brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PolaridadError(
            f'this needs {error.name}; in the project\'s folder, run: pip install ".[{extra}]"'
        ) from None
