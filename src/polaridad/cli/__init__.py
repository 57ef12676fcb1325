"""The `polaridad` command. Commands import heavy libraries only when they run."""

import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from polaridad import __version__
from polaridad.cli.advice import worded
from polaridad.cli.compare import compare
from polaridad.cli.evaluate import evaluate
from polaridad.cli.explain import explain
from polaridad.cli.normalize import normalize
from polaridad.cli.opinions import opinions
from polaridad.cli.predict import predict
from polaridad.cli.report import report
from polaridad.cli.reproduce import reproduce
from polaridad.cli.serve import serve
from polaridad.cli.train import train
from polaridad.errors import PolaridadError


class _Commands(TyperGroup):
    def invoke(self, context: Any) -> Any:
        try:
            return super().invoke(context)
        except PolaridadError as error:
            raise PolaridadError(worded(error, context.invoked_subcommand)) from error


app = typer.Typer(
    cls=_Commands,
    help="How positive or negative Spanish texts are.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(predict)
app.command()(opinions)
app.command()(explain)
app.command()(normalize)
app.command()(report)
app.command()(serve)
app.command()(train)
app.command()(evaluate)
app.command()(compare)
app.command()(reproduce)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"polaridad {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command; what the user can mend is told in one line."""
    for stream in (sys.stdout, sys.stderr):
        # Windows gives redirected output a code page that lacks most of what users write.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    notices = logging.StreamHandler()
    notices.setFormatter(logging.Formatter("polaridad: %(message)s"))
    logging.getLogger("polaridad").addHandler(notices)
    logging.getLogger("polaridad").setLevel(logging.INFO)
    # Imports and compilation make many objects and little garbage.
    gc.set_threshold(100_000)
    # Unwinding, as Ctrl-C does, removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app()
    except PolaridadError as error:
        sys.exit(f"polaridad: {error}")
    except OSError as error:
        # If standard output is what failed, Python's last flush would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"polaridad: {place}{error.strerror or error}")
