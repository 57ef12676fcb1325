"""Reading texts or files, answering about each text, and writing the rows out."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from polaridad.cli.forecast import Forecast
from polaridad.cli.notices import tell, tell_layouts
from polaridad.cli.outputs import check_outputs
from polaridad.cli.progress import progress
from polaridad.errors import PolaridadError, listing

if TYPE_CHECKING:
    from polaridad.tables import Batch, ReadOptions

Batches = Iterable["Batch"]


@dataclass
class Job:
    """Made before the model is loaded, so that a mistake in the paths is told at once."""

    texts: list[str]
    inputs: list[Path]
    reading: "ReadOptions"
    model: str
    output: Path | None = None
    output_format: str | None = None
    verbatim: bool = False
    rejects: Path | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        self._sources = _sources(self.texts, self.inputs)
        self._last: Batch | None = None
        targets = [path for path in (self.output, self.rejects) if path and str(path) != "-"]
        check_outputs([*self._sources, self.model], targets)

    def run(
        self,
        answer: Callable[[Batches], Batches],
        show: Callable[[Batches], None],
        forecast: Forecast,
        reshape: Callable[["Batch"], "Batch"] = lambda batch: batch,
    ) -> None:
        """`answer` adds to the rows read. A terminal gets them from `show`, a file by `reshape`."""
        from polaridad.tables import Batch, Reader, write
        from polaridad.tables.rejects import Rejects
        from polaridad.tables.writing import output_format

        sources, target = self._sources, str(self.output or "-")
        format, written = output_format(target, self.output_format), None
        if sources == ["-"] and sys.stdin.isatty():
            tell("Type a text on each line; Ctrl-D ends (on Windows, Ctrl-Z).")
        with ExitStack() as stack:
            aside = Rejects(stack.enter_context(TemporaryFile("w+"))) if self.rejects else None
            reader = Reader(sources, self.reading, aside.add if aside else None)
            # A pipe's reader may be writing on the same screen.
            advance = stack.enter_context(progress("Labelling", bool(sources) and target != "-"))

            def read() -> Iterator[Batch]:
                for batch in reader if sources else [Batch.of_texts(self.texts)]:
                    if not forecast.settled:
                        columns = batch.each_text.values() or [batch.texts]
                        texts = [text for column in columns for text in column.to_pylist()]
                        forecast.expect(texts, reader.fraction)
                    yield batch
                    advance(len(batch.texts), reader.fraction)
                if aside and self.rejects:  # before the output appears, so that no row is lost
                    aside.save(self.rejects)

            batches = map(self._remembered, answer(read()))
            if target == "-" and sys.stdout.isatty() and self.output_format is None:
                show(batches)
            else:
                # A live pipe needs each answer at once.
                overlap = self.threads is None and all(map(os.path.isfile, sources))
                written = write(map(reshape, batches), target, format, self.verbatim, overlap)

        tell_layouts(reader.layouts)
        if written and self._last and self._last.renamed:
            tell(
                f"To keep the input's columns, ours are named {listing(list(self._last.results))}."
            )
        if written and written.guarded:
            tell(f"Cells given a leading ', so that no spreadsheet runs them: {written.guarded:,}.")
        from_workbook = any(layout.sheet for layout in reader.layouts)
        if written and format == "xlsx" and from_workbook and not written.own_workbook:
            tell(
                f"{target} has the values alone. Other sheets, titles, formulas and formats are "
                "kept only when columns are added to one .xlsx, or to one .xlsm written as .xlsm."
            )
        if aside and aside.count:
            tell(f"Malformed rows set aside in {self.rejects}: {aside.count:,}.")

    def _remembered(self, batch: "Batch") -> "Batch":
        self._last = batch
        return batch


def _sources(texts: list[str], inputs: list[Path]) -> list[str]:
    """The files to read; none if the texts were given as arguments."""
    if inputs:
        # The shell turns `-i *.csv` into one input and some arguments.
        if not all(map(os.path.exists, texts)):
            raise PolaridadError("give either texts or files with -i, not both")
        return [*map(str, inputs), *texts]
    for text in texts:
        if re.search(r"\.\w{2,7}$", text) and os.path.isfile(text):  # noqa: PTH113 (never raises)
            raise PolaridadError(f"{text!r} is a file; to label its rows, put -i before it")
    return [] if texts else ["-"]
