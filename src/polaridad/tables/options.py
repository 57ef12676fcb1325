"""What a user can settle about a file, and what the reader made of it."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is worked out from the file."""

    text_column: str | None = None
    label_column: str | None = None
    qrel: str | os.PathLike[str] | None = None
    encoding: str | None = None
    delimiter: str | None = None
    format: str | None = None
    sheet: str | None = None
    header: bool | None = None
    header_row: int | None = None
    quotes: bool | None = None
    more_text_columns: tuple[str, ...] = ()


@dataclass
class Layout:
    """Filled in as the file is read. Rows are numbered as a spreadsheet shows them."""

    file: str
    format: str = ""
    encoding: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    """The visible ones, of which only `sheet` is read."""
    header_rows: list[int] = field(default_factory=list)
    """The row that names the columns, then any that a survey tool put under it."""
    first_rows: dict[int, list[str]] = field(default_factory=dict)
    """The top of a sheet or a CSV by row number, with its titles and header."""
    text_columns: list[str] = field(default_factory=list)
    rows: int = 0
    stray_cells: int = 0
    """Cells of the sheet that lie beside the table, apart from it."""
    cut_posts: int = 0
    """Long posts of an X archive whose full text was not found."""
