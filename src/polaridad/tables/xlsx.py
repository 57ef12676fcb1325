"""The sheets of an xlsx workbook, with what calamine does not tell or would choke on."""

import io
import posixpath
import re
import zipfile
from collections.abc import Sequence
from functools import partial
from typing import IO, Any, NamedTuple

from polaridad.tables.grids import (
    MAX_CELLS,
    Grid,
    Sheet,
    closed_up,
    narrowed,
    padded,
    zero_pattern,
)
from polaridad.tables.streams import check_expansion, open_zip

_FILLED = rb"""r=["']%s["'][^>]{0,200}+(?<!/)>"""
_LETTERS = rb"[A-Za-z]{1,8}"


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def column_letters(number: int) -> bytes:
    return column_letters((number - 1) // 26) + b"%c" % (65 + (number - 1) % 26) if number else b""


def filled_columns(sheet: bytes) -> list[bytes]:
    """The column of each cell that has more than a style."""
    return re.findall(_FILLED % (b"(%s)\\d+" % _LETTERS), sheet)


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._packed, self.archive = len(data), open_zip(data)
        has_macros = b"sheet.macroEnabled.main" in self.read("[Content_Types].xml")
        self.extension = "xlsm" if has_macros else "xlsx"
        targets = self.related("xl/workbook.xml")
        self.parts = {
            sheet.get("name"): targets.get(value, "")
            for sheet in self._elements("xl/workbook.xml", "sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        self._numbers: dict[str, tuple[list[int], list[int]]] = {}
        """For each sheet that was closed up, the true numbers of its rows and columns."""

    def read(self, part: str) -> bytes:
        return self.archive.read(part) if part in self.archive.NameToInfo else b""

    def _elements(self, part: str, path: str) -> list[Any]:
        from defusedxml.ElementTree import fromstring

        return fromstring(self.read(part) or "<none/>").findall("{*}" + path)

    def related(self, part: str) -> dict[str, str]:
        """The parts that a part refers to, by id."""
        folder, name = posixpath.split(part)
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:]
            for link in self._elements(f"{folder}/_rels/{name}.rels", "Relationship")
        }

    def copy(self, file: IO[bytes], changed: dict[str, bytes], packing: int) -> None:
        with zipfile.ZipFile(file, "w", packing, compresslevel=3) as copy:
            for part in self.archive.namelist():
                copy.writestr(part, changed.get(part) or self.read(part))

    def sheets(self) -> list[Sheet]:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        def load(name: str) -> Grid:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            top, left = sheet.start or (0, 0)
            down, across = self._numbers.get(name) or [range(1, 1 << 32)] * 2
            return Grid(partial(_rows, sheet), down[top:][: sheet.height], across[left:])

        book = CalamineWorkbook.from_filelike(self._for_calamine())
        return [
            Sheet(one.name, one.visible == SheetVisibleEnum.Visible, partial(load, one.name))
            for one in book.sheets_metadata
            if one.typ == SheetTypeEnum.WorkSheet
        ]

    def _for_calamine(self) -> IO[bytes]:
        """Calamine copies shared strings, lays a sheet out in full, and knows no number formats."""
        lengths = dict(enumerate(map(len, self.read("xl/sharedStrings.xml").split(b"</si>"))))
        changed, zeros = {}, self._zero_formats()
        for name, part in self.parts.items():
            sheet = original = self.read(part)
            uses = re.findall(rb"t=.s.[^>]{0,99}>\s*<v>(\d{1,9})", sheet)
            check_expansion(sum(lengths.get(int(use), 0) for use in uses), self._packed)
            sheet = self._closed_up(name, _with_zeros(sheet, zeros) if zeros else sheet)
            if sheet is not original:
                changed[part] = sheet
        file: Any = io.BytesIO() if changed else self.archive.fp
        if changed:
            self.copy(file, changed, zipfile.ZIP_STORED)
        file.seek(0)
        return file

    def _zero_formats(self) -> dict[bytes, str]:
        """The styles that show leading zeros, with their patterns, such as `000-000`."""
        codes = {
            form.get("numFmtId"): zero_pattern(form.get("formatCode", ""))
            for form in self._elements("xl/styles.xml", "numFmts/{*}numFmt")
        }
        styles = self._elements("xl/styles.xml", "cellXfs/{*}xf")
        used = (codes.get(style.get("numFmtId")) for style in styles)
        return {b"%d" % at: pattern for at, pattern in enumerate(used) if pattern}

    def _closed_up(self, name: str, sheet: bytes) -> bytes:
        """If a far-off cell leaves the sheet mostly empty, each gap shrinks to one line."""
        cells = filled_columns(sheet)
        columns = set(map(column_number, set(cells)))
        rows = set(map(int, re.findall(rb"row r=.(\d{1,12})", sheet)))
        if max(columns, default=0) * max(rows, default=MAX_CELLS) < 1_000_000 + 8 * len(cells):
            return sheet
        rows = set(map(int, re.findall(_FILLED % (_LETTERS + rb"(\d{1,12})"), sheet)))
        self._numbers[name] = down, across = closed_up(rows, columns)
        row_of = {true: at for at, true in enumerate(down, 1)}
        column_of = {true: column_letters(at) for at, true in enumerate(across, 1)}
        return re.sub(
            rb"""(?<=\sr=["'])(%s)(\d{1,12})""" % _LETTERS,
            lambda cell: (
                b"%s%d" % (column_of.get(column_number(cell[1]), b"A"), row_of.get(int(cell[2]), 1))
            ),
            sheet,
        )


class Place(NamedTuple):
    """Where some rows of a table lie, by the numbers that Excel shows."""

    workbook: Workbook
    sheet: str
    header_row: int | None
    last_column: int
    rows: Sequence[int]


def _rows(sheet: Any, count: int | None) -> list[list[Any]]:
    """An error such as `#N/A` is no value of Python's, so it is given by its name."""
    rows = sheet.to_python(nrows=count, preserve_errors=True, empty_as_none=True)
    return [
        [narrowed(cell) if type(cell) is float else getattr(cell, "value", cell) for cell in row]
        for row in rows
    ]


def _with_zeros(sheet: bytes, formats: dict[bytes, str]) -> bytes:
    """Whole numbers in these styles become the text that Excel shows."""

    def shown(cell: re.Match[bytes]) -> bytes:
        if re.search(rb"\st=.[^n]", cell["tag"]):
            return cell[0]
        text = padded(int(cell["number"]), formats[cell["style"]]).encode()
        return re.sub(rb"\st=.n.", b"", cell["tag"]) + b' t="str"' + cell["to"] + text + b"<"

    tag = rb"(?P<tag><(?:\w+:)?c\s[^>]*?(?<=\s)s=.(?P<style>%s)\D[^>]*)" % b"|".join(formats)
    formula = rb"(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>)?)?"
    return re.sub(
        tag + rb"(?P<to>>\s*%s<(?:\w+:)?v>)(?P<number>\d{1,20})(?:\.0)?<" % formula, shown, sheet
    )
