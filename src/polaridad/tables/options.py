"""What a user can settle about the files that we read."""

import os
from dataclasses import dataclass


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
    quotes: bool | None = None
