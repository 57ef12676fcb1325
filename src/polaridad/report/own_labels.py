"""The labels that a user gave on the page, as the two columns that carry them in a file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polaridad.labels import LEVELS, coarsen, label_key, parse_polarity
from polaridad.tables import Batch, as_text

MOST_LABELS = 12
_SUFFIXES = ("user_label", "user_pick")


class OwnLabel(NamedTuple):
    row: int
    """Its place among the file's texts. Batch by batch, each text column has its turn."""
    label: str
    pick: Literal["random", "chosen"]


def offered_labels(labels: Sequence[str]) -> tuple[str, ...]:
    """What a user chooses from, for a model with these labels; none if they are too many."""
    if set(labels) <= set(LEVELS[6]):
        return tuple(x for x in LEVELS[3] if x in {coarsen(label, 3) for label in labels})
    return tuple(labels) if len(labels) <= MOST_LABELS else ()


def _names(text_column: str) -> list[str]:
    """They name their text column, so that they are never taken for another's labels."""
    return [f"{' '.join(text_column.split())}_{suffix}" for suffix in _SUFFIXES]


def _latest(table: pa.Table, name: str) -> str | None:
    """Each download adds its own columns, named apart from the earlier ones."""
    found = [own for own in table.column_names if re.fullmatch(f"(new_)*{re.escape(name)}", own)]
    return max(found, key=len, default=None)


def read_own_labels(batch: Batch, start: int, offered: Sequence[str]) -> Iterator[OwnLabel]:
    """A sample of only some of the text columns says nothing of them all, so it is passed over."""
    table = batch.table
    pairs = [[_latest(table, name) for name in _names(column)] for column in batch.text_columns]
    if not all(map(all, pairs)):
        return
    known = {label_key(label): label for label in offered}
    for turn, pair in enumerate(pairs):
        labels, picks = (as_text(table[name]).fill_null("") for name in pair)
        for at in np.flatnonzero(np.asarray(pc.not_equal(labels, ""))).tolist():
            cell, pick = labels[at].as_py(), picks[at].as_py().strip().lower()
            label = known.get(coarsen(parse_polarity(cell) or label_key(cell), 3))
            if label and pick in ("random", "chosen"):
                yield OwnLabel(start + turn * len(table) + at, label, pick)


def own_columns(batch: Batch, start: int, labels: Iterable[OwnLabel]) -> dict[str, pa.Array]:
    """The columns to add to the batch whose first text has the place `start`."""
    table, text_columns = batch.load(), batch.text_columns
    cells = np.full((2, len(text_columns) * len(table)), None)
    for row, label, pick in labels:
        if 0 <= row - start < cells.shape[1]:
            cells[:, row - start] = label, pick
    columns = {}
    for column, pair in zip(text_columns, np.hsplit(cells, len(text_columns)), strict=True):
        for name, values in zip(_names(column), pair, strict=True):
            earlier = _latest(table, name)
            columns[f"new_{earlier}" if earlier else name] = pa.array(values, pa.string())
    return columns
