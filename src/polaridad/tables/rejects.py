"""Malformed rows, set aside so that a long job can go on."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from polaridad.errors import BrokenRow
from polaridad.tables.batch import Batch, columns_of
from polaridad.tables.streams import BLOCK_BYTES, extension_of
from polaridad.tables.writing import write

_COLUMNS = ("file", "line", "problem", "row")


class Rejects:
    """Gathers rows in a scratch file, since there may be any number of them."""

    def __init__(self, scratch: IO[str]) -> None:
        self._scratch, self.count = scratch, 0

    def add(self, row: BrokenRow) -> None:
        cells = (row.file, row.number, row.problem, row.content)
        print(json.dumps(dict(zip(_COLUMNS, cells, strict=True))), file=self._scratch)
        self.count += 1

    def save(self, path: Path) -> None:
        """As CSV or TSV if the extension says so, else as JSON Lines."""
        extension = extension_of(path.name)
        write(self._batches(), path, extension if extension in ("csv", "tsv") else "jsonl")

    def _batches(self) -> Iterator[Batch]:
        self._scratch.seek(0)
        yield Batch.of({name: [] for name in _COLUMNS})
        while lines := self._scratch.readlines(BLOCK_BYTES):
            yield Batch.of(columns_of([json.loads(line) for line in lines]))
