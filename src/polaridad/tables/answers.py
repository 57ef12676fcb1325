"""Adding answers about each text to the rows, without touching the rows' own columns."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import pyarrow as pa

from polaridad.errors import ColumnTaken
from polaridad.tables.arrays import any_match
from polaridad.tables.batch import Batch

Answer = Callable[[pa.Array], Mapping[str, pa.Array]]
"""Gives the columns to add for some texts."""


def with_answers(batches: Iterable[Batch], answer: Answer, prefix: str = "") -> Iterator[Batch]:
    """Our names get `new_` if the file has them, and the text column's if there are several."""
    renamed = ""
    for index, batch in enumerate(batches):
        added = {
            f"{prefix}{' '.join(column.split())}_{name}"
            if batch.each_text
            else prefix + name: cells
            for column, texts in (batch.each_text or {"": batch.texts}).items()
            for name, cells in answer(texts).items()
        }
        while taken := _taken([renamed + name for name in added], batch):
            if index:  # earlier rows have been written under that name
                raise ColumnTaken(taken[0])
            renamed += "new_"
        results = {renamed + name: cells for name, cells in added.items()}
        yield replace(batch, results=results, renamed=bool(renamed))


def _taken(names: list[str], batch: Batch) -> list[str]:
    """Excel's tables and SQL take `Score` and `score` for one name."""
    keys = "(?i)" + "|".join(re.escape(json.dumps(name)) for name in names)
    # JSON is parsed in full only if such a key is anywhere in it.
    if batch.json_lines and "".join(names).isascii() and not any_match(batch.json_lines, keys):
        return []
    own = {name.casefold() for name in batch.load().column_names}
    return [name for name in names if name.casefold() in own]
