"""Options that several commands share, so that each is spelt and explained once."""

import inspect
import tomllib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from polaridad.errors import PolaridadError

Command = Callable[..., None]

Inputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--input",
        "-i",
        metavar="FILE",
        help="CSV, TSV, Excel, ods, JSON, Parquet, TASS XML, a WhatsApp chat or text. "
        "Repeat for several files; - is standard input.",
    ),
]
Texts = Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", help="Texts to read.")]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .tsv, .xlsx, .jsonl, .json, .parquet or TASS .run file. "
        "Without it, a terminal gets a table and a pipe gets JSON Lines.",
    ),
]
OutputFormat = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help="Output format, whatever the extension."),
]
Prefix = Annotated[
    str, typer.Option(metavar="TEXT", help="Put this before the names of the added columns.")
]
Verbatim = Annotated[
    bool, typer.Option("--verbatim", help="In CSV, put no ' before texts like =1+1.")
]
Rejects = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Set malformed rows aside here and go on.")
]
Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--target",
        "--targets",
        metavar="NAME[=OTHER,...]|FILE",
        help="Give the polarity towards this thing, by any of its names. Repeat for several, or "
        'name a .toml file of lines such as tarjeta = ["tarjetas", "visa"].',
    ),
]
Model = Annotated[
    str, typer.Option("--model", "-m", metavar="NAME|FILE", help="accurate, fast, or a model file.")
]
Levels = Annotated[
    int | None,
    typer.Option(
        "--levels",
        metavar="6|4|3",
        help="6: P+ P NEU N N+ NONE. 4: P NEU N NONE. 3: P NEU N. By default, the finest.",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option("--threads", min=1, metavar="N", help="Cores to use. By default, all."),
]


def read_targets(values: list[str] | None) -> dict[str, list[str]]:
    """Each target of `--target`, with its other names."""
    targets: dict[str, list[str]] = {}
    for value in values or []:
        name, _, others = value.partition("=")
        is_file = value.lower().endswith(".toml")
        found = _targets_in(Path(value)) if is_file else {name.strip(): others}
        for name, names in found.items():
            listed = names if isinstance(names, list) else str(names).split(",")
            targets.setdefault(name, []).extend(filter(str.strip, map(str, listed)))
    return targets


def _targets_in(path: Path) -> dict[str, Any]:
    example = 'each line should be like "El Corte Inglés" = ["ECI"], with quotes, saved as UTF-8'
    try:
        found = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise PolaridadError(f"{path}: {error}; {example}") from None
    found = found["targets"] if isinstance(found.get("targets"), dict) else found
    if not found or not all(isinstance(names, list | str) for names in found.values()):
        raise PolaridadError(f"{path}: {example}")
    return found


def _option(kind: Any, name: str, metavar: str | None, help: str) -> Any:
    panel = "Reading files"
    option = typer.Option(
        name, help=help, metavar=metavar, show_default=False, rich_help_panel=panel
    )
    # Taken as lists, so that a repeated option is not dropped in silence.
    return Annotated[(kind if kind is bool else list[kind]) | None, option]


# By the field of `ReadOptions` that each one sets.
_READING = {
    "text_column": _option(str, "--text-column", "NAME", "The column with the texts."),
    "label_column": _option(str, "--label-column", "NAME", "The column with the labels."),
    "qrel": _option(Path, "--qrel", "FILE", "Take the labels from this file, by id."),
    "format": _option(str, "--input-format", "NAME", "csv, tsv, json, xml, whatsapp or txt."),
    "encoding": _option(str, "--encoding", "NAME", "Such as cp1252 or mac-roman."),
    "delimiter": _option(str, "--delimiter", "SIGN", "What separates cells: , ; | or tab."),
    "sheet": _option(str, "--sheet", "NAME", "The sheet of a workbook."),
    "header": _option(bool, "--header/--no-header", None, "Whether a row names the columns."),
    "header_row": _option(int, "--header-row", "N", "The row that names the columns."),
    "quotes": _option(bool, "--quotes/--no-quotes", None, 'Whether " encloses cells or is text.'),
}


def reads_files(
    without: tuple[str, ...] = (), several_texts: bool = False
) -> Callable[[Command], Command]:
    """Give a command the options about files; it gets them together, as `reading`."""
    offered = {name: kind for name, kind in _READING.items() if name not in without}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            from polaridad.tables import ReadOptions

            settled = {name: given.pop(name) for name in offered}
            more = ()
            if several_texts and (columns := settled["text_column"]):
                settled["text_column"], more = columns[0], tuple(columns[1:])
            for name, values in settled.items():
                if isinstance(values, list) and len(set(values)) > 1:
                    raise PolaridadError(
                        f"give one {name.replace('_', ' ')} here, not {len(values)}"
                    )
                settled[name] = values[0] if isinstance(values, list) else values
            command(reading=ReadOptions(**settled, more_text_columns=more), **given)

        # Typer finds a command's options in its signature and annotations.
        parameters = dict(inspect.signature(command).parameters)
        del parameters["reading"]
        for name, kind in offered.items():
            keyword = inspect.Parameter.KEYWORD_ONLY
            parameters[name] = inspect.Parameter(name, keyword, default=None, annotation=kind)
        run.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
        run.__annotations__ = {name: own.annotation for name, own in parameters.items()}
        return run

    return decorate
