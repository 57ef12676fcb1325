"""`polaridad report`: one page about a file of texts."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from polaridad.cli import options
from polaridad.cli.advice import worded
from polaridad.cli.labelled import sources_of
from polaridad.cli.notices import tell_layouts
from polaridad.cli.outputs import check_outputs
from polaridad.cli.progress import progress
from polaridad.cli.terminal import printable
from polaridad.errors import PolaridadError, needing
from polaridad.recipes import DEFAULT
from polaridad.runtime.atomic import replacing

if TYPE_CHECKING:
    from polaridad.tables import ReadOptions

Language = Annotated[
    Literal["es", "en"] | None,
    typer.Option("--lang", help="Spanish or English. By default, the browser's language."),
]


@options.reads_files(without=("qrel",))
def report(
    reading: "ReadOptions",
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The page: an .html file.")
    ],
    inputs: options.Inputs = None,
    date_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column with the dates, for the trend.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        typer.Option(help="Whether 03/04/2025 starts with the day or the month, if unclear."),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Break down by this column, such as brand.")
    ] = None,
    language: Language = None,
    model: options.Model = DEFAULT,
    levels: options.Levels = None,
    threads: options.Threads = None,
) -> None:
    """Write a page with shares, trend, groups, telling words and examples. It opens offline."""
    if not inputs and sys.stdin.isatty():
        raise PolaridadError("give a file of texts with -i")
    sources = sources_of(inputs)
    check_outputs([*sources, model], [output])
    if output.suffix.lower() not in (".html", ".htm"):
        raise PolaridadError(f"the report is a web page; end its name in .html, not {output.name}")

    with needing("plots"):
        from polaridad.report.page import render_page
    from polaridad.models.model import load
    from polaridad.report.figures import compute_figures
    from polaridad.report.rows import Choices, assess_rows
    from polaridad.tables import Reader

    reader = Reader(sources, reading)
    choices = Choices(date_column, by, reading.label_column, date_order, levels)
    with progress("Labelling") as advance:
        found = assess_rows(
            load(model), reader, choices, threads, lambda rows: advance(rows, reader.fraction)
        )
        page = render_page(
            compute_figures(found), sources if inputs else [reader.name], model, language
        )
    with replacing(output) as scratch:
        scratch.write_bytes(page)
    tell_layouts(reader.layouts)
    for column, error in found.doubts.items():
        print(printable(f"The column {column!r} was not used: {worded(error)}."), file=sys.stderr)
    print(f"Wrote {printable(str(output))}. Texts: {found.codes.size:,}.", file=sys.stderr)
