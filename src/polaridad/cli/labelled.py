"""What the commands that read labelled rows share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polaridad.cli.notices import tell_layouts
from polaridad.errors import PolaridadError

if TYPE_CHECKING:
    from polaridad.tables import Labelled, ReadOptions

Seed = Annotated[
    int | None,
    typer.Option("--seed", min=0, metavar="N", help="For all that is random."),
]
Folds = Annotated[
    int | None,
    typer.Option("--cv", min=2, metavar="K", help="Judge a recipe by K-fold cross-validation."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")]


def sources_of(inputs: list[Path] | None) -> list[str]:
    """The files to read; without any, standard input."""
    return [str(path) for path in inputs or []] or ["-"]


def read_rows(inputs: list[Path] | None, reading: "ReadOptions") -> "Labelled":
    from polaridad.tables import read_labelled

    if not inputs and sys.stdin.isatty():
        raise PolaridadError("give a file of labelled texts with -i")
    rows = read_labelled(sources_of(inputs), reading)
    tell_layouts(rows.layouts)
    if rows.notice:
        print(rows.notice, file=sys.stderr)
    return rows
