"""`polaridad predict`: label texts, files or a pipe."""

import os
import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from polaridad.cli import options
from polaridad.cli.job import Job
from polaridad.cli.terminal import printable

if TYPE_CHECKING:
    from polaridad.tables import Batch, ReadOptions

_COLOURS = {"P+": "bright_blue", "P": "blue", "N": "red", "N+": "bright_red"}


@options.reads_files(without=("label_column", "qrel"), several_texts=True)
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
        bool, typer.Option("--verbatim", help="In CSV, put no ' before texts like =1+1.")
    ] = False,
    rejects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Set malformed rows aside here and go on.")
    ] = None,
    threads: options.Threads = None,
) -> None:
    """Give each text a polarity, a confidence, and a score from -1 to 1."""
    job = Job(
        texts or [], inputs or [], reading, model, output, output_format, verbatim, rejects, threads
    )

    from polaridad.models.model import load
    from polaridad.tables import with_answers
    from polaridad.tables.results import FILE_DECIMALS, result_columns

    classifier = load(model)
    labels = classifier.labels_at(levels)

    def answer(texts: Any) -> dict[str, Any]:
        return result_columns(classifier.assess(texts, levels, threads), decimals=FILE_DECIMALS)

    job.run(partial(with_answers, answer=answer, prefix=prefix), partial(_show, labels=labels))


def _by_text_column(batches: Iterable["Batch"]) -> Iterator[list[list[Any]]]:
    """Each text column of each batch, followed by its results."""
    for batch in batches:
        each, results = list(batch.each_text.values()) or [batch.texts], [*batch.results.values()]
        share = len(results) // len(each)
        for at, texts in enumerate(each):
            yield [cells.to_pylist() for cells in [texts, *results[at * share : (at + 1) * share]]]


def _show(batches: Iterable["Batch"], labels: tuple[str, ...]) -> None:
    """Columns have fixed widths, so that each row can be shown as soon as it is ready."""
    width = max(map(len, ["polarity", *labels]))
    coloured = None if "NO_COLOR" not in os.environ else False
    for index, (texts, polarities, *figures) in enumerate(_by_text_column(batches)):
        titles = "  ".join(["polarity".ljust(width), *["confidence", "score"][: len(figures)]])
        room = max(shutil.get_terminal_size().columns - len(titles) - 3, 20)
        lines = [] if index else [typer.style(f"{titles}  text", bold=True)]
        for text, label, *values in zip(texts, polarities, *figures, strict=True):
            cells = [" " * len(titles)]
            if label is not None:
                name = typer.style(printable(label).ljust(width), _COLOURS.get(label))
                cells = [name, *map(format, values, ["10.0%", "+.2f"])]
            shown = text or ""
            shown = shown if len(shown) <= room else shown[: room - 1] + "…"
            lines.append("  ".join([*cells, printable(shown)]))
        if lines:
            typer.echo("\n".join(lines), color=coloured)
