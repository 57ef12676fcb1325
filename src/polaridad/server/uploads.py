"""What the page can ask about a file. Nothing here touches the disk."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, get_args

import pyarrow as pa

from polaridad import tables
from polaridad.errors import AmbiguousSheet, PolaridadError
from polaridad.evaluation.outcomes import shared_levels
from polaridad.models.model import Model
from polaridad.report.figures import compute_figures
from polaridad.report.page import render_page
from polaridad.report.rows import Choices, assess_rows, guess_labels
from polaridad.report.wording import Wording
from polaridad.tables.dates import Order, guess_dates
from polaridad.tables.results import FILE_DECIMALS, result_columns
from polaridad.tables.streams import extension_of

_PREVIEW_ROWS, _PREVIEW_LENGTH = 3, 140
_WRITTEN_BACK = {"xls": "xlsx", "ods": "xlsx", "ndjson": "jsonl"} | {
    name: name for name in ("xlsx", "xlsm", "tsv", "json", "jsonl", "parquet")
}


@dataclass(frozen=True)
class Upload:
    """A file and the fields of the page's form. Each job gives a file's extension and its bytes."""

    data: bytes
    fields: Mapping[str, str]
    say: Wording

    @cached_property
    def source(self) -> IO[bytes]:
        return tables.in_memory(self.fields.get("name", "input"), self.data)

    @property
    def reading(self) -> tables.ReadOptions:
        return tables.ReadOptions(self.fields.get("text"), sheet=self.fields.get("sheet"))

    @property
    def levels(self) -> int | None:
        return {"6": 6, "4": 4, "3": 3}.get(self.fields.get("levels", ""))

    def columns(self, model: Model, model_name: str) -> tuple[str, bytes]:
        """The first rows, and our guess at which column is which."""
        layout, table = self._first_rows()
        names = table.column_names
        cells = [tables.as_text(column[:_PREVIEW_ROWS]).to_pylist() for column in table.columns]
        texts = layout.text_columns
        found = {
            "sheet": layout.sheet,
            "sheets": layout.sheets,
            "columns": names,
            "rows": [
                [(c or "")[:_PREVIEW_LENGTH] for c in row] for row in zip(*cells, strict=True)
            ],
            "text": texts[0] if len(texts) == 1 else None,
            "date": guess_dates(table),
            "label": _comparable_labels(table, model),
        }
        return "json", json.dumps(found).encode()

    def _first_rows(self) -> tuple[tables.Layout, pa.Table]:
        """Where the reader cannot choose a sheet, the page starts from the first."""
        try:
            return tables.preview(self.source, self.reading)
        except AmbiguousSheet as error:
            return tables.preview(self.source, replace(self.reading, sheet=error.choices[0]))

    def report(self, model: Model, model_name: str) -> tuple[str, bytes]:
        get = self.fields.get
        order = next((order for order in get_args(Order) if order == get("order")), None)
        choices = Choices(get("date"), get("by"), get("label"), order, self.levels)
        found = assess_rows(model, tables.Reader(self.source, self.reading), choices)
        page = render_page(
            compute_figures(found), [self.source.name], model_name, self.say.language
        )
        return "html", page

    def labelled(self, model: Model, model_name: str) -> tuple[str, bytes]:
        extension = _WRITTEN_BACK.get(extension_of(self.source.name), "csv")
        target = tables.in_memory(f"labelled.{extension}")

        def answer(texts: pa.Array) -> dict[str, pa.Array]:
            return result_columns(model.assess(texts, self.levels), decimals=FILE_DECIMALS)

        batches = tables.with_answers(tables.Reader(self.source, self.reading), answer)
        tables.write(batches, target, for_excel=True)
        return extension, target.getvalue()


def _comparable_labels(table: pa.Table, model: Model) -> str | None:
    """A column called `clase` may hold seats, not labels that the model could give."""
    if name := guess_labels(table.column_names):
        cells = {cell.strip() for cell in tables.as_text(table[name]).drop_null().to_pylist()}
        with suppress(PolaridadError):
            shared_levels(cells - {""}, model.labels)
            return name
    return None
