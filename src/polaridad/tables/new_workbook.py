"""Writing rows as a new Excel workbook."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import IO, Any

from polaridad.errors import PolaridadError
from polaridad.tables.arrays import spell, values_of
from polaridad.tables.batch import Batch

MAX_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767
_EXACT = 10**15  # Excel keeps 15 digits of a number

_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def write_workbook(batches: Iterable[Batch], file: IO[bytes], on_disk: bool) -> None:
    """Texts are typed as text, so none is ever taken for a formula or a link."""
    import xlsxwriter

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder} if on_disk else {"in_memory": True}
        workbook = xlsxwriter.Workbook(file, options | {"use_zip64": True})
        sheet = workbook.add_worksheet()
        formats = {kind: workbook.add_format({"num_format": f}) for kind, f in _FORMATS.items()}
        bold = workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        number = 1
        for batch in batches:
            if number + len(batch.table) > MAX_ROWS:
                raise PolaridadError(f"Excel holds {MAX_ROWS - 1:,} rows; write CSV or Parquet")
            if number == 1:
                for at, name in enumerate(batch.table.column_names):
                    sheet.write_string(0, at, batch.style.titles.get(name, name), bold)
            for row in zip(*map(values_of, batch.table.columns), strict=True):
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


def _write_cell(sheet: Any, row: int, column: int, cell: Any, formats: dict[type, Any]) -> int:
    """What Excel would change (long ids, time zones, early dates) goes as text. 0 if it fits."""
    if isinstance(cell, bool):
        return sheet.write_boolean(row, column, cell)
    if isinstance(cell, Decimal) and cell == Decimal(f"{cell:.15g}"):
        cell = float(cell)
    if isinstance(cell, int | float) and abs(cell) < _EXACT:
        return sheet.write_number(row, column, cell)
    kind = next((kind for kind in formats if isinstance(cell, kind)), None)
    if kind and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1901) > 1900:
        return sheet.write_datetime(row, column, cell, formats[kind])
    return write_text(sheet, row, column, spell(cell) or "")


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for the XML of a formatted text, and write it unescaped.
        return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], *style)
    return sheet.write_string(row, column, text, *style) if text else 0
