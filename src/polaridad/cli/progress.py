"""A progress bar for long work, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(title: str, shown: bool = True) -> Iterator[Callable[[int, float | None], None]]:
    """Yield `advance(rows, fraction)`: so many more rows are done, and that share of the whole."""
    if not (shown and sys.stderr.isatty()):
        yield lambda rows, fraction: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = (title, BarColumn(), TaskProgressColumn(), "{task.fields[rows]:,} rows")
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task, done = bar.add_task(title, total=None, rows=0), 0

        def advance(rows: int, fraction: float | None) -> None:
            nonlocal done
            done += rows
            bar.update(task, rows=done, completed=fraction, total=None if fraction is None else 1)

        yield advance
