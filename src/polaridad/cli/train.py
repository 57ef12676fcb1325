"""`polaridad train`: a model from labelled texts."""

import json
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from polaridad.cli import options
from polaridad.cli.figures import between
from polaridad.cli.forecast import Forecast
from polaridad.cli.labelled import Seed, read_rows, sources_of
from polaridad.cli.outputs import check_outputs
from polaridad.cli.progress import progress
from polaridad.cli.terminal import printable
from polaridad.errors import PolaridadError
from polaridad.recipes import DEFAULT

if TYPE_CHECKING:
    from polaridad.evaluation.tuning import Tuning
    from polaridad.tables import ReadOptions

_MINUTES = 5.0
_MOST_LABELS_SHOWN = 20


@options.reads_files()
def train(
    reading: "ReadOptions",
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The model file to write.")
    ],
    inputs: options.Inputs = None,
    recipe: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="accurate, fast, paper, or a TOML file.")
    ] = DEFAULT,
    levels: Annotated[
        int | None, typer.Option(metavar="6|4|3", help="Merge polarities to these levels first.")
    ] = None,
    tune: Annotated[
        bool, typer.Option("--tune", help="Search the recipe's settings by cross-validation.")
    ] = False,
    minutes: Annotated[
        float | None,
        typer.Option(metavar="N", help=f"The longest that --tune searches (default {_MINUTES:g})."),
    ] = None,
    save_recipe: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the recipe that was used, as TOML.")
    ] = None,
    seed: Seed = None,
    threads: options.Threads = None,
) -> None:
    """Train a model on your own labelled texts, with any set of labels."""
    if minutes is not None and not tune:
        raise PolaridadError("--minutes limits the search of --tune: add --tune")
    for target in filter(None, [output, save_recipe]):
        if str(target) == "-" or (target.exists() and not (target.is_file() or target.is_dir())):
            raise PolaridadError(f"{target} is not a file: name one to write")
    check_outputs([*sources_of(inputs), reading.qrel, recipe], [output, save_recipe])

    from polaridad.evaluation.outcomes import at_levels, shared_levels
    from polaridad.learning import training
    from polaridad.models.model import BUNDLED, load
    from polaridad.recipes import get_recipe

    if str(output) in BUNDLED:
        raise PolaridadError(f"--model {output} means a bundled model: call yours {output}.model")
    settings = get_recipe(recipe) if seed is None else get_recipe(recipe).replace(seed=seed)
    rows = read_rows(inputs, reading)
    labels = at_levels(rows.labels, shared_levels(rows.labels, wanted=levels))
    counts = Counter(labels)
    _check_labels(counts)
    if settings.start_from:
        Forecast(load(settings.start_from), threads).expect(rows.texts, option="--recipe")
    if tune:
        from polaridad.evaluation import tuning

        limit = _MINUTES if minutes is None else minutes
        with progress("Tuning") as advance:
            search = tuning.tune(rows.texts, labels, settings, limit, threads, advance)
        settings = search.recipe
        print(_account(search), flush=True)
    with progress("Training") as advance, _ended_by_ctrl_c():
        advance(len(labels), None)
        model = training.train(rows.texts, labels, settings, threads)
    model.save(output)
    if save_recipe:
        settings.save(save_recipe)
    shares = [f"{printable(label)}: {counts[label]:,}" for label in model.labels]
    if len(shares) > _MOST_LABELS_SHOWN:
        shares = [*shares[:_MOST_LABELS_SHOWN], "..."]
    print(f"Trained on {len(labels):,} texts ({', '.join(shares)}) and saved to {output}.")


def _check_labels(counts: Counter[str]) -> None:
    from polaridad.evaluation.outcomes import some_of
    from polaridad.labels import parse_polarity

    if len(counts) == counts.total() > _MOST_LABELS_SHOWN:
        raise PolaridadError(
            f"no two rows have the same label ({some_of(counts)}): check --label-column"
        )
    odd = [label for label in counts if not parse_polarity(label)]
    if 0 < len(odd) < len(counts):
        print(
            f"Not a polarity: {some_of(odd)}. So each label is taken as it is written, "
            "and the model gives no score.",
            file=sys.stderr,
        )


@contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """Let Ctrl-C end the process: Python would first wait for liblinear or BLAS to return."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    if sys.stderr.isatty():
        from rich.console import Console

        Console(stderr=True).show_cursor()  # the progress bar hid it, and may never get to show it
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _setting(name: str, value: Any) -> str:
    from polaridad.recipes import Block

    if name != "blocks":
        return f"  {name} = {json.dumps(value)}"
    usual = vars(Block()) | {"representation": None}
    blocks = [
        ", ".join(f"{key} = {json.dumps(own)}" for key, own in block.items() if own != usual[key])
        for block in value
    ]
    return "\n".join(["  blocks = [", *(f"    {{ {block} }}," for block in blocks), "  ]"])


def _account(search: "Tuning") -> str:
    from polaridad.evaluation.significance import intervals, paired_test

    changes = [_setting(*change) for change in search.changes().items()]
    gain = paired_test(search.after, search.before)["macro_f1"]
    tried = (
        f"Recipes tried: {search.tried}{'' if search.finished else ', until --minutes ran out'}."
    )
    score = (
        f"On {search.after.gold.size:,} rows that the search never saw, macro-F1 is "
        f"{gain.first:.3f} (95% interval {between(intervals(search.after)['macro_f1'])})"
    )
    if not changes:
        return f"{tried} Chose the recipe as it was: no change was clearly better.\n{score}."
    against = f"{gain.difference:+.3f} ({between(gain.interval, '+')}) against the untuned recipe"
    return "\n".join([f"{tried} Chose:", *changes, f"{score},\n{against}."])
