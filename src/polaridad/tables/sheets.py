"""Reading xlsx, xls and ods workbooks: the sheet with the most texts, and its table."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import ParseError

from polaridad.errors import AmbiguousSheet, DamagedFile, MissingSheet, NoRows, PolaridadError
from polaridad.tables.arrays import spell
from polaridad.tables.batch import ROWS, Batch, Style
from polaridad.tables.columns import TEXT, USUAL_TEXT, candidates
from polaridad.tables.grids import Grid, Sheet
from polaridad.tables.headers import SAMPLE_ROWS, filled, find_header, kind_of, likeliest_header
from polaridad.tables.ods import ods_sheets
from polaridad.tables.streams import Input
from polaridad.tables.xlsx import Place, Workbook


def read_workbook(source: Input) -> Iterator[Batch]:
    layout, (own, name, grid) = source.layout, _open(source)
    rows = grid.rows(None)
    columns = _table_columns(rows, source.options.text_column)
    if len(columns) < len(rows[0]):
        outside = (row[: columns.start] + row[columns.stop :] for row in rows)
        layout.stray_cells = sum(cell is not None for row in outside for cell in row)
        rows = [row[columns.start : columns.stop] for row in rows]
    sample = dict(zip(grid.down, _spelt(rows[:SAMPLE_ROWS]), strict=False))
    header = find_header(sample, source.options, layout)
    by_number, blank = dict(zip(grid.down, rows, strict=True)), [None] * len(columns)
    numbers = [number for number in grid.down[header.first_row :] if by_number[number] != blank]
    if numbers and len(columns) == 1:  # there, an empty row is a missing text
        numbers = list(range(max(layout.header_rows, default=numbers[0] - 1) + 1, numbers[-1] + 1))
    rows = [by_number.get(number, blank) for number in numbers]
    table = Batch.of({n: [row[at] for row in rows] for at, n in enumerate(header.names)}).table
    del rows, by_number
    style = Style(newline="\r\n", titles=header.titles)
    where = min(layout.header_rows, default=None), grid.across[columns.stop - 1]
    for start in range(0, len(numbers), ROWS):
        source.waiting = max(len(numbers) - start - ROWS, 0)
        place = own and Place(own, name, *where, numbers[start : start + ROWS])
        yield Batch.of(table.slice(start, ROWS), style=style, uniform=True, place=place)


def _open(source: Input) -> tuple[Workbook | None, str, Grid]:
    from python_calamine import CalamineError

    from polaridad.tables.xls import xls_sheets

    source.whole.seek(0)
    data, format = source.whole.read(), source.layout.format
    try:
        own = Workbook(data) if format == "xlsx" else None
        sheets = own.sheets() if own else xls_sheets(data) if format == "xls" else ods_sheets(data)
        return own, *_choose_sheet(sheets, source)
    except PolaridadError:
        raise
    except (CalamineError, ParseError, LookupError, ValueError, RecursionError) as error:
        raise DamagedFile(str(error)) from None


def _table_columns(rows: list[list[Any]], wanted: str | None) -> range:
    """The columns that are named or mostly filled, and on to the nearest empty ones."""
    sample = _spelt(rows[:SAMPLE_ROWS])
    index = likeliest_header(sample, wanted)
    header, rows = sample[index], rows[index:]
    counts = map(filled, zip(*sample, strict=True))
    named = [at for at, n in enumerate(counts) if header[at].strip() or 2 * n > len(sample)] or [0]
    start, stop = named[0], named[-1] + 1
    while start and any(row[start - 1] is not None for row in rows):
        start -= 1
    while stop < len(header) and any(row[stop] is not None for row in rows):
        stop += 1
    return range(start, stop)


def _choose_sheet(sheets: list[Sheet], source: Input) -> tuple[str, Grid]:
    wanted, column = source.options.sheet, source.options.text_column
    shown = [sheet for sheet in sheets if sheet.visible]
    source.layout.sheets = [sheet.name for sheet in shown]  # to choose another, should this fail
    named = [sheet for sheet in sheets if sheet.name.casefold() == (wanted or "").casefold()]
    if wanted is not None and not named:
        raise MissingSheet(wanted, [sheet.name for sheet in sheets])
    grids = {sheet.name: sheet.load() for sheet in named or shown}
    merits = {name: _merit(grid, column) for name, grid in grids.items() if grid.down}
    if not merits:
        raise NoRows
    best = max(merits, key=lambda name: merits[name][0])
    most, header = merits[best]
    # Sheets with one header are parts of one table, whatever their sizes.
    rivals = [name for name, own in merits.items() if 2 * own[0] > most or own[1] == header]
    if len(rivals) > 1:
        raise AmbiguousSheet(rivals)
    source.layout.sheet = best
    if not named:
        source.layout.sheets = list(merits)
    return best, grids[best]


def _merit(grid: Grid, wanted: str | None) -> tuple[float, list[str]]:
    """About how many texts the sheet has, more if their column has a usual name; its header."""
    rows = _spelt(grid.rows(SAMPLE_ROWS))
    index = likeliest_header(rows, wanted)
    header, body = rows[index], rows[index + 1 :]
    if wanted is not None:
        return len(grid.down) * bool(candidates(header, TEXT, wanted)), header
    count = max(list(map(kind_of, column)).count("phrase") for column in zip(*rows, strict=True))
    if named := candidates(header, USUAL_TEXT):
        count = 4 * sum(bool(row[header.index(named[0])]) for row in body)
    return count * len(grid.down) / len(rows), header


def _spelt(rows: list[list[Any]]) -> list[list[str]]:
    return [[spell(cell) or "" for cell in row] for row in rows]
