"""Finding the header among a sheet's or a CSV's first rows, or naming columns without one.

A header is the row that is least like what lies under it. Usual names only tip the balance.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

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
    """What the file has in place of the names that we changed."""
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


def _contrasts(rows: Sequence[Row], index: int) -> list[tuple[str, str, float]]:
    """For each cell of a row: its kind, the usual kind under it, and the share filled there."""
    below = [row for row in rows[index + 1 : index + 1 + _TITLE_ROWS] if not is_blank(row)]
    found = []
    for at, cell in enumerate(rows[index]):
        if cell.strip():
            under = [kind_of(row[at]) for row in below if row[at:] and row[at].strip()]
            usual = mode(under[::-1] or [kind_of(cell)])
            found.append((kind_of(cell), usual, len(under) / max(len(below), 1)))
    return found


def _evidence(kind: str, under: str) -> int:
    """2 for a name over values, -1 for a value over its like, 0 for what could be either."""
    if kind in _VALUES:
        return -1 if kind == under else 0
    return 2 if under in _VALUES else int(kind != "phrase" or under != "phrase")


def likeliest_header(rows: Sequence[Row], wanted: str | None) -> int:
    """Only titles may lie above it: narrower rows, or notes that a blank row ends."""
    merits, widest, after_blank = {}, 0, False
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        width, named = filled(row), bool(candidates(row, TEXT, wanted))
        # In one column, a blank row is a missing text: only a name shows a header after it.
        if width > widest or (after_blank and (width > 1 or named)):
            cells = [
                (_evidence(kind, under), share) for kind, under, share in _contrasts(rows, index)
            ]
            merit = sum(evidence for evidence, share in cells if share >= 0.5)
            merits[index] = merit + width / 100 + named * (100 if wanted else 0.5)
            if named and width == len(row) > 1 and min(cells)[0] >= 0:
                break  # a whole row of names is no title
        if width and not row[0].startswith("# "):
            is_note = width == 2 and row[0].rstrip().endswith(":")
            # pandas leaves its first column without a name.
            unnamed = not row[0].strip() and width == len(row) - 1
            widest = max(widest, width - is_note + unnamed)
        after_blank = not width and (after_blank or widest <= 2 or len(merits) == 1 == index)
    return max(merits, key=merits.__getitem__, default=0)


def _is_header(rows: Sequence[Row], index: int, wanted: str | None) -> bool:
    row, contrasts = rows[index], _contrasts(rows, index)
    evidence = [_evidence(kind, under) for kind, under, _ in contrasts]
    if wanted not in (None, "text") and -1 not in evidence:
        return True
    if evidence.count(2) > evidence.count(-1) or -1 in evidence:
        named = candidates(row, TEXT, wanted) and (index == 0 or 2 in evidence or wanted)
        return bool(named) or evidence.count(2) > evidence.count(-1)
    if len(row) > 1:
        if ("phrase", "phrase") not in [pair[:2] for pair in contrasts] or candidates(
            row, ANY_NAME
        ):
            return True
    elif candidates(row, TEXT) or contrasts[0][0] == "question" != contrasts[0][1]:
        return True
    elif wanted or not (_HEADING.fullmatch(row[0].strip()) or candidates(row, ANY_NAME)):
        return False
    raise AmbiguousHeader(max(row, key=len)[:200])


def _continues_header(rows: Sequence[Row], index: int) -> bool:
    """Survey tools add a row of questions, with words over every column of dates or numbers."""
    following = rows[index + 1 : index + 2]  # Qualtrics marks the row under its questions
    marked = [*rows[index], *(cell for row in following for cell in row if cell.startswith("{"))]
    if any(map(_SURVEY_MARK.fullmatch, marked)):
        return not any(kind_of(cell) in _VALUES for cell in rows[index])
    evidence = [_evidence(kind, under) for kind, under, _ in _contrasts(rows, index)]
    all_differ = len(set(rows[index])) == filled(rows[index]) == len(rows[index])
    return all_differ and evidence[:1] == [2] and evidence.count(2) > 1 and -1 not in evidence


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
    names: dict[str, str] = {}
    for position, title in enumerate(titles, 1):
        name = title if title.strip() else f"column_{position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = title
    changed = {new: old for new, old in names.items() if new != old}
    return Header(list(names), changed, stop)


def _invent_names(rows: Sequence[Row]) -> list[str]:
    """`id`, `date`, `text` and `label` for the columns that plainly are those."""
    if (width := usual_width(rows)) == 1:
        return ["text"]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    kinds = [mode([kind_of(cell) for cell in column if cell.strip()] or [""]) for column in columns]
    names = [{"phrase": "text", "date": "date", "label": "label"}.get(kind) for kind in kinds]
    names[0] = "id" if kinds[0] == "number" else names[0]
    return [n if n and names.count(n) == 1 else f"column_{at}" for at, n in enumerate(names, 1)]
