"""`polaridad predict`: label texts, files or a pipe."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from polaridad.cli import options
from polaridad.cli.progress import progress
from polaridad.cli.targets import check_targets
from polaridad.cli.terminal import printable
from polaridad.errors import PolaridadError

if TYPE_CHECKING:
    from polaridad.tables import Batch, ReadOptions

_COLOURS = {"P+": "bright_blue", "P": "blue", "N": "red", "N+": "bright_red"}


@options.reads_files(without=("label_column", "qrel"))
def predict(
    reading: "ReadOptions",
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]...", help="Texts to label.")
    ] = None,
    inputs: options.Inputs = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .tsv, .xlsx, .jsonl, .json, .parquet or TASS .run file. "
            "Without it, a terminal gets a table and a pipe gets JSON Lines.",
        ),
    ] = None,
    model: options.Model = "fast",
    levels: options.Levels = None,
    output_format: Annotated[
        str | None,
        typer.Option("--format", metavar="NAME", help="Output format, whatever the extension."),
    ] = None,
    prefix: Annotated[
        str, typer.Option(metavar="TEXT", help="Put this before the names of the added columns.")
    ] = "",
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="In CSV, put no ' before texts like =1+1 or @ana.")
    ] = False,
    rejects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Set malformed rows aside here and go on.")
    ] = None,
    threads: options.Threads = None,
) -> None:
    """Give each text a polarity, a confidence, and a score from -1 to 1."""
    sources = _sources(texts or [], inputs or [])
    check_targets(sources, [path for path in (output, rejects) if path and str(path) != "-"])

    from polaridad import tables
    from polaridad.models.model import load
    from polaridad.tables.rejects import Rejects

    classifier = load(model)
    labels = classifier.labels_at(levels)
    target = str(output or "-")
    on_screen = target == "-" and sys.stdout.isatty()
    if sources == ["-"] and sys.stdin.isatty():
        print("Type a text on each line; Ctrl-D ends (on Windows, Ctrl-Z).", file=sys.stderr)

    with ExitStack() as stack:
        aside = Rejects(stack.enter_context(TemporaryFile("w+"))) if rejects else None
        reader = tables.Reader(sources, reading, aside.add if aside else None)
        # A pipe's reader may be writing on the same screen.
        advance = stack.enter_context(progress("Labelling", bool(sources) and target != "-"))

        def labelled() -> Iterator["Batch"]:
            for batch in reader if sources else [tables.Batch.of_texts(texts or [])]:
                results = classifier.assess(batch.texts, levels, threads)
                yield tables.with_results(batch, results, prefix)
                advance(len(batch.texts), reader.fraction)
            if aside and rejects:  # before the output appears, so that no row is ever lost
                aside.save(rejects)

        if on_screen and output_format is None:
            _show(labelled(), labels)
        else:
            # A live pipe needs each answer at once.
            overlap = threads is None and all(map(os.path.isfile, sources))
            tables.write(labelled(), target, output_format, verbatim, overlap)
    if aside and aside.count:
        print(f"Malformed rows set aside in {rejects}: {aside.count:,}.", file=sys.stderr)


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


def _show(batches: Iterable["Batch"], labels: tuple[str, ...]) -> None:
    """Columns have fixed widths, so that each row can be shown as soon as it is ready."""
    width = max(map(len, ["polarity", *labels]))
    coloured = None if "NO_COLOR" not in os.environ else False
    for index, batch in enumerate(batches):
        polarities, *figures = (column.to_pylist() for column in batch.results.values())
        titles = "  ".join(["polarity".ljust(width), *["confidence", "score"][: len(figures)]])
        room = max(shutil.get_terminal_size().columns - len(titles) - 3, 20)
        lines = [] if index else [typer.style(f"{titles}  text", bold=True)]
        for text, label, *values in zip(batch.texts.to_pylist(), polarities, *figures, strict=True):
            cells = [" " * len(titles)]
            if label is not None:
                name = typer.style(printable(label).ljust(width), _COLOURS.get(label))
                cells = [name, *map(format, values, ["10.0%", "+.2f"])]
            shown = text or ""
            shown = shown if len(shown) <= room else shown[: room - 1] + "…"
            lines.append("  ".join([*cells, printable(shown)]))
        if lines:
            typer.echo("\n".join(lines), color=coloured)
