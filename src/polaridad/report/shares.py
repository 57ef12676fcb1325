"""Shares with their intervals: overall, by group and over time."""

from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.report.rows import AssessedRows

MOST_GROUPS = 30
_Z = 1.96
_MOST_PERIODS, _FEWEST_PERIODS, _TEXTS_A_PERIOD = 120, 4, 8
_UNITS = {"hour": "h", "day": "D", "week": "W", "month": "M", "year": "Y"}
# NumPy's weeks start on Thursday.
_TO_THURSDAY = np.timedelta64(3, "D")


class Share(NamedTuple):
    """A share and its 95% Wilson interval, as numbers or as arrays of them."""

    value: Any
    low: Any
    high: Any


def share(count: Any, total: Any) -> Share:
    """NaN where the total is zero."""
    total = np.where(total > 0, total, np.nan)
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * np.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return Share(count / total, np.maximum(middle - margin, 0), np.minimum(middle + margin, 1))


class Group(NamedTuple):
    name: str
    merged: int
    """How many small groups this row stands for; zero for a group of its own."""
    total: int
    counts: ndarray
    """Of each label."""
    sides: list[Share]


def breakdown(assessed: AssessedRows) -> list[Group]:
    """The largest groups, then all the others as one."""
    if assessed.groups is None:
        return []
    names, members = assessed.groups.dictionary, assessed.groups.indices.to_numpy()
    largest = np.argsort(-np.bincount(members), kind="stable")
    largest = largest[:MOST_GROUPS] if len(names) > MOST_GROUPS + 1 else largest
    places = np.full(len(names), largest.size)
    places[largest] = range(largest.size)
    places, groups = places[members], []
    for place in range(places.max() + 1):
        rows, own = np.flatnonzero(places == place), place < largest.size
        groups.append(
            Group(
                names[largest[place]].as_py() if own else "",
                0 if own else len(names) - largest.size,
                rows.size,
                np.bincount(assessed.codes[rows], minlength=len(assessed.labels)),
                [share(side.rows[rows].sum(), rows.size) for side in assessed.sides],
            )
        )
    return groups


class Trend(NamedTuple):
    unit: str
    starts: list[datetime]
    totals: ndarray
    sides: list[Share]
    first: datetime
    last: datetime
    undated: int
    stray: int
    """Rows dated so far from the rest that they would squash the chart."""


def trend(assessed: AssessedRows) -> Trend | None:
    if assessed.dates is None:
        return None
    hours = assessed.dates.hours
    dated = np.flatnonzero(~np.isnat(hours))
    times = hours[dated].astype(np.int64)
    low, high = np.quantile(times, [0.02, 0.98], method="nearest")
    reach = max(2 * (high - low), 365 * 24)
    rows = dated[(times >= low - reach) & (times <= high + reach)]
    moments = hours[rows]
    unit = _unit(moments)
    periods = _periods(moments, unit)
    places = (periods - periods.min()).astype(np.int64)
    totals = np.bincount(places)
    starts = (periods.min() + np.arange(totals.size)).astype("M8[h]")
    return Trend(
        unit,
        (starts - _TO_THURSDAY * (unit == "week")).tolist(),
        totals,
        [share(np.bincount(places, side.rows[rows]), totals) for side in assessed.sides],
        moments.min().item(),
        moments.max().item(),
        hours.size - dated.size,
        dated.size - rows.size,
    )


def _periods(moments: ndarray, unit: str) -> ndarray:
    return (moments + _TO_THURSDAY * (unit == "week")).astype(f"M8[{_UNITS[unit]}]")


def _unit(moments: ndarray) -> str:
    """The finest that the dates have and that leaves few enough periods, none too thin."""
    distinct = np.unique(moments)
    exact = [unit for unit in _UNITS if (_periods(distinct, unit) == distinct).all()]
    units = list(_UNITS)[list(_UNITS).index(exact[-1]) :]
    counts = [int(np.ptp(_periods(distinct[[0, -1]], unit)).astype(int)) + 1 for unit in units]
    for unit, count, coarser in zip(units, counts, counts[1:], strict=False):
        full = moments.size >= _TEXTS_A_PERIOD * count
        if count <= _MOST_PERIODS and (full or coarser < _FEWEST_PERIODS):
            return unit
    return units[-1]
