"""Finding the header among a sheet's or a CSV's first rows, or naming columns without one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from polaridad.errors import AmbiguousHeader, PolaridadError
from polaridad.labels import parse_polarity
from polaridad.tables.columns import TEXT, begins_like_a_text_name, candidates
from polaridad.tables.options import ReadOptions

SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384
_TITLE_ROWS = 30

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Unique, and never blank."""
    titles: dict[str, str]
    """What the file has in place of the names that we changed."""
    first_row: int
    """Index of the first row of data."""


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_value(cell: str) -> bool:
    """Numbers and dates belong to the data."""
    return bool(re.fullmatch(r"[-+]?\d[\d.,:/TZ +-]*", cell.strip()))


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", cell.strip()))


def _holds_data(rows: Sequence[Row], index: int) -> bool:
    """Whether a row has a value or a label. `2024` or `N` above other things is a name."""
    for at, cell in enumerate(rows[index]):
        if like := _is_year if _is_year(cell) else parse_polarity if parse_polarity(cell) else None:
            below = [row[at] for row in rows[index + 1 :] if row[at:] and row[at].strip()]
            if 2 * sum(bool(like(other)) for other in below) >= len(below):
                return True
        elif _is_value(cell):
            return True
    return False


def _possible_headers(rows: Sequence[Row]) -> list[int]:
    """The rows with nothing above but titles: narrower rows, or notes that a blank row ends."""
    found: list[int] = []
    widest = 0
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        if is_blank(row):
            widest = 0 if widest <= 2 else widest
        elif _filled(row) > widest:
            has_values = any(map(_is_value, row)) and _holds_data(rows, index)
            if not found or not has_values or _filled(row) > 3:
                found.append(index)
            is_note = _filled(row) == 2 and row[0].rstrip().endswith(":")
            if not row[0].startswith("# "):
                widest = max(widest, 1) if is_note else _filled(row)
        if widest > 2:
            break
    return found


def header_under_title(rows: Sequence[Row]) -> int | None:
    """Index of the header of a table that has only lone cells above it."""
    possible = _possible_headers(rows)
    index = next((index for index in possible if _filled(rows[index]) > 1), None)
    if index is None or index == possible[0] or _holds_data(rows, index):
        return None
    if _filled(rows[index]) == 2 and not rows[possible[0]][0].strip():
        return None  # the lone cell is a header, whose first column has no name
    # In one column of prose, a space follows the commas.
    table = [row for row in rows[index:] if not is_blank(row)]
    wide = [_filled(row) > 1 and not row[1].startswith(" ") for row in table]
    is_table = wide[0] and sum(wide) > max(len(table) / 2, 1)
    return index if is_table and len(table[0]) == usual_width(table[1:]) else None


def named_header(rows: Sequence[Row], wanted: str | None) -> int | None:
    """Index of the header, if it names the text column."""
    named = [index for index in _possible_headers(rows) if candidates(rows[index], TEXT, wanted)]
    if wanted is None and (start := header_under_title(rows)):
        named = [index for index in named if index >= start]
    # Further down, a cell like "comentario" is data unless its row looks more like a header.
    return max(
        named,
        key=lambda index: (
            not any(map(_is_value, rows[index])),
            len(rows[index]) == usual_width(rows[index + 1 :] or [rows[index]]),
            _filled(rows[index]),
        ),
        default=None,
    )


def usual_width(rows: Sequence[Row]) -> int:
    return mode([len(row) for row in reversed(rows) if not is_blank(row)] or [1])


def find_header(rows: Sequence[Row], options: ReadOptions) -> Header:
    """Where the data start, and what their columns are called."""
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise PolaridadError(f"it has over {MAX_COLUMNS:,} columns; check its format or delimiter")
    possible = _possible_headers(rows)
    if not possible:
        return Header([options.text_column or "text"], {}, len(rows))
    named = named_header(rows, options.text_column) if options.header is not False else None
    if named is not None:
        return _header_at(rows, named)
    # A lone cell above a wider table is its title.
    first = next((index for index in possible if _filled(rows[index]) > 1), possible[0])
    if options.header or (options.header is None and _is_header(rows, first, options)):
        return _header_at(rows, first)
    return Header(_invent_names(rows[possible[0] :]), {}, possible[0])


def _is_header(rows: Sequence[Row], index: int, options: ReadOptions) -> bool:
    if len(rows[index]) > 1:
        return not _holds_data(rows, index)
    cell = rows[index][0].strip()
    # One word, a question, or a heading such as "Motivo de la queja".
    is_heading = re.fullmatch(r"[^ ]*|.*[?:]|\w+ del? (?:l[ao]s? |su )?\w+", cell, re.S | re.I)
    if options.text_column is None and (is_heading or begins_like_a_text_name(cell)):
        raise AmbiguousHeader(cell[:200])
    return options.text_column not in (None, "text")


def _header_at(rows: Sequence[Row], index: int) -> Header:
    titles = list(rows[index])
    # A separator that trails the header alone makes no column.
    while not titles[-1].strip() and len(titles) > usual_width(rows[index + 1 :] or [titles]):
        titles.pop()
    names: dict[str, str] = {}
    for position, title in enumerate(titles, 1):
        name = title if title.strip() else f"column_{position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = title
    return Header(list(names), {new: old for new, old in names.items() if new != old}, index + 1)


def _invent_names(rows: Sequence[Row]) -> list[str]:
    """`id`, `text` and `label` for the columns that plainly are those, `column_N` for the rest."""
    width = usual_width(rows)
    if width == 1:
        return ["text"]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    kinds = [_kind_of([cell for cell in column if cell.strip()]) for column in columns]
    if "text" not in kinds and kinds.count("other") == 1:
        kinds[kinds.index("other")] = "text"
    return [
        kind
        if kind in ("text", "label") and kinds.count(kind) == 1
        else "id"
        if (kind, position) == ("value", 1)
        else f"column_{position}"
        for position, kind in enumerate(kinds, 1)
    ]


def _kind_of(cells: Row) -> str:
    if not cells:
        return "empty"
    if all(map(_is_value, cells)):
        return "value"
    if all(map(parse_polarity, cells)):
        return "label"
    return "text" if sum(cell.count(" ") for cell in cells) >= 2 * len(cells) else "other"
