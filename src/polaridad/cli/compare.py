"""`polaridad compare`: is one system significantly better than another on the same rows?"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polaridad.cli import options
from polaridad.cli.figures import show_contrast
from polaridad.cli.labelled import Folds, Json, Seed
from polaridad.errors import PolaridadError

if TYPE_CHECKING:
    from polaridad.tables import ReadOptions


@options.reads_files()
def compare(
    reading: "ReadOptions",
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[A B]", help="Two models; with --cv, two recipes."),
    ] = None,
    inputs: options.Inputs = None,
    levels: options.Levels = None,
    as_json: Json = False,
    folds: Folds = None,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", "-m", metavar="NAME|FILE", help="A model, as one of the two."),
    ] = None,
    recipes: Annotated[
        list[str] | None,
        typer.Option("--recipe", metavar="NAME|FILE", help="A recipe, with --cv, as one of them."),
    ] = None,
    predictions: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A TASS run file, as one of them.")
    ] = None,
    seed: Seed = None,
    threads: options.Threads = None,
) -> None:
    """Tell whether one model is significantly better than another on the same rows."""
    models, recipes, runs = models or [], recipes or [], predictions or []
    (recipes if folds and not recipes else models)[:0] = names or []
    if (count := len(models) + len(recipes) + len(runs)) != 2:
        raise PolaridadError(
            f"name two things to compare, not {count}: polaridad compare fast my.model -i FILE"
        )

    from polaridad.cli.systems import Systems
    from polaridad.evaluation.summary import contrast

    systems = Systems(models, recipes, runs, folds)
    rows = systems.read(inputs, reading)
    first, second = systems.judge(rows, levels, seed, threads)
    figures = {"first": systems.names[0], "second": systems.names[1]}
    figures |= contrast(first, second, seed or 0)
    print(json.dumps(figures) if as_json else show_contrast(figures))
