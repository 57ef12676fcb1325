"""The sheets of an OpenDocument workbook. Calamine drops leading zeros, and fills every gap."""

import re
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from polaridad.errors import MAX_TEXT_LENGTH
from polaridad.tables.grids import Sheet, grid_of, narrowed
from polaridad.tables.headers import MAX_COLUMNS
from polaridad.tables.streams import open_zip

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_MAX_ROWS = 1 << 24  # LibreOffice's largest sheet
_BLANKS = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}


def ods_sheets(data: bytes) -> list[Sheet]:
    sheets, hidden, top = [], set(), 1
    cells: dict[int, dict[int, Any]] = {}
    for _, element in iterparse(open_zip(data).open("content.xml")):
        if element.tag == _TABLE + "table-row":
            bottom = top + int(element.get(_TABLE + "number-rows-repeated", 1))
            if row := _row(element):
                cells |= dict.fromkeys(range(top, min(bottom, _MAX_ROWS)), row)
            top = bottom
            element.clear()
        elif element.tag == _TABLE + "table":
            visible = element.get(_TABLE + "style-name") not in hidden
            load = partial(grid_of, cells, len(data))
            sheets.append(Sheet(element.get(_TABLE + "name", ""), visible, load))
            cells, top = {}, 1
        elif element.tag == _STYLE + "style" and element.findall(f"*[@{_TABLE}display='false']"):
            hidden.add(element.get(_STYLE + "name"))
    return sheets


def _row(row: Element) -> dict[int, Any]:
    values: dict[int, Any] = {}
    left = 1
    for cell in row:
        right = left + int(cell.get(_TABLE + "number-columns-repeated", 1))
        if (value := _value(cell)) != "":
            values |= dict.fromkeys(range(left, min(right, MAX_COLUMNS + 1)), value)
        left = right
    return values


def _value(cell: Element) -> Any:
    shown = "\n".join(map(_text, cell.findall(_TEXT + "p")))
    kind = cell.get(_OFFICE + "value-type")
    stored = cell.get(f"{_OFFICE}{kind}-value") or cell.get(_OFFICE + "value", "")
    if kind in ("float", "percentage", "currency"):
        is_code = re.fullmatch(r"0[\d -]*\d|\d+(?:-\d+)+", shown)
        return shown if is_code else narrowed(float(stored))
    if kind == "boolean":
        return stored == "true"
    if kind == "date" and re.match(r"[1-9]\d{3}-", stored):
        return (datetime if "T" in stored else date).fromisoformat(stored)
    if kind == "time" and (clock := re.fullmatch(r"PT(\d{1,9})H(\d\d)M([\d.]{1,12})S", stored)):
        span = timedelta(hours=int(clock[1]), minutes=int(clock[2]), seconds=float(clock[3]))
        return span if span.days else (datetime.min + span).time()
    return shown or stored


def _text(element: Element) -> str:
    if element.tag in _BLANKS:
        return _BLANKS[element.tag] * min(int(element.get(_TEXT + "c", 1)), MAX_TEXT_LENGTH)
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
