"""Some consecutive rows of a file, on their way from a reader to a writer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from polaridad.tables.arrays import column_of, strings
from polaridad.tables.xlsx import Place

ROWS = 8192
"""Rows in a batch, for the formats that are not read in blocks of bytes."""


@dataclass(frozen=True)
class Style:
    """How a file was saved, so that a CSV made from it opens in the same program."""

    delimiter: str = ","
    encoding: str | None = None
    newline: str = "\n"
    decimal: str = "."
    preamble: str = ""
    titles: Mapping[str, str] = field(default_factory=dict)
    """The header's own spelling of each column, since we rename blank and repeated ones."""


@dataclass(frozen=True)
class Batch:
    """Rows, with the text of each. Most callers need only `table` and `texts` (null if missing)."""

    load: Callable[[], pa.Table]
    """Gives the file's own columns, which JSON parses only when they are asked for."""
    texts: pa.Array = None
    text_columns: Sequence[str] = ()
    each_text: Mapping[str, pa.Array] = field(default_factory=dict)
    """The texts by column, if there are several text columns."""
    results: Mapping[str, pa.Array] = field(default_factory=dict)
    renamed: bool = False
    """Whether the results had to be named apart from the file's columns."""
    style: Style = field(default_factory=Style)
    uniform: bool = False
    """Whether every batch of the stream is sure to have the same columns and types."""
    json_lines: pa.Array | None = None
    """The rows as their JSON file spelt them."""
    fields: Callable[[], pa.Table] | None = None
    picked: Callable[[str], pa.Array | None] = lambda name: None
    """A format may offer other `fields` than its columns, and pick a field's texts itself."""
    place: Place | None = None
    """Where the rows lie in an xlsx workbook."""

    @classmethod
    def of(cls, columns: pa.Table | Mapping[str, Sequence[Any]], **details: Any) -> "Batch":
        """A batch from an Arrow table, or from lists of Python values by column name."""
        if not isinstance(columns, pa.Table):
            columns = pa.table({name: column_of(values) for name, values in columns.items()})
        return cls(lambda: columns, **details)

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> "Batch":
        """A batch of command-line arguments, whose UTF-8 Python leaves undecoded in a C locale."""
        typed = (text.encode(errors="surrogateescape") for text in texts)
        column = strings([text.decode(errors="replace") for text in typed])
        return cls.of(pa.table({"text": column}), texts=column, uniform=True)

    @cached_property
    def table(self) -> pa.Table:
        """The file's columns, then the results."""
        table = self.load()
        for name, column in self.results.items():
            table = table.append_column(name, column)
        return table

    def keep(self, wanted: pa.BooleanArray) -> "Batch":
        """The rows for which `wanted` is true."""
        table, lines = self.table.filter(wanted), self.json_lines
        return replace(
            self,
            load=lambda: table,
            texts=self.texts.filter(wanted),
            each_text={name: texts.filter(wanted) for name, texts in self.each_text.items()},
            json_lines=lines and lines.filter(wanted),
            place=None,
        )


def columns_of(records: Sequence[Mapping[str, Any]]) -> pa.Table:
    """A table with a column for each key that any record has."""
    names = dict.fromkeys(name for record in records for name in record)
    columns = [column_of([record.get(name) for record in records]) for name in names]
    # A table without columns could not tell how many rows it has.
    return pa.table(columns or [pa.nulls(len(records))], names=list(names) or ["text"])
