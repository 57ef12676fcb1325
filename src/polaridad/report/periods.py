"""Cutting time into periods that have texts enough."""

from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy import ndarray

FEWEST_TEXTS = 20
_MOST_PERIODS, _FEWEST_PERIODS = 40, 3
_EARLY_TAIL = 0.02
# NumPy's unit, and how many of it make one.
_UNITS = {
    "hour": ("h", 1),
    "day": ("D", 1),
    "week": ("W", 1),
    "month": ("M", 1),
    "quarter": ("M", 3),
    "year": ("Y", 1),
}
# NumPy's weeks start on Thursday.
_TO_THURSDAY = np.timedelta64(3, "D")


class Period(NamedTuple):
    """One unit of time or several together, by their numbers."""

    unit: str
    first: int
    last: int

    @property
    def starts(self) -> tuple[datetime, datetime]:
        """When its first unit and its last begin."""
        first, last = _starts(np.array([self.first, self.last]), self.unit).tolist()
        return first, last

    def holds(self, numbers: ndarray) -> ndarray:
        return (numbers >= self.first) & (numbers <= self.last)

    def through(self, later: "Period") -> "Period":
        return self._replace(last=later.last)


def numbers_of(moments: ndarray, unit: str) -> ndarray:
    """Each moment's hour, day or other unit, counted from 1970."""
    code, size = _UNITS[unit]
    return (moments + _TO_THURSDAY * (unit == "week")).astype(f"M8[{code}]").astype(int) // size


def _starts(numbers: ndarray, unit: str) -> ndarray:
    code, size = _UNITS[unit]
    return (numbers * size).astype(f"M8[{code}]").astype("M8[h]") - _TO_THURSDAY * (unit == "week")


def choose_unit(moments: ndarray) -> str:
    """The finest that the dates have and that gives few enough periods, most of them not thin."""
    distinct, counts = np.unique(moments, return_counts=True)
    numbers = {unit: numbers_of(distinct, unit) for unit in _UNITS}
    exact = [unit for unit in _UNITS if (_starts(numbers[unit], unit) == distinct).all()]
    units = list(_UNITS)[list(_UNITS).index(exact[-1]) :]
    # A few very old texts will be merged, and should not make all the periods longer.
    bulk = np.searchsorted(counts.cumsum(), _EARLY_TAIL * moments.size)
    for unit, coarser in pairwise(units):
        # Texts gathered once a month are monthly, whichever day they bear.
        is_sparse = np.unique(numbers[coarser]).size >= max(
            np.unique(numbers[unit]).size, _FEWEST_PERIODS
        )
        if np.ptp(numbers[unit][bulk:]) < _MOST_PERIODS and not is_sparse:
            sizes = np.bincount(numbers[unit] - numbers[unit][0], counts)
            full = sizes[sizes >= FEWEST_TEXTS].sum() >= 0.75 * moments.size
            if full or np.ptp(numbers[coarser]) + 1 < _FEWEST_PERIODS:
                return unit
    return units[-1]


def merged_periods(numbers: ndarray, unit: str) -> list[Period]:
    """A thin period joins the one before it; a thin first one, the next. Too few texts, none."""
    distinct, counts = np.unique(numbers, return_counts=True)
    periods: list[Period] = []
    last, held = 0, 0
    for number, count in zip(distinct[::-1].tolist(), counts[::-1].tolist(), strict=True):
        last, held = last if held else number, held + count
        if held >= FEWEST_TEXTS:
            periods.append(Period(unit, number, last))
            held = 0
    if periods:
        periods[-1] = periods[-1]._replace(first=int(distinct[0]))
    return periods[::-1]
