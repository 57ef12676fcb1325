"""`polaridad report`: a page or a workbook about a file of texts."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from polaridad.cli import options
from polaridad.cli.advice import worded
from polaridad.cli.forecast import Forecast
from polaridad.cli.labelled import sources_of
from polaridad.cli.notices import tell, tell_layouts
from polaridad.cli.outputs import check_outputs
from polaridad.cli.progress import progress
from polaridad.errors import PolaridadError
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
        Path, typer.Option("--output", "-o", metavar="FILE", help="An .html page or an .xlsx.")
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
        list[str] | None,
        typer.Option(metavar="NAME", help="Rank the groups of this column. Repeat for several."),
    ] = None,
    targets: options.Targets = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="By default, the file's name.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Read only so many texts, at random.")
    ] = None,
    language: Language = None,
    model: options.Model = DEFAULT,
    levels: options.Levels = None,
    threads: options.Threads = None,
) -> None:
    """Write a page or a workbook: what texts are about, who does worst, and how that changes."""
    if not inputs and sys.stdin.isatty():
        raise PolaridadError("give a file of texts with -i")
    sources = sources_of(inputs)
    check_outputs([*sources, model], [output])
    if (kind := output.suffix.lower()) not in (".html", ".htm", ".xlsx"):
        raise PolaridadError(f"end the report's name in .html or .xlsx, not {output.name}")

    from polaridad.models.model import load
    from polaridad.report.columns import Choices
    from polaridad.report.figures import compute_figures
    from polaridad.report.page import render_page
    from polaridad.report.rows import assess_rows
    from polaridad.report.workbook import render_workbook
    from polaridad.tables import Reader

    reader = Reader(sources, reading)
    named = options.read_targets(targets) or {}
    choices = Choices(
        date_column, by or [], reading.label_column, date_order, levels, named, sample
    )
    loaded = load(model)
    forecast = Forecast(loaded, threads, has_alternative=not named)

    def expect(texts: Any, share: float) -> None:
        if not forecast.settled:
            forecast.expect(texts.to_pylist(), share)

    with progress("Labelling") as advance:
        rows = assess_rows(loaded, reader, choices, threads, advance, expect)
        figures = compute_figures(rows, reader.layouts)
    with replacing(output) as scratch:
        if kind == ".xlsx":
            scratch.write_bytes(render_workbook(figures, language, title))
        else:
            scratch.write_bytes(render_page(figures, model, language, title))
    tell_layouts(reader.layouts)
    omissions = figures.omissions
    for column, error in omissions.doubts.items():
        tell(f"The column {column!r} was not used: {worded(error)}.")
    if omissions.read < omissions.with_text:
        tell(f"Read a random sample: {omissions.read:,} of {omissions.with_text:,} texts.")
    if omissions.left_out:
        tell(f"Left out: non-answers {omissions.non_answers:,}, not Spanish {omissions.foreign:,}.")
    tell(f"Wrote {output}. Texts: {figures.overall.total:,}.")
