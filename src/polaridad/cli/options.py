"""Options that several commands share, so that each is spelt and explained once.

A command takes the ones it needs (`encoding: Encoding = None`) and hands those about files to
`polaridad.tables.ReadOptions`, whose fields have the same names.
"""

from pathlib import Path
from typing import Annotated, Any

import typer


def _reading(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *names, help=help, metavar=metavar, show_default=False, rich_help_panel="Reading files"
    )


Inputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--input",
        "-i",
        metavar="FILE",
        help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet, TASS XML or text, gzipped or not. "
        "Repeat for several files; - is standard input.",
    ),
]
Model = Annotated[
    str, typer.Option("--model", "-m", metavar="NAME|FILE", help="fast, accurate, or a model file.")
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

TextColumn = Annotated[
    str | None, _reading("--text-column", metavar="NAME", help="The column with the texts.")
]
LabelColumn = Annotated[
    str | None, _reading("--label-column", metavar="NAME", help="The column with the labels.")
]
Qrel = Annotated[
    Path | None, _reading("--qrel", metavar="FILE", help="Take the labels from this file, by id.")
]
Encoding = Annotated[
    str | None, _reading("--encoding", metavar="NAME", help="Such as cp1252 or mac-roman.")
]
Delimiter = Annotated[
    str | None, _reading("--delimiter", metavar="SIGN", help="What separates cells: , ; | or tab.")
]
InputFormat = Annotated[
    str | None,
    _reading("--input-format", metavar="NAME", help="csv, tsv, xlsx, json, parquet, xml or txt."),
]
Sheet = Annotated[str | None, _reading("--sheet", metavar="NAME", help="The sheet of a workbook.")]
Header = Annotated[
    bool | None, _reading("--header/--no-header", help="Whether the first row names the columns.")
]
Quotes = Annotated[
    bool | None, _reading("--quotes/--no-quotes", help='Whether " encloses cells or is just text.')
]
