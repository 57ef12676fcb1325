"""Dates as X, ISO, Excel and Spanish or English spreadsheets write them."""

from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy import ndarray

from polaridad.errors import UnclearDates
from polaridad.tables.arrays import as_text
from polaridad.tables.columns import DATE, candidates

Order = Literal["dmy", "mdy", "ymd"]

_NAMES = "ene|jan feb mar abr|apr may jun jul ago|aug sep|set oct nov dic|dec"
_MONTHS = {name: at for at, names in enumerate(_NAMES.split(), 1) for name in names.split("|")}
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY, _MONTH = r"(?P<day>\d\d?)", r"(?P<month>\d\d?)"
_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)(?:$|[^\d:])"
_OF = r"(?: del? |,? |[-/])"
_UNORDERED = rf"^(?:\pL+\.?,? )?{_DAY}[-/.]{_MONTH}[-/.]{_ANY_YEAR}"
_ISO = rf"^{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}(?:$|\D)"
_LAYOUTS = (
    _ISO,
    _UNORDERED,
    rf"^[a-z]{{3}} {_NAME} +{_DAY} [\d:]+ (?:\S+ )?{_YEAR}$",  # X: Wed Oct 10 20:19:24 +0000 2018
    rf"\b{_NAME} {_DAY}(?:st|nd|rd|th)?{_OF}{_YEAR}\b",
    rf"(?:^|\s){_DAY}[ºo°]?{_OF}{_NAME}{_OF}{_ANY_YEAR}",
    rf"^{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)(?:$|[t ])",
    rf"^{_YEAR}[-/]{_MONTH}$",
    rf"^{_MONTH}[-/]{_YEAR}$",
    rf"^{_NAME}{_OF}{_YEAR}$",
)
_CLOCK = r"(?P<hour>\d\d?):\d\d(?::[\d.,]+)?[\s\pZ]*(?:(?P<half>[ap])\.?[\s\pZ]?m)?"
# Digits, the origin and hours to a unit: Excel's days, then Unix seconds and milliseconds.
_COUNTS = (
    (r"[2-6]\d{4}", "1899-12-30", 24),
    (r"\d{10}", "1970", 1 / 3600),
    (r"\d{13}", "1970", 1 / 3_600_000),
)
_ENOUGH_TO_SUSPECT = 5


class Dates(NamedTuple):
    hours: ndarray
    """Each row's date and hour as written, whatever its time zone; NaT if it has none."""
    order: Order | None
    """How dates such as 03/04/2025 were read, if there were any."""


def read_dates(cells: pa.Array, order: Order | None = None) -> Dates:
    """The column as a whole must show whether day or month comes first, unless `order` says."""
    coded = pc.dictionary_encode(cells.fill_null(""))
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(coded.dictionary))
    year, month, day = fields = np.zeros((3, len(texts)), np.int64)
    layouts = np.full(len(texts), -1)
    for number, layout in enumerate(_LAYOUTS):
        places, found = _matches(texts, np.flatnonzero(layouts < 0), layout)
        layouts[places] = number
        for field, name in zip(fields, ("year", "month", "day"), strict=True):
            field[places] = _numbers(found[name]) if name in found else 1

    unordered = layouts == _LAYOUTS.index(_UNORDERED)
    if not unordered.any():
        order = None
    elif order is None:
        order = _order(texts.filter(unordered), *fields[:, unordered])
        _check_not_half_swapped(day[layouts == 0], np.maximum(day, month)[unordered])
    if order == "mdy":
        day[unordered], month[unordered] = month[unordered], day[unordered]
    elif order == "ymd":
        day[unordered], year[unordered] = year[unordered], day[unordered]

    year += np.select([year < 69, year < 100], [2000, 1900])
    months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    real = (
        (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months) & (abs(year - 2000) < 100)
    )
    hours = np.where(real, days.astype("M8[h]"), np.datetime64("NaT", "h"))
    places, clock = _matches(texts, np.flatnonzero(real), _CLOCK)
    hour, half = _numbers(clock["hour"]), _numbers(clock["half"], {"": 0, "a": 1, "p": 2})
    hours[places] += np.where(half, hour % 12 + 12 * (half - 1), hour % 24)

    for digits, origin, unit in _COUNTS:
        pattern = rf"^(?P<count>{digits}(?:[.,]\d+)?)$"
        places, found = _matches(texts, np.flatnonzero(layouts < 0), pattern)
        counts = pc.replace_substring(found["count"], ",", ".").cast(pa.float64()).to_numpy()
        hours[places] = np.datetime64(origin, "h") + (counts * unit + 1e-5).astype(np.int64)
    return Dates(hours[coded.indices.to_numpy()], order)


def guess_dates(table: pa.Table) -> str | None:
    """The column that parses as dates. Its name decides among several, and for bare numbers."""
    names, found = table.column_names, []
    for name, column in zip(names, table.columns, strict=True):
        cells = as_text(column.drop_null()[:1000])
        cells = cells.filter(pc.match_substring_regex(cells, r"\S"))
        short = cells.filter(pc.match_substring_regex(cells, r"^.{6,60}$"))
        if not candidates([name], DATE):
            short = short.filter(pc.invert(pc.match_substring_regex(short, r"^\d+([.,]\d+)?$")))
        dated = (np.isfinite(read_dates(short, order).hours).sum() for order in ("dmy", "mdy"))
        if len(short) and 2 * max(dated) > len(cells):
            found.append(name)
    return next(iter(candidates(found, DATE) or found or candidates(names, DATE)), None)


def _matches(texts: pa.Array, places: ndarray, pattern: str) -> tuple[ndarray, dict[str, pa.Array]]:
    """Those of these places that fit the pattern, and their groups by name."""
    found = pc.extract_regex(texts.take(places), pattern)
    fits = found.is_valid().to_numpy(zero_copy_only=False)
    return places[fits], {field.name: found.field(field.name).filter(fits) for field in found.type}


def _numbers(parts: pa.Array, names: dict[str, int] = _MONTHS) -> ndarray:
    coded = pc.dictionary_encode(parts)
    values = [names[part] if part in names else int(part) for part in coded.dictionary.to_pylist()]
    return np.array(values, np.int64)[coded.indices.to_numpy()]


def _order(texts: pa.Array, last: ndarray, second: ndarray, first: ndarray) -> Order:
    def example(where: ndarray) -> str:
        return texts[int(where.argmax())].as_py()[:40]

    # In 25-03-01 either end may be the year, which is the part that changes least.
    if last.max() <= 31 and second.max() <= 12 < first.min() and np.ptp(first) < np.ptp(last):
        if np.ptp(last) - np.ptp(first) < _ENOUGH_TO_SUSPECT:
            raise UnclearDates("unclear", example(first))
        return "ymd"
    day_first = (first > 12) & (first <= 31) & (second <= 12)
    month_first = (second > 12) & (second <= 31) & (first <= 12)
    if day_first.any() and month_first.any():
        raise UnclearDates("mixed", example(day_first), example(month_first))
    either = (first != second) & (np.maximum(first, second) <= 12)
    if either.any() and not (day_first | month_first).any():
        raise UnclearDates("unclear", example(either))
    return "mdy" if month_first.any() else "dmy"


def _check_not_half_swapped(converted_days: ndarray, days_left_as_text: ndarray) -> None:
    """Excel set to the other order converts 03/04 wrongly, and leaves 13/04 as text."""
    if (
        converted_days.size >= _ENOUGH_TO_SUSPECT
        and converted_days.max() <= 12 < days_left_as_text.min()
    ):
        raise UnclearDates("half_swapped")
