"""Conversions between Python values and Arrow columns.

`pa.array` and `pa.scalar` import pandas wherever it is installed, which would double the time of
a short run, so the common columns are built from buffers.
"""

import json
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polaridad.errors import PolaridadError


def strings(values: Sequence[str | None]) -> pa.Array:
    """A string column. Half an emoji (a lone surrogate), which UTF-8 cannot hold, becomes `?`."""
    encoded = [value.encode(errors="replace") if value else b"" for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    present = _bitmap(np.array([value is not None for value in values], dtype=bool))
    buffers = [present, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(values), buffers)


def cut(data: bytes, ends: Sequence[int] | np.ndarray) -> pa.Array:
    """The bytes as a binary column whose cells end at these places, without a copy."""
    buffers = [None, pa.py_buffer(np.append(0, ends).astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(ends), buffers)


def lines_of(chunk: bytes) -> pa.Array:
    """A string column of whole lines, without their ends; a ValueError if they are not UTF-8."""
    ends = np.flatnonzero(np.frombuffer(chunk, np.uint8) == ord("\n")) + 1
    return pc.ascii_rtrim(cut(chunk, ends).cast(pa.string()), "\r\n")


def numbers(values: np.ndarray, present: np.ndarray) -> pa.Array:
    """A numeric column that is null where `present` is false."""
    buffers = [_bitmap(present), pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _bitmap(flags: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


@cache
def literal(value: str | None) -> pa.Scalar:
    """A constant for Arrow's compute functions."""
    return strings([value])[0]


def concatenate(*parts: pa.Array | str) -> pa.Array:
    """Columns and constants joined row by row; null wherever a part is."""
    values = [literal(part) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*values, literal(""))


def any_match(column: pa.Array, pattern: str) -> bool:
    """Whether the RE2 pattern is found in any cell."""
    return bool(pc.any(pc.match_substring_regex(column, pattern)).as_py())


def contents(column: pa.Array) -> pa.Buffer:
    """The bytes of a string column's cells, end to end."""
    _, offsets, data = column.buffers()
    bounds = np.frombuffer(offsets, np.int32)
    return data[bounds[column.offset] : bounds[column.offset + len(column)]]


def column_of(values: Sequence[Any]) -> pa.Array:
    """A column of the values' common type; of text if they are mixed, nested or too large."""
    kinds = set(map(type, values)) - {type(None)}
    if not kinds:
        return pa.nulls(len(values))
    if kinds == {date, datetime}:
        values = [datetime.combine(day, time()) if type(day) is date else day for day in values]
    elif kinds != {int, float} and (len(kinds) > 1 or kinds & {str, list, dict}):
        return strings([spell(value) for value in values])
    try:
        if kinds in ({int}, {float}):
            filled: Any = np.array([0 if value is None else value for value in values], *kinds)
            return numbers(filled, np.array([value is not None for value in values]))
        return pa.array(values)
    except (OverflowError, pa.ArrowInvalid):
        return strings([spell(value) for value in values])


def spell(value: Any) -> str | None:
    """One value as text; nested ones as JSON."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool | list | dict):
        return valid_json(json.dumps(value, ensure_ascii=False, default=spell))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value) if value == value else None


def valid_json(text: str) -> str:
    """Python writes `NaN` and `Infinity`, which JSON lacks: they become null and a string."""
    if "NaN" not in text and "Infinity" not in text:
        return text
    tokens = r'("(?:[^"\\]++|\\.)*+")|(-?Infinity)|NaN'
    return re.sub(tokens, lambda token: token[1] or json.dumps(token[2]), text)


def values_of(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    try:
        return column.to_pylist()
    except (OverflowError, ValueError):
        raise PolaridadError(
            f"a column of {column.type} has a time too far off or too fine for this format; "
            "write Parquet"
        ) from None


def flat(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column in one piece, with categories spelt out."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as strings: dates in ISO form, nested values as JSON, NaN as null."""
    column = flat(column)
    if pa.types.is_floating(kind := column.type):
        cells = pc.if_else(pc.is_nan(column), literal(None), column.cast(pa.string()))
        if pc.any(pc.match_substring(cells, "e+")).as_py():  # Arrow's form from 1e10 on
            spelt = map(spell, values_of(column))
            return strings([cell and cell.removesuffix(".0") for cell in spelt])
        return cells
    if pa.types.is_duration(kind) or pa.types.is_nested(kind) or kind == pa.uuid():
        return strings([spell(value) for value in values_of(column)])
    if pa.types.is_temporal(kind):
        if pc.any(pc.starts_with(cells := column.cast(pa.string()), "<value out of range")).as_py():
            values_of(column)  # refuses it, since Python's range is narrower still
        return pc.replace_substring_regex(cells, r"\.0+($|[Z+-])", r"\1")
    try:
        return column.cast(pa.string())
    except pa.ArrowException:
        return strings([spell(value) for value in values_of(column)])
