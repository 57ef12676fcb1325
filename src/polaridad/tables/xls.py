"""The sheets of an old Excel workbook. Calamine knows no number formats, and fills every gap."""

import io
from contextlib import suppress
from datetime import time, timedelta
from functools import partial
from typing import Any

import xlrd

from polaridad.errors import DamagedFile
from polaridad.tables.grids import Grid, Sheet, grid_of, narrowed, padded, zero_pattern


def xls_sheets(data: bytes) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # as many exports have, and Excel forgives
            logfile=io.StringIO(),
        )
    except Exception as error:  # damage surfaces as any of Python's errors
        raise DamagedFile(str(error)) from None
    return [Sheet(one.name, not one.visibility, partial(_grid, one, len(data))) for one in book]


def _grid(sheet: Any, packed: int) -> Grid:
    cells = {
        number: {at: _value(cell, sheet.book) for at, cell in enumerate(row, 1) if cell.value != ""}
        for number, row in enumerate(sheet, 1)
    }
    return grid_of(cells, packed)


def _value(cell: Any, book: Any) -> Any:
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return cell.value
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value)
    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError):
            if code.lower().startswith(("[h", "[m", "[s")):
                return timedelta(days=cell.value)
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            if cell.value < 1:
                return moment.time()
            return moment.date() if moment.time() == time() else moment
    number, pattern = narrowed(float(cell.value)), zero_pattern(code)
    return padded(number, pattern) if pattern and type(number) is int and number >= 0 else number
