"""Rows as lines of CSV, JSON or a TASS run, put together a column at a time."""

import json
import re

import pyarrow as pa
import pyarrow.compute as pc

from polaridad.errors import PolaridadError
from polaridad.tables.arrays import (
    any_match,
    as_text,
    concatenate,
    flat,
    is_number,
    literal,
    strings,
)
from polaridad.tables.batch import Batch, Style
from polaridad.tables.formulas import guarded
from polaridad.tables.labelled import ids_of


def csv_lines(table: pa.Table, style: Style, verbatim: bool) -> tuple[pa.Array, int]:
    """The lines, quoted only where needed, and how many cells were guarded against running."""
    columns, count = [], 0
    # A spreadsheet set to another delimiter would start a new cell, maybe a formula, at that one.
    special = rf'["\r\n\x{ord(style.delimiter):02x}]|[,;\t] *[=+\-@]'
    for column in map(flat, table.columns):
        cells = as_text(column).fill_null(literal(""))
        if is_number(column.type):
            cells = pc.replace_substring(cells, ".", ",") if style.decimal == "," else cells
        else:
            cells, more = (cells, 0) if verbatim else guarded(cells)
            count += more
            if pc.any(quoted := pc.match_substring_regex(cells, special)).as_py():
                escaped = pc.replace_substring(cells, '"', '""')
                cells = pc.if_else(quoted, concatenate('"', escaped, '"'), cells)
        columns.append(cells)
    columns[-1] = concatenate(columns[-1], style.newline)
    return pc.binary_join_element_wise(*columns, literal(style.delimiter)), count


def _json_values(column: pa.Array) -> pa.Array:
    kind, cells = column.type, as_text(column)
    if pa.types.is_floating(kind):
        whole = pc.ascii_is_decimal(pc.ascii_ltrim(cells, "-"))
        cells = pc.if_else(whole, concatenate(cells, ".0"), cells)
        cells = pc.if_else(pc.is_finite(column), cells, concatenate('"', cells, '"'))
    elif not (is_number(kind) or pa.types.is_boolean(kind) or pa.types.is_nested(kind)):
        for sign in '\\"\n\r\t':
            cells = pc.replace_substring(cells, sign, json.dumps(sign)[1:-1])
        if any_match(cells, _UNSAFE):
            cells = strings([cell and _escape_unsafe(cell) for cell in cells.to_pylist()])
        cells = concatenate('"', cells, '"')
    return cells.fill_null(literal("null"))


# JSON forbids the first range; some programs break lines at the others, and terminals obey them.
_UNSAFE = "[\\x00-\\x1f\x7f-\x9f\u2028\u2029]"


def _escape_unsafe(text: str) -> str:
    return re.sub(_UNSAFE, lambda sign: f"\\u{ord(sign[0]):04x}", text)


def json_lines(batch: Batch) -> pa.Array:
    """Rows that came as JSON keep their spelling; the results go before the closing brace."""
    if batch.json_lines is None:
        parts, table = ["{"], batch.table
        columns = dict(zip(table.column_names, table.columns, strict=True))
    else:
        opened = pc.binary_slice(batch.json_lines.view(pa.binary()), 0, -1).view(pa.string())
        empty = pc.match_substring_regex(opened, r"^\{\s*$")
        comma = pc.if_else(empty, literal(""), literal(", " if batch.results else ""))
        parts, columns = [opened, comma], dict(batch.results)
    for position, (name, column) in enumerate(columns.items()):
        key = f"{', ' if position else ''}{json.dumps(name, ensure_ascii=False)}: "
        parts += [strings([key])[0], _json_values(flat(column))]
    return concatenate(*parts, "}\n")


def run_lines(batch: Batch) -> pa.Array:
    """An id, a tab and a polarity."""
    if not batch.results or batch.each_text:
        raise PolaridadError("a TASS run holds one polarity a row: choose another format")
    ids = ids_of(batch.table)
    if ids is None or ids.null_count or any_match(ids, r"^$|\s"):
        raise PolaridadError("a TASS run needs an id in every row, in a column named id or tweetid")
    polarities = next(iter(batch.results.values()))
    return concatenate(ids, "\t", polarities.fill_null(literal("")), "\n")
