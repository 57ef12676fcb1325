"""`polaridad opinions`: what each text praises and criticises."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from polaridad.cli import options
from polaridad.cli.asking import Asker
from polaridad.cli.job import Job
from polaridad.cli.terminal import printable
from polaridad.recipes import DEFAULT

if TYPE_CHECKING:
    from polaridad.tables import Batch, ReadOptions

_STYLES = {"P": "bold blue", "NEU": "bold", "N": "bold red"}


@options.reads_files(without=("label_column", "qrel"))
def opinions(
    reading: "ReadOptions",
    texts: options.Texts = None,
    inputs: options.Inputs = None,
    output: options.Output = None,
    model: options.Model = DEFAULT,
    output_format: options.OutputFormat = None,
    prefix: options.Prefix = "",
    verbatim: options.Verbatim = False,
    rejects: options.Rejects = None,
    threads: options.Threads = None,
) -> None:
    """Find what each text praises and criticises: a row for each opinion, with its aspect."""
    job = Job(
        texts or [], inputs or [], reading, model, output, output_format, verbatim, rejects, threads
    )

    from polaridad.models.columns import FILE_DECIMALS, opinion_columns
    from polaridad.tables import with_answers

    ask = Asker(model, None, threads, ["opinions"])
    answers = partial(
        with_answers,
        answer=lambda texts: opinion_columns(ask(texts).opinions, FILE_DECIMALS),
        prefix=prefix,
    )
    job.run(answers, _show, ask.forecast, reshape=_a_row_for_each)
    ask.tell_languages()


def _a_row_for_each(batch: "Batch") -> "Batch":
    rows = next(iter(batch.results.values())).value_parent_indices()
    return replace(
        batch,
        load=lambda: batch.load().take(rows),
        texts=batch.texts.take(rows),
        results={name: lists.flatten() for name, lists in batch.results.items()},
        json_lines=batch.json_lines and batch.json_lines.take(rows),
        place=None,
    )


def _show(batches: Iterable["Batch"]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    for batch in batches:
        columns = [cells.to_pylist() for cells in [batch.texts, *batch.results.values()]]
        for text, _, starts, ends, aspects, polarities, *_ in zip(*columns, strict=True):
            line, at = Text(), 0
            for start, end, aspect, polarity in zip(starts, ends, aspects, polarities, strict=True):
                line.append(printable(text[at:start]))
                line.append(printable(text[start:end]), f"underline {_STYLES[polarity]}")
                line.append(f" [{aspect} {polarity}]", f"{_STYLES[polarity]} not bold")
                at = end
            console.print(line.append(printable((text or "")[at:])))
