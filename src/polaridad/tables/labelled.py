"""Texts with their labels, for training and evaluation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from polaridad.errors import NoLabels, PolaridadError
from polaridad.labels import label_names
from polaridad.tables.arrays import as_text
from polaridad.tables.columns import ID, find_label, guess_column
from polaridad.tables.options import Layout, ReadOptions
from polaridad.tables.reading import Reader, blaming
from polaridad.tables.streams import Source, name_of

_DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Labelled:
    """The rows that have both a text and a label."""

    texts: list[str]
    labels: list[str]
    """Our names (`P`, `NEU`...) if all of them spell polarities, else the file's own."""
    ids: list[str]
    """From the id column; without one, the row's number, from 1."""
    without_text: int = 0
    without_label: int = 0
    layouts: list[Layout] = field(default_factory=list, compare=False)

    @property
    def notice(self) -> str | None:
        """A line for the user about the rows that were left out, if any were."""
        counts = {"text": self.without_text, "label": self.without_label}
        parts = [f"{count:,} without a {what}" for what, count in counts.items() if count]
        return f"Rows left out: {' and '.join(parts)}." if parts else None


def ids_of(table: pa.Table) -> pa.Array | None:
    """The id column as text, if there is one."""
    name = guess_column(table.column_names, ID)
    return None if name is None else as_text(table[name])


def read_labelled(sources: Source | Sequence[Source], options: ReadOptions = _DEFAULTS) -> Labelled:
    """Labels come from the label column or, if `options.qrel` is set, from there by id."""
    qrel = None if options.qrel is None else read_qrel(options.qrel)
    reader = Reader(sources, options)
    texts: list[str | None] = []
    labels: list[str | None] = []
    ids: list[str] = []
    columns: dict[str, str] = {}
    for batch in reader:
        table, found = batch.table, ids_of(batch.table)
        numbers = range(len(ids) + 1, len(ids) + len(table) + 1)
        keys = [str(key).strip() for key in (numbers if found is None else found.to_pylist())]
        if qrel is not None:
            if found is None:
                raise PolaridadError(f"{reader.name}: to use a qrel, it needs a column named id")
            labels += map(qrel.get, keys)
        else:
            if reader.name not in columns:
                with blaming(reader.name):
                    columns[reader.name] = find_label(table.column_names, options.label_column)
            # In JSON, a later batch may lack the key altogether.
            name = columns[reader.name]
            column = table[name] if name in table.column_names else pa.nulls(len(table))
            labels += [label and label.strip() for label in as_text(column).to_pylist()]
        texts += batch.texts.to_pylist()
        ids += keys
    kept = [
        (text, label, key)
        for text, label, key in zip(texts, labels, ids, strict=True)
        if text is not None and label
    ]
    if not kept:
        with blaming(reader.name):
            raise NoLabels("no row has both a text and a label")
    good_texts, good_labels, good_ids = map(list, zip(*kept, strict=True))
    missing = texts.count(None)
    unlabelled = len(texts) - len(kept) - missing
    return Labelled(
        good_texts, label_names(good_labels), good_ids, missing, unlabelled, reader.layouts
    )


def read_qrel(source: Source) -> dict[str, str]:
    """Each id's label, from a qrel or a run file: lines of an id, white space and a label."""
    name = name_of(source)
    lines = [line for batch in Reader(source, ReadOptions(format="txt")) for line in batch.texts]
    rows = []
    for number, cell in enumerate(lines, 1):
        if not (line := (cell.as_py() or "").strip()):
            continue
        key, *label = [part.strip('" ') for part in re.split(r"[\s,;]+", line, maxsplit=1)]
        if label and not (number == 1 and guess_column([key], ID)):
            rows.append((number, key, label[0]))
        elif not label and not cell.as_py().endswith("\t"):  # our run row for a missing text
            raise PolaridadError(f"{name}, line {number}: expected an id and a label")
    qrel: dict[str, str] = {}
    for (number, key, _), level in zip(rows, label_names([row[2] for row in rows]), strict=True):
        if qrel.setdefault(key, level) != level:
            raise PolaridadError(f"{name}, line {number}: id {key!r} has two labels; keep one")
    return qrel
