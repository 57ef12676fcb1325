"""Finding the header among a sheet's or a CSV's first rows, or naming columns without one.

A header is the row that is least like what lies under it. Usual names only tip the balance.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import mode
from typing import NamedTuple

from polaridad.errors import AmbiguousHeader, NoRows, PolaridadError
from polaridad.labels import parse_polarity
from polaridad.tables.columns import ANY_NAME, TEXT, candidates
from polaridad.tables.options import Layout, ReadOptions

SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384
_TITLE_ROWS = 30

Row = Sequence[str]

_KINDS = {
    "year": r"(?:19|20)\d\d",
    "date": r"(?:\w+,? ){0,3}\d+(?P<sign>[-/:]|\.(?=\d\d?\.))\d+(?P=sign)\d+(?:[T ,.].{0,24})?",
    "number": r"[-+$]?\d[\d.,:/ +-]*[%€]?",
    "question": r"(?s:.*[?:])",
    "phrase": r"(?s:\S+\s+\S+\s.*)",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_VALUES = ("year", "date", "number", "label")
_HEADING = re.compile(r"(?i)\S*|.*[?:]|\w+ del? (?:l[ao]s? |su )?\w+")
_SURVEY_MARK = re.compile(r'\{"ImportId":.*|(?:Open-Ended )?Response|Respuesta abierta')


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Unique, and never blank."""
    titles: dict[str, str]
    """The file's own spelling of each name."""
    first_row: int
    """Index of the first row of data."""


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def usual_width(rows: Sequence[Row]) -> int:
    return mode([len(row) for row in reversed(rows) if not is_blank(row)] or [1])


def kind_of(cell: str) -> str:
    if match := _KIND.fullmatch(cell.strip()):
        return match.lastgroup or ""
    return "label" if parse_polarity(cell) else "word"


class _Contrast(NamedTuple):
    """How many cells of a row are of each sort, given what lies under them."""

    over_values: int
    """Words over a column of numbers, dates or labels: the surest sign of a header."""
    words: int
    """Words over other words, or over nothing."""
    phrases: int
    """Phrases over phrases, which may be names or texts."""
    values: int
    """Values over their like: the surest sign of data."""


def _under(rows: Sequence[Row], index: int, at: int) -> list[str]:
    below = rows[index + 1 : index + 1 + _TITLE_ROWS]
    return [row[at] for row in below if row[at:] and row[at].strip()]


def _contrast(rows: Sequence[Row], index: int) -> _Contrast:
    sorts = []
    for at, cell in enumerate(rows[index][:MAX_COLUMNS]):
        kind = kind_of(cell)
        under = mode([*map(kind_of, reversed(_under(rows, index, at)))] or [kind])
        if kind in _VALUES:
            sorts += ["values"] if kind == under else []
        elif cell.strip():
            is_phrase = kind == under == "phrase"
            sorts.append("over_values" if under in _VALUES else "phrases" if is_phrase else "words")
    return _Contrast(*map(sorts.count, _Contrast._fields))


def _is_all_names(rows: Sequence[Row], index: int) -> bool:
    """Unlike an answer with gaps, it has different words over the ids and all other values."""
    row, contrast = rows[index], _contrast(rows, index)
    is_keyed = any(kind_of(cell) in _VALUES for cell in _under(rows, index, 0))
    is_whole = len(set(row)) == filled(row) == len(row)
    return is_keyed and is_whole and contrast.over_values > 1 > contrast.values


def _is_amid_data(rows: Sequence[Row], index: int) -> bool:
    """An answer such as `NS` over numbers looks like a header, but its table goes on around it."""
    below = [row for row in rows[index + 1 :][:_TITLE_ROWS] if not is_blank(row)]
    shapes = {tuple(map(kind_of, row)) for row in below if "phrase" in map(kind_of, row)}
    repeats = (cell in _under(rows, index, at) for at, cell in enumerate(rows[index]))
    return any(repeats) or any(
        row == rows[index] or (tuple(map(kind_of, row)) in shapes and _contrast(rows, at).values)
        for at, row in enumerate(rows[:index])
    )


def _is_marked(row: Row) -> bool:
    return any(map(_SURVEY_MARK.fullmatch, row)) and not any(kind_of(c) in _VALUES for c in row)


def likeliest_header(rows: Sequence[Row], wanted: str | None) -> int:
    """The first table's, unless a table under it has far more texts, as under a summary."""
    blocks = [list(run) for _, run in groupby(range(len(rows)), lambda at: is_blank(rows[at]))]
    if len(blocks) > 2:
        texts = [filled(row) > 1 and "phrase" in map(kind_of, row) for row in rows]
        start = max(blocks, key=lambda block: sum(texts[at] for at in block))[0]
        index = start + _first_header(rows[start:], wanted)
        contrast = _contrast(rows, index)
        is_sure = contrast.over_values > 0 == contrast.values and not _is_amid_data(rows, index)
        is_whole = filled(rows[index]) >= max(map(filled, rows[index:]))
        if is_sure and is_whole and sum(texts[index:]) > 4 * sum(texts[:start]):
            return index
    return _first_header(rows, wanted)


