"""`polaridad evaluate`: how well a model, a recipe or a run file matches true labels."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polaridad.cli import options
from polaridad.cli.figures import show_summary
from polaridad.cli.labelled import Folds, Json, Seed, sources_of
from polaridad.cli.outputs import check_outputs
from polaridad.cli.terminal import printable
from polaridad.errors import PolaridadError
from polaridad.recipes import DEFAULT

if TYPE_CHECKING:
    from polaridad.evaluation.outcomes import Outcomes
    from polaridad.tables import Batch, Labelled, ReadOptions


@options.reads_files()
def evaluate(
    reading: "ReadOptions",
    inputs: options.Inputs = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", "-m", metavar="NAME|FILE", help="fast (the default), accurate, or a file."
        ),
    ] = None,
    levels: options.Levels = None,
    as_json: Json = False,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the mistakes here, the most confident first."),
    ] = None,
    folds: Folds = None,
    recipe: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="For --cv: fast (the default), paper, or TOML."),
    ] = None,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Judge this TASS run file: lines of an id and a label."),
    ] = None,
    seed: Seed = None,
    threads: options.Threads = None,
) -> None:
    """Score a model on labelled texts, at the finest levels that the two share."""
    if sum(map(bool, [model, folds or recipe, predictions])) > 1:
        raise PolaridadError("judge one thing: a --model, a --recipe with --cv, or --predictions")
    if errors and str(errors) == "-":
        raise PolaridadError("standard output is for the figures: name a file for --errors")
    check_outputs([*sources_of(inputs), reading.qrel, model, recipe, predictions], [errors])

    from polaridad.cli.systems import Systems
    from polaridad.evaluation.summary import summarize
    from polaridad.tables.writing import output_format, write

    if errors and output_format(errors) == "run":
        raise PolaridadError("a run file cannot hold the mistakes: name a .csv for --errors")
    systems = Systems(
        [] if folds or recipe or predictions else [model or DEFAULT],
        [recipe or DEFAULT] if folds or recipe else [],
        [predictions] if predictions else [],
        folds,
    )
    rows = systems.read(inputs, reading)
    (outcomes,) = systems.judge(rows, levels, seed, threads)
    if errors:
        write([_mistakes(rows, outcomes)], errors)
    summary = summarize(outcomes, seed or 0)
    if extra := [label for label, own in summary["per_class"].items() if not own["support"]]:
        names = printable(", ".join(extra))
        print(f"No row is labelled {names}; such answers count as mistakes.", file=sys.stderr)
    print(json.dumps(summary) if as_json else show_summary(systems.names[0], summary))


def _mistakes(rows: "Labelled", outcomes: "Outcomes") -> "Batch":
    from polaridad.tables import Batch

    wrong, confidence = (~outcomes.right).nonzero()[0], outcomes.confidence
    if confidence is not None:
        wrong = wrong[(-confidence[wrong]).argsort(kind="stable")]
    columns = {
        "id": [rows.ids[row] for row in wrong],
        "text": [rows.texts[row] for row in wrong],
        "label": [outcomes.labels[code] for code in outcomes.gold[wrong]],
        "predicted": [outcomes.labels[code] for code in outcomes.predicted[wrong]],
    }
    if confidence is not None:
        columns["confidence"] = confidence[wrong].round(4).tolist()
    return Batch.of(columns)
