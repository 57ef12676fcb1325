"""The user's own workbook with our columns added. All else in it stays byte for byte."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from html import escape
from itertools import count
from typing import IO, Any

from polaridad.errors import PolaridadError
from polaridad.tables.arrays import spell
from polaridad.tables.batch import Batch
from polaridad.tables.headers import MAX_COLUMNS
from polaridad.tables.xlsx import Place, column_letters, column_number, filled_columns

_ROW = re.compile(rb"(?s)<(?P<ns>\w+:|)row\b(?P<tag>[^>]*?)(?:/>|>(?P<cells>.*?)</(?P=ns)row>)")
_CELL = re.compile(rb"(?s)<(?P<ns>\w+:|)c\b(?P<tag>[^>]*?)(?:/>|>.*?</(?P=ns)c>)")


def write_back(place: Place, batches: Iterable[Batch], file: IO[bytes]) -> None:
    added: dict[int | None, Sequence[Any]] = {}
    for batch in batches:
        added[place.header_row] = names = list(batch.results)
        values = zip(*(column.to_pylist() for column in batch.results.values()), strict=True)
        added.update(zip(batch.place.rows if batch.place else (), values, strict=False))
    workbook, part = place.workbook, place.workbook.parts[place.sheet]
    sheet = workbook.read(part)
    taken = set(map(column_number, set(filled_columns(sheet))))
    for left, top, right in re.findall(rb"mergeCell ref=.([A-Z]+)(\d+):([A-Z]{1,3})", sheet):
        if int(top) in added:
            taken.update(range(column_number(left), column_number(right) + 1))
    spans = (range(start, start + len(names)) for start in count(place.last_column + 1))
    columns = next(span for span in spans if taken.isdisjoint(span))
    if (last := columns.stop - 1) > MAX_COLUMNS:
        raise PolaridadError("the sheet has no room for more columns; write CSV or Parquet")
    sheet = re.sub(
        rb"(<(?:\w+:)?dimension ref=.\w+:)([A-Z]+)",
        lambda size: size[1] + column_letters(max(column_number(size[2]), last)),
        _with_cells(_unhidden(sheet, columns), added, columns, place.header_row),
    )
    changed = {part: sheet}
    # Sorting a filter or a table that left our columns out would part the rows from their results.
    if place.header_row and columns.start == place.last_column + 1:
        area = rb"(<(?:\w+:)?(?:table|autoFilter)\s[^>]*?\bref=.[A-Z]+%d:)%s(?=\d)"
        widen = re.compile(area % (place.header_row, column_letters(place.last_column))).sub
        changed[part] = widen(rb"\1" + column_letters(last), sheet)
        for name in workbook.related(part).values():
            table = workbook.read(name) if "/tables/" in name else b""
            if (wider := widen(rb"\1" + column_letters(last), table)) != table:
                changed[name] = table if b"queryTable" in table else _with_columns(wider, names)
    workbook.copy(file, changed, zipfile.ZIP_DEFLATED)


def _unhidden(sheet: bytes, columns: range) -> bytes:
    """People hide the empty columns beside a table, which is where ours go."""

    def around(tag: re.Match[bytes]) -> bytes:
        first, last = (int(_attribute(tag[0], end) or 0) for end in (b"min", b"max"))
        bare = re.sub(rb"\s(?:min|max)=.\d+.", b"", tag[0][:-2])
        ends = [(first, min(last, columns.start - 1)), (max(first, columns.stop), last)]
        return b"".join(bare + b' min="%d" max="%d"/>' % end for end in ends if end[0] <= end[1])

    sheet = re.sub(rb"<(?:\w+:)?col\s[^>]*hidden=.(?:1|true)[^>]*/>", around, sheet)
    return re.sub(rb"<(?:\w+:)?cols>\s*</(?:\w+:)?cols>", b"", sheet)  # Excel refuses an empty list


def _with_cells(
    sheet: bytes, added: dict[int | None, Sequence[Any]], columns: range, header_row: int | None
) -> bytes:
    letters, number = list(map(column_letters, columns)), 0
    used = set(re.findall(rb"\sr=.([A-Z]+)\d", sheet))
    is_last = max(map(column_number, used), default=0) < columns.start

    def extended(row: re.Match[bytes]) -> bytes:
        nonlocal number
        number = int(_attribute(row["tag"], b"r") or number + 1)
        if number not in added:
            return row[0]
        ns, before, after, style = row["ns"], row["cells"] or b"", b"", b""
        if not is_last or number == header_row:
            # Cells must stay in order. In our columns, there can only be empty ones with a style.
            cells, before, at = _CELL.finditer(before), b"", 0
            for cell in cells:
                at = column_number(_attribute(cell["tag"], b"r").rstrip(b"0123456789")) or at + 1
                if at < columns.start:
                    before, style = before + cell[0], _attribute(cell["tag"], b"s")
                elif at >= columns.stop:
                    after += cell[0]
        style = b' s="%s"' % style if style and number == header_row else b""
        ours = b"".join(
            _cell(value, ns, b'r="%s%d"%s' % (column, number, style))
            for column, value in zip(letters, added[number], strict=True)
        )
        tag = re.sub(rb"\sspans=.[\d: ]*.", b"", row["tag"])
        return b"<%srow%s>%s%s%s</%srow>" % (ns, tag, before, ours, after, ns)

    return _ROW.sub(extended, sheet)


def _attribute(tag: bytes, name: bytes) -> bytes:
    found = re.search(rb"\s%s=.(\w+)" % name, tag)
    return found[1] if found else b""


def _cell(value: Any, ns: bytes, attributes: bytes) -> bytes:
    """A text is typed as text, so it is never taken for a formula."""
    if (text := spell(value)) is None:
        return b""
    if type(value) in (int, float):
        return b"<%sc %s><%sv>%s</%sv></%sc>" % (ns, attributes, ns, text.encode(), ns, ns)
    inner = b'<%sis><%st xml:space="preserve">%s</%st></%sis>' % (ns, ns, _escaped(text), ns, ns)
    return b'<%sc %s t="inlineStr">%s</%sc>' % (ns, attributes, inner, ns)


def _escaped(text: str) -> bytes:
    """Excel spells what XML cannot hold as `_x001B_`."""
    unfit = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
    return escape(re.sub(unfit, lambda sign: f"_x{ord(sign[0]):04X}_", text)).encode()


def _with_columns(table: bytes, names: list[str]) -> bytes:
    ids = list(map(int, re.findall(rb"tableColumn\s[^>]*?\bid=.(\d+)", table)))
    table = re.sub(rb"(?<=tableColumns count=.)\d+", b"%d" % (len(ids) + len(names)), table)
    ours = list(enumerate(map(_escaped, names), max(ids, default=0) + 1))
    return re.sub(
        rb"</(\w+:|)tableColumns>",
        lambda end: (
            b"".join(b'<%stableColumn id="%d" name="%s"/>' % (end[1], *new) for new in ours)
            + end[0]
        ),
        table,
    )
