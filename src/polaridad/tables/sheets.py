"""Reading xlsx, xls and ods workbooks: the sheet with the most texts, and its table."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from defusedxml import DefusedXmlException

from polaridad.errors import AmbiguousSheet, DamagedFile, MissingSheet, NoRows
from polaridad.tables.arrays import column_of, spell
from polaridad.tables.batch import ROWS, Batch, Style
from polaridad.tables.columns import TEXT, USUAL_TEXT, candidates
from polaridad.tables.headers import SAMPLE_ROWS, filled, find_header, kind_of, likeliest_header
from polaridad.tables.streams import Input
from polaridad.tables.xlsx import Place, Workbook


def read_workbook(source: Input) -> Iterator[Batch]:
    from python_calamine import CalamineError, CalamineWorkbook

    (file := source.whole).seek(0)
    try:
        own = Workbook(file.read()) if source.layout.format == "xlsx" else None
        workbook = CalamineWorkbook.from_filelike(own.for_calamine() if own else file)
        sheet = _choose_sheet(workbook, source)
    except (CalamineError, ParseError, DefusedXmlException) as error:
        raise DamagedFile(str(error)) from None
    (top, left), (bottom, right) = sheet.start, sheet.end
    down, across = (own and own.grids.get(sheet.name)) or (
        range(1, bottom + 2),
        range(1, right + 2),
    )
    rows = _cells(sheet)
    columns = _table_columns(rows, source.options.text_column)
    outside = (row[: columns.start] + row[columns.stop :] for row in rows)
    if len(columns) < sheet.width:
        source.layout.stray_cells = sum(cell is not None for row in outside for cell in row)
        rows = [row[columns.start : columns.stop] for row in rows]
    numbers = down[top:]
    sample = dict(zip(numbers, _spelt(rows[:SAMPLE_ROWS]), strict=False))
    header = find_header(sample, source.options, source.layout)
    kept = [at for at in range(header.first_row, len(rows)) if rows[at].count(None) < len(columns)]
    if kept and len(columns) == 1:  # there, an empty row is a missing text
        kept = list(range(header.first_row, kept[-1] + 1))
    table = pa.table(
        {name: column_of([rows[row][at] for row in kept]) for at, name in enumerate(header.names)}
    )
    del rows, outside
    style = Style(newline="\r\n", titles=header.titles)
    where = next(iter(source.layout.header_rows), None), across[left + columns.stop - 1]
    for start in range(0, len(kept), ROWS):
        source.waiting = max(len(kept) - start - ROWS, 0)
        place = own and Place(
            own, sheet.name, *where, [numbers[at] for at in kept[start : start + ROWS]]
        )
        yield Batch.of(table.slice(start, ROWS), style=style, uniform=True, place=place)


def _table_columns(rows: list[list[Any]], wanted: str | None) -> range:
    """The columns that are named or mostly filled, and on to the nearest empty ones."""
    sample = _spelt(rows[:SAMPLE_ROWS])
    header = sample[likeliest_header(sample, wanted)]
    counts = map(filled, zip(*sample, strict=True))
    named = [at for at, n in enumerate(counts) if header[at].strip() or 2 * n > len(sample)] or [0]
    start, stop = named[0], named[-1] + 1
    while start and any(row[start - 1] is not None for row in rows):
        start -= 1
    while stop < len(header) and any(row[stop] is not None for row in rows):
        stop += 1
    return range(start, stop)


def _choose_sheet(workbook: Any, source: Input) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    wanted, column = source.options.sheet, source.options.text_column
    grids = [own for own in workbook.sheets_metadata if own.typ == SheetTypeEnum.WorkSheet]
    shown = [own.name for own in grids if own.visible == SheetVisibleEnum.Visible]
    source.layout.sheets = shown  # to choose another from, should this one fail
    names = [own.name for own in grids if own.name.casefold() == (wanted or "").casefold()]
    if wanted is not None and not names:
        raise MissingSheet(wanted, [own.name for own in grids])
    sheets = {n: workbook.get_sheet_by_name(n, load_merged_cells=False) for n in names or shown}
    merits = {name: _merit(sheet, column) for name, sheet in sheets.items() if sheet.height}
    if not merits:
        raise NoRows
    best = max(merits, key=lambda name: merits[name][0])
    most, header = merits[best]
    # Sheets with one header are parts of one table, whatever their sizes.
    rivals = [name for name, own in merits.items() if 2 * own[0] > most or own[1] == header]
    if len(rivals) > 1:
        raise AmbiguousSheet(rivals)
    source.layout.sheet, source.layout.sheets = best, shown if names else list(merits)
    return sheets[best]


def _merit(sheet: Any, wanted: str | None) -> tuple[float, list[str]]:
    """About how many texts the sheet has, more if their column has a usual name; its header."""
    rows = _spelt(_cells(sheet, SAMPLE_ROWS))
    index = likeliest_header(rows, wanted)
    header, body = rows[index], rows[index + 1 :]
    if wanted is not None:
        return sheet.height * bool(candidates(header, TEXT, wanted)), header
    count = max(list(map(kind_of, column)).count("phrase") for column in zip(*rows, strict=True))
    if named := candidates(header, USUAL_TEXT):
        count = 4 * sum(bool(row[header.index(named[0])]) for row in body)
    return count * sheet.height / len(rows), header


def _cells(sheet: Any, count: int | None = None) -> list[list[Any]]:
    rows = sheet.to_python(nrows=count, preserve_errors=True, empty_as_none=True)
    return [[_value(cell) for cell in row] for row in rows]


def _value(cell: Any) -> Any:
    """Excel has no integers, and an error such as `#N/A` is no value of Python's."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 1e19 else cell
    return getattr(cell, "value", cell)


def _spelt(rows: list[list[Any]]) -> list[list[str]]:
    return [[spell(cell) or "" for cell in row] for row in rows]
