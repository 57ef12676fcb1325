"""Telling, on standard error, what was chosen in the files and what became of them."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from polaridad.cli.terminal import printable
from polaridad.errors import listing

if TYPE_CHECKING:
    from polaridad.tables import Layout


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def tell_layouts(layouts: Iterable["Layout"]) -> None:
    for layout in layouts:
        # Lines typed or piped leave nothing to choose.
        if (layout.file, layout.format) != ("standard input", "txt") and layout.rows:
            tell(f"{layout.file}: {', '.join(_choices(layout))}.")
        if layout.cut_posts:
            tell(f"Long posts judged cut, for lack of note-tweet.js: {layout.cut_posts:,}.")


def _choices(layout: "Layout") -> Iterable[str]:
    if layout.format == "whatsapp":
        yield "WhatsApp chat"
    if layout.encoding and not layout.encoding.startswith("utf"):
        yield f"encoding {layout.encoding}"
    if layout.sheet is not None:
        others = listing([name for name in layout.sheets if name != layout.sheet])
        yield f"sheet {layout.sheet!r}" + (f" (not read: {others})" if others else "")
    if rows := layout.header_rows:
        yield f"header on rows {rows[0]} to {rows[-1]}" if rows[1:] else f"header on row {rows[0]}"
    elif layout.first_rows:
        yield "no header"
    names = [name if len(name) <= 60 else name[:59] + "…" for name in layout.text_columns]
    yield f"text {listing(names)}"
    yield "1 row" if layout.rows == 1 else f"{layout.rows:,} rows"
    if layout.stray_cells:
        yield f"cells beside the table not read: {layout.stray_cells:,}"
