"""`polaridad reproduce`: the paper's experiments, with its figures beside ours."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from polaridad.cli import options
from polaridad.cli.labelled import Seed, read_rows, sources_of
from polaridad.cli.outputs import check_outputs
from polaridad.cli.progress import progress
from polaridad.errors import PolaridadError
from polaridad.runtime.atomic import replacing


def reproduce(
    inputs: options.Inputs,
    folder: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="For the tables and plots. A run that was stopped goes on from what is there.",
        ),
    ],
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The General 1k test set, to score at four levels."),
    ] = None,
    qrel: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The test set's labels, if they are apart.")
    ] = None,
    quick: Annotated[
        bool,
        typer.Option("--quick", help="One split instead of ten, and fewer topics in Figure 1."),
    ] = False,
    seed: Seed = None,
    threads: options.Threads = None,
) -> None:
    """Run the paper's experiments on the TASS General corpus."""
    if qrel and not test:
        raise PolaridadError("--qrel holds the labels of the test set: give that with --test")
    if folder.exists() and not folder.is_dir():
        raise PolaridadError(f"{folder} is a file; name a folder for the results")

    from polaridad.evaluation.paper import experiments, markdown
    from polaridad.evaluation.paper.results import collect
    from polaridad.evaluation.paper.runs import Study
    from polaridad.tables import ReadOptions

    study = Study(
        read_rows(inputs, ReadOptions()),
        read_rows([test], ReadOptions(qrel=qrel)) if test else None,
        experiments.QUICK if quick else experiments.FULL,
        seed or 0,
        folder / "runs",
    )
    page, figures = folder / "results.md", folder / "results.json"
    folder.mkdir(parents=True, exist_ok=True)
    check_outputs([*sources_of(inputs), test, qrel], [page, figures])
    if not (plots := bool(find_spec("matplotlib"))):
        print("For plots too, install the extra `plots` and run this again.", file=sys.stderr)

    pending, total = study.pending(), len(study.runs())
    print(f"Models to train: {len(pending)} of {total}.", file=sys.stderr)
    with progress("Training and scoring") as advance:
        study.complete(pending, threads, advance)

    results = collect(study)
    for path, text in {
        page: markdown.page(results, plots),
        figures: json.dumps(results, indent=1) + "\n",
    }.items():
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8")
    if plots:
        from polaridad.evaluation.paper.plots import draw

        draw(results, folder)
    print(f"{markdown.headline(results)}\nAll the results are in {page}.")
