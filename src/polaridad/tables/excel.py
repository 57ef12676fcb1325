"""Reading and writing Excel workbooks."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from tempfile import TemporaryDirectory
from typing import IO, Any

import pyarrow as pa

from polaridad.errors import AmbiguousSheet, DamagedFile, MissingSheet, PolaridadError
from polaridad.tables.arrays import column_of, spell
from polaridad.tables.batch import ROWS, Batch, Style
from polaridad.tables.headers import SAMPLE_ROWS, find_header, named_header
from polaridad.tables.streams import Input, check_expansion

MAX_ROWS = 1_048_576
MAX_CELLS = 50_000_000
MAX_CELL_LENGTH = 32_767
_EXACT = 10**15  # Excel keeps 15 digits of a number

_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def read_workbook(source: Input) -> Iterator[Batch]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_size(file := source.whole())
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(file), source)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DamagedFile(str(error)) from None
    rows = _cells(sheet)
    used = [at for at, column in enumerate(zip(*rows, strict=True)) if set(column) != {None}]
    rows = [row[used[0] : used[-1] + 1] for row in rows] if used else []
    header = find_header(_spelt(rows[:SAMPLE_ROWS]), source.options)
    rows = rows[header.first_row :]
    if len(header.names) > 1:
        rows = [row for row in rows if any(cell is not None for cell in row)]
    table = pa.table(
        {name: column_of([row[at] for row in rows]) for at, name in enumerate(header.names)}
    )
    style = Style(encoding="utf-8-sig", newline="\r\n", titles=header.titles)
    for start in range(0, len(rows) or 1, ROWS):
        cells = rows[start : start + ROWS]
        yield Batch.of(table.slice(start, ROWS), style=style, uniform=True, cells=cells)


def _check_size(file: IO[bytes]) -> None:
    """Calamine lays a sheet out in full and copies shared strings, whatever the file's size."""
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
        packed = sum(part.compress_size for part in parts)
        check_expansion(sum(part.file_size for part in parts), packed)
        shared = b"".join(archive.read(part) for part in parts if "sharedStrings" in part.filename)
        lengths = dict(enumerate(map(len, shared.split(b"</si>"))))
        for sheet in (archive.read(part) for part in parts if "worksheets/" in part.filename):
            uses = re.findall(rb"t=.s.[^>]{0,99}>\s*<v>(\d{1,9})", sheet)
            check_expansion(sum(lengths.get(int(use), 0) for use in uses), packed)
            _check_span(sheet)
    file.seek(0)


def _check_span(sheet: bytes) -> None:
    """Only far-off references are looked at, and not those of cells that are merely styled."""
    filled = rb"[^>]{0,99}+(?<!/)>"
    letters = set(re.findall(rb"r=.([A-Za-z]{2,8})\d" + filled, sheet))
    most_rows = MAX_CELLS // max(map(_column_number, letters), default=26)
    far = rb"r=.[A-Za-z]{1,8}(\d{%d,12})" % len(str(most_rows))
    if any(int(row[1]) > most_rows for row in re.finditer(far + filled, sheet)):
        raise PolaridadError(f"a sheet spans over {MAX_CELLS:,} cells; delete the far-off ones")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _choose_sheet(workbook: Any, source: Input) -> Any:
    """The sheet that was asked for, the only one with a text column, or the only one with data."""
    from python_calamine import SheetVisibleEnum

    wanted = source.options.sheet
    if wanted is not None:
        names = [name for name in workbook.sheet_names if name.casefold() == wanted.casefold()]
    else:
        shown = SheetVisibleEnum.Visible
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == shown]
    sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    sheets = [sheet for sheet in sheets if sheet.height] or sheets[:1]
    column = source.options.text_column
    with_text = [
        sheet
        for sheet in sheets
        if named_header(_spelt(_cells(sheet, SAMPLE_ROWS)), column) is not None
    ]
    if len(sheets := with_text or sheets) != 1:
        if not sheets:
            raise MissingSheet(wanted or "", workbook.sheet_names)
        raise AmbiguousSheet([sheet.name for sheet in sheets])
    return sheets[0]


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


def write_workbook(batches: Iterable[Batch], file: IO[bytes], on_disk: bool) -> None:
    """Texts are typed as text, so none is ever taken for a formula or a link."""
    import xlsxwriter

    # Writing is the slow part, so all the rows are counted first.
    held, count = [], 0
    for batch in batches:
        held.append(batch)
        if (count := count + len(batch.table)) >= MAX_ROWS:
            raise PolaridadError(f"Excel holds {MAX_ROWS - 1:,} rows of data; write CSV or Parquet")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder} if on_disk else {"in_memory": True}
        workbook = xlsxwriter.Workbook(file, options | {"use_zip64": True})
        sheet = workbook.add_worksheet()
        formats = {kind: workbook.add_format({"num_format": f}) for kind, f in _FORMATS.items()}
        bold = workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        number = 1
        for batch in held:
            if number == 1:
                for at, name in enumerate(batch.table.column_names):
                    sheet.write_string(0, at, batch.style.titles.get(name, name), bold)
            for row in _rows_of(batch):
                for at, cell in enumerate(row):
                    if cell is not None and _write_cell(sheet, number, at, cell, formats):
                        raise PolaridadError(
                            f"row {number:,} does not fit in Excel, whose cells hold "
                            f"{MAX_CELL_LENGTH:,} characters; write CSV or Parquet"
                        )
                number += 1
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _rows_of(batch: Batch) -> Iterable[Iterable[Any]]:
    if batch.cells is None or not batch.results:
        return zip(*(column.to_pylist() for column in batch.table.columns), strict=True)
    results = zip(*(column.to_pylist() for column in batch.results.values()), strict=True)
    return ((*cells, *added) for cells, added in zip(batch.cells, results, strict=True))


def _write_cell(sheet: Any, row: int, column: int, cell: Any, formats: dict[type, Any]) -> int:
    """What Excel would change (long ids, time zones, early dates) goes as text. 0 if it fits."""
    if isinstance(cell, bool):
        return sheet.write_boolean(row, column, cell)
    if isinstance(cell, int | float) and abs(cell) < _EXACT:
        return sheet.write_number(row, column, cell)
    kind = next((kind for kind in formats if isinstance(cell, kind)), None)
    if kind and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1901) > 1900:
        return sheet.write_datetime(row, column, cell, formats[kind])
    text = spell(cell)
    if text and text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for the XML of a formatted text, and write it unescaped.
        return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    return sheet.write_string(row, column, text) if text else 0
