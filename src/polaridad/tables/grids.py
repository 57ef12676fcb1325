"""A sheet's values, whatever kind of workbook they came from."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from polaridad.errors import PolaridadError
from polaridad.tables.streams import check_expansion

MAX_CELLS = 50_000_000


class Grid(NamedTuple):
    """Each run of empty rows or columns may have shrunk to one, so memory follows the data."""

    rows: Callable[[int | None], list[list[Any]]]
    """Gives so many rows from the top, or all."""
    down: Sequence[int]
    across: Sequence[int]
    """The numbers of the rows and columns in the sheet, from 1."""


class Sheet(NamedTuple):
    name: str
    visible: bool
    load: Callable[[], Grid]


def closed_up(rows: Iterable[int], columns: Iterable[int]) -> tuple[list[int], list[int]]:
    """The rows and columns in use, and one for each gap."""
    down, across = (
        sorted({near for at in used for near in (at - 1, at)})[1:] for used in (rows, columns)
    )
    if len(down) * len(across) > MAX_CELLS:
        raise PolaridadError(f"a sheet has over {MAX_CELLS:,} cells; save it as CSV")
    return down, across


def grid_of(cells: Mapping[int, Mapping[int, Any]], packed: int) -> Grid:
    """From the values by row and column, of a file of `packed` bytes."""
    down, across = closed_up(filter(cells.get, cells), set().union(*cells.values()))
    rows = [list(map(cells.get(number, {}).get, across)) for number in down]
    check_expansion(sum(len(cell) for row in rows for cell in row if type(cell) is str), packed)
    return Grid(lambda count: rows[:count], down, across)


def narrowed(number: float) -> float:
    """A spreadsheet has no integers of its own."""
    return int(number) if number.is_integer() and abs(number) < 1e19 else number


def zero_pattern(number_format: str) -> str | None:
    """Such as `000-000`, if the format shows leading zeros."""
    pattern = re.sub(r'\[.*?\]|;.*|[\\"]', "", number_format)
    return pattern if re.fullmatch("0[0 -]*0", pattern) else None


def padded(number: int, pattern: str) -> str:
    digits = str(number).zfill(pattern.count("0"))
    extra = len(digits) - pattern.count("0")
    return digits[:extra] + pattern.replace("0", "{}").format(*digits[extra:])