def _first_header(rows: Sequence[Row], wanted: str | None) -> int:
    """The last row of names over values before the data; failing that, the widest of words."""
    merits: dict[int, tuple[bool, int, float]] = {}
    widest, full = 0, mode([filled(row) for row in rows if not is_blank(row)][::-1] or [0])
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        if not (width := filled(row)) or row[0].startswith("# ") or _is_marked(row):
            continue
        contrast, named = _contrast(rows, index), bool(candidates(row, TEXT, wanted))
        is_sure = width > 1 and contrast.over_values > 0 == contrast.values
        after_blank = index > 0 and is_blank(rows[index - 1])
        if len(row) == 1:  # a blank row may be a missing text, so only a name shows a header
            named |= after_blank and index < 4 and kind_of(row[0]) == "question"
            follows_titles = named and (after_blank or index < 4)
        else:
            follows_titles = is_sure and (after_blank or _is_all_names(rows, index))
            follows_titles = follows_titles and not _is_amid_data(rows, index)
        if width > widest or follows_titles:
            words = contrast.words + contrast.phrases / 2 + contrast.over_values - contrast.values
            merits[index] = named and bool(wanted), is_sure * (index + 1), words + 0.75 * named
        is_note = width == 2 and row[0].rstrip().endswith(":")
        is_whole = named and width == len(row) > 1 and not contrast.values
        if is_whole or (contrast.values and width >= full > 1 and not is_note):
            break
        # pandas leaves its first column without a name.
        widest = max(widest, width - is_note + (not row[0].strip() and width == len(row) - 1))
    return max(merits, key=merits.__getitem__, default=0)


def _is_header(rows: Sequence[Row], index: int, wanted: str | None) -> bool:
    row, contrast = rows[index], _contrast(rows, index)
    if contrast.values:
        named = candidates(row, TEXT, wanted) or (
            contrast.over_values and candidates(row, ANY_NAME)
        )
        return bool(named) or contrast.over_values > contrast.values
    if contrast.over_values or wanted not in (None, "text") or candidates(row, TEXT):
        return True
    columns = [_under(rows, index, at) for at in range(len(row))]
    if len(row) > 1:
        # A column that repeats a few choices would repeat a first row of data too.
        pairs = zip(row, columns, strict=True)
        apart = any(cell not in under and len(under) > 3 * len(set(under)) for cell, under in pairs)
        if apart or not contrast.phrases or candidates(row, ANY_NAME):
            return True
    elif kind_of(row[0]) == "question" != mode(map(kind_of, columns[0] or row)):
        return True
    elif wanted or not (_HEADING.fullmatch(row[0].strip()) or candidates(row, ANY_NAME)):
        return False
    raise AmbiguousHeader(max(row, key=len)[:200])


def _continues_header(rows: Sequence[Row], index: int) -> bool:
    """Survey tools add a row of questions, or of marks of their own, or one and then the other."""
    following = "".join(rows[index + 1][:1]) if rows[index + 1 :] else ""
    return _is_marked(rows[index]) or "ImportId" in following or _is_all_names(rows, index)


def find_header(numbered: dict[int, list[str]], options: ReadOptions, layout: Layout) -> Header:
    """Where the data start among the first rows, and what their columns are called."""
    rows = list(numbered.values())
    layout.first_rows = dict(list(numbered.items())[:_TITLE_ROWS])
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise PolaridadError(f"it has over {MAX_COLUMNS:,} columns; check its format or delimiter")
    if all(map(is_blank, rows)):
        raise NoRows
    if options.header_row is not None:
        if is_blank(numbered.get(options.header_row, "")):
            raise PolaridadError(f"row {options.header_row} is empty, or too far down for a header")
        index = list(numbered).index(options.header_row)
    else:
        index = likeliest_header(rows, options.text_column)
        if options.header is False or not (
            options.header or _is_header(rows, index, options.text_column)
        ):
            first = next(at for at, row in enumerate(rows) if not is_blank(row))
            return Header(_invent_names(rows[first:]), {}, first)
    stop = index + 1
    while stop < min(len(rows), index + 3) and _continues_header(rows, stop):
        stop += 1
    layout.header_rows = list(numbered)[index:stop]
    titles = list(rows[index])
    # A separator that trails the header alone makes no column.
    while not titles[-1].strip() and len(titles) > usual_width(rows[stop:] or [titles]):
        titles.pop()
    names = unique_names(titles)
    return Header(names, dict(zip(names, titles, strict=True)), stop)


def unique_names(titles: Row) -> list[str]:
    names: dict[str, None] = {}
    for position, title in enumerate(titles, 1):
        name = title if title.strip() else f"column_{position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _invent_names(rows: Sequence[Row]) -> list[str]:
    """`id`, `date`, `text` and `label` for the columns that plainly are those."""
    if (width := usual_width(rows)) == 1:
        return ["text"]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    kinds = [mode([kind_of(cell) for cell in column if cell.strip()] or [""]) for column in columns]
    names = [{"phrase": "text", "date": "date", "label": "label"}.get(kind) for kind in kinds]
    names[0] = "id" if kinds[0] == "number" else names[0]
    return [n if n and names.count(n) == 1 else f"column_{at}" for at, n in enumerate(names, 1)]
