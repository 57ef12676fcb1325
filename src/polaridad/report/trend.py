"""The texts over time: all of them, and the main groups."""

from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.report.changes import Comparison, comparison
from polaridad.report.columns import Dated
from polaridad.report.periods import Period, choose_unit, merged_periods, numbers_of
from polaridad.report.rows import AssessedRows
from polaridad.report.tallies import Tally

_MAIN_GROUPS, _FEWEST_FOR_HALVES = 6, 4
_IN_NO_PERIOD = np.iinfo(np.int64).min


class Series(NamedTuple):
    name: str
    points: list[tuple[Period, Tally]]
    middles: list[float]
    """Where each period's texts lie on average, as a number of units."""


class Trend(NamedTuple):
    column: str
    order: str | None
    first: datetime
    last: datetime
    undated: int
    stray: int
    """Rows dated so far from the rest that they would squash the chart."""
    unit: str
    overall: Series
    groups: list[Series]
    comparisons: list[Comparison]
    """The last period against the one before; then the later half of the texts and the earlier."""

    @property
    def drawn(self) -> bool:
        return len(self.overall.points) > 1


def trend(rows: AssessedRows, aspects: list[str], false_alarms: float) -> Trend | None:
    dates = rows.dates
    if dates is None or not (dated := np.flatnonzero(~np.isnat(dates.hours))).size:
        return None
    near = _near_the_rest(dates, dated)
    moments = dates.hours[near]
    unit = choose_unit(moments)
    numbers = np.full(rows.codes.size, _IN_NO_PERIOD)
    numbers[near] = numbers_of(moments, unit)

    overall = _series(rows, "", numbers != _IN_NO_PERIOD, numbers, unit)
    groups = _main_groups(rows, near)
    in_groups = [_series(rows, name, members, numbers, unit) for name, members in groups]
    pairs = _pairs(overall) if rows.polar else []
    return Trend(
        column=dates.column,
        order=dates.order,
        first=moments.min().item(),
        last=moments.max().item(),
        undated=rows.codes.size - dated.size,
        stray=dated.size - near.size,
        unit=unit,
        overall=overall,
        groups=[series for series in in_groups if len(series.points) > 1],
        comparisons=[
            comparison(rows, numbers, pair, groups, aspects, false_alarms / len(pairs))
            for pair in pairs
        ],
    )


def _near_the_rest(dates: Dated, dated: ndarray) -> ndarray:
    times = dates.hours[dated].astype(np.int64)
    low, high = np.quantile(times, [0.02, 0.98], method="nearest")
    reach = max(2 * (high - low), 365 * 24)
    return dated[(times >= low - reach) & (times <= high + reach)]


def _main_groups(rows: AssessedRows, dated: ndarray) -> list[tuple[str, ndarray]]:
    """The largest of each grouping, with the mask of their dated rows."""
    groups = []
    for by in rows.groupings:
        sizes = np.bincount(by.codes[dated])
        for at in np.argsort(-sizes, kind="stable")[:_MAIN_GROUPS] if sizes.size > 1 else ():
            members = np.zeros(by.codes.size, bool)
            members[dated] = by.codes[dated] == at
            if by.names[at]:
                # Two columns may both have a group such as `Sí`.
                prefix = f"{by.column}: " if by.column and len(rows.groupings) > 1 else ""
                groups.append((prefix + by.names[at], members))
    return groups


def _series(rows: AssessedRows, name: str, members: ndarray, numbers: ndarray, unit: str) -> Series:
    periods = merged_periods(own := numbers[members], unit)
    if not periods:
        return Series(name, [], [])
    places = np.searchsorted([period.last for period in periods], own)
    tally = rows.tally(members, places, len(periods))
    middles = np.bincount(places, own) / tally.total
    return Series(name, [(one, tally[at]) for at, one in enumerate(periods)], middles.tolist())


def _pairs(series: Series) -> list[tuple[Period, Period]]:
    periods = [period for period, _ in series.points]
    pairs = [(periods[-2], periods[-1])] if len(periods) > 1 else []
    if len(periods) >= _FEWEST_FOR_HALVES:
        texts = np.cumsum([tally.total for _, tally in series.points])
        half = 1 + int(np.abs(texts[:-2] - texts[-1] / 2).argmin())
        pairs.append((periods[0].through(periods[half - 1]), periods[half].through(periods[-1])))
    return pairs
