"""`polaridad predict`: label texts, files or a pipe."""

import os
import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from polaridad.cli import options
from polaridad.cli.asking import Asker
from polaridad.cli.job import Job
from polaridad.cli.terminal import printable
from polaridad.errors import PolaridadError
from polaridad.labels import ADDED_COLUMNS
from polaridad.recipes import DEFAULT

if TYPE_CHECKING:
    from polaridad.tables import Batch, ReadOptions

_COLOURS = {"P+": "bright_blue", "P": "blue", "N": "red", "N+": "bright_red"}
_FORMATS = {"confidence": "10.0%", "score": "+.2f"}


@options.reads_files(without=("label_column", "qrel"), several_texts=True)
def predict(
    reading: "ReadOptions",
    texts: options.Texts = None,
    inputs: options.Inputs = None,
    output: options.Output = None,
    model: options.Model = DEFAULT,
    levels: options.Levels = None,
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help=f"More columns: {', '.join(ADDED_COLUMNS)}."),
    ] = None,
    targets: options.Targets = None,
    output_format: options.OutputFormat = None,
    prefix: options.Prefix = "",
    verbatim: options.Verbatim = False,
    rejects: options.Rejects = None,
    threads: options.Threads = None,
) -> None:
    """Give each text a polarity, a confidence, and a score from -1 to 1."""
    job = Job(
        texts or [], inputs or [], reading, model, output, output_format, verbatim, rejects, threads
    )

    from polaridad.models.columns import FILE_DECIMALS
    from polaridad.tables import with_answers

    ask = Asker(model, levels, threads, add or [], options.read_targets(targets))
    if "opinions" in ask.add:
        raise PolaridadError("opinions take a row each: run polaridad opinions, or --add aspects")

    def answer(texts: Any) -> dict[str, Any]:
        columns = ask(texts).columns(FILE_DECIMALS)
        if "language" not in ask.add:
            columns.pop("language", None)
        return columns

    show = partial(_show, labels=ask.labels, names=list(answer([])))
    job.run(partial(with_answers, answer=answer, prefix=prefix), show, ask.forecast)
    ask.tell_languages()


def _by_text_column(batches: Iterable["Batch"]) -> Iterator[list[list[Any]]]:
    """Each text column of each batch, followed by its results."""
    for batch in batches:
        each, results = list(batch.each_text.values()) or [batch.texts], [*batch.results.values()]
        share = len(results) // len(each)
        for at, texts in enumerate(each):
            yield [cells.to_pylist() for cells in [texts, *results[at * share : (at + 1) * share]]]


def _added(values: dict[str, Any]) -> str:
    """What `--add` and `--target` found, for a line under the text."""
    shown = []
    for name, value in values.items():
        cell = f"{value:.0%}" if isinstance(value, float) else value
        if cell is not None:
            title = printable(name.partition("_")[2] or name)
            shown.append(f"{title} {typer.style(cell, _COLOURS.get(cell))}")
    return ", ".join(shown)


def _show(batches: Iterable["Batch"], labels: tuple[str, ...], names: list[str]) -> None:
    """Columns have fixed widths, so that each row can be shown as soon as it is ready."""
    width = max(map(len, [names[0], *labels]))
    figures = [name for name in names if name in _FORMATS]
    titles = "  ".join([names[0].ljust(width), *figures])
    room = max(shutil.get_terminal_size().columns - len(titles) - 3, 20)
    coloured = None if "NO_COLOR" not in os.environ else False
    for index, columns in enumerate(_by_text_column(batches)):
        lines = [] if index else [typer.style(f"{titles}  text", bold=True)]
        for text, label, *rest in zip(*columns, strict=True):
            values, cells = dict(zip(names[1:], rest, strict=True)), [" " * len(titles)]
            if label is not None:
                cells = [typer.style(printable(label).ljust(width), _COLOURS.get(label))]
                cells += [format(values.pop(name), _FORMATS[name]) for name in figures]
            shown = text or ""
            shown = shown if len(shown) <= room else shown[: room - 1] + "…"
            lines.append("  ".join([*cells, printable(shown)]))
            if added := _added(values):
                lines.append(" " * len(titles) + "    " + added)
        if lines:
            typer.echo("\n".join(lines), color=coloured)
