"""The top of an uploaded file, and our guess at which column is which."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pyarrow as pa

from polaridad import tables
from polaridad.errors import AmbiguousSheet, FileError, PolaridadError
from polaridad.evaluation.outcomes import shared_levels
from polaridad.report.columns import guess_labels
from polaridad.server.refusals import refusal
from polaridad.server.uploads import Upload
from polaridad.tables.dates import guess_dates

_ROWS, _CELLS, _LETTERS = 3, 60, 200


def preview(upload: Upload) -> tuple[dict[str, Any], bytes]:
    """A file that cannot be read still shows its sheets and rows, to choose others from."""
    reader = upload.reader
    try:
        try:
            layout, table = reader.preview()
        except AmbiguousSheet as error:
            reader.options = replace(reader.options, sheet=error.choices[0])
            layout, table = reader.preview()
    except FileError as error:
        return _top(reader.layouts[-1]) | {"refusal": refusal(error)}, b""
    found = _top(layout) | _columns(layout, table, upload)
    if not layout.first_rows:  # a format without rows of cells, such as JSON
        cells = [tables.as_text(column[:_ROWS]).to_pylist() for column in table.columns]
        found["rows"] = [_row(None, row) for row in [table.column_names, *zip(*cells, strict=True)]]
    return found, b""


def _row(number: int | None, cells: Any) -> dict[str, Any]:
    return {"number": number, "cells": [(cell or "")[:_LETTERS] for cell in cells[:_CELLS]]}


def _top(layout: tables.Layout) -> dict[str, Any]:
    return {
        "sheet": layout.sheet,
        "sheets": layout.sheets,
        "header_rows": layout.header_rows,
        "rows": [_row(number, cells) for number, cells in layout.first_rows.items() if any(cells)],
    }


def _columns(layout: tables.Layout, table: pa.Table, upload: Upload) -> dict[str, Any]:
    likely = layout.text_columns
    # Naming a text column could sway the reader, so later jobs are told what the user saw.
    seen: dict[str, Any] = {"sheet": layout.sheet}
    if layout.first_rows:
        seen |= {"header_row": layout.header_rows[0]} if layout.header_rows else {"header": False}
    return {
        "reading": seen,
        "columns": list(dict.fromkeys([*table.column_names, *likely])),
        "likely_texts": likely,
        "guess": {
            "texts": likely if len(likely) == 1 else [],
            "date": guess_dates(table) or "",
            "by": "",
            "label": _comparable_labels(table, upload),
        },
    }


def _comparable_labels(table: pa.Table, upload: Upload) -> str:
    """A column called `clase` may hold seats, not labels that the model could give."""
    if name := guess_labels(table):
        cells = {cell.strip() for cell in tables.as_text(table[name]).drop_null().to_pylist()}
        with suppress(PolaridadError):
            shared_levels(cells - {""}, upload.load_model().labels)
            return name
    return ""
