"""Where a trend's lines go, in hundredths of the chart, so that one drawing fits any width."""

import math
from typing import NamedTuple

from polaridad.report.periods import Period
from polaridad.report.tallies import Share, Tally
from polaridad.report.trend import Series, Trend
from polaridad.report.wording import Wording

_MOST_TICKS = 7
_ROUND_STEPS = (1, 2, 3, 4, 6, 12, 24)
_QUARTER_STEPS = (1, 2, 4, 8, 12)


class Line(NamedTuple):
    dots: list[tuple[float, float]]
    band: list[tuple[float, float]]


class Chart(NamedTuple):
    lines: list[Line]
    """The balance or, if the labels are not polarities, the share of each side."""
    rules: list[tuple[float, str]]
    """Each level's height and name."""
    ticks: list[tuple[float, str]]
    bars: list[tuple[float, float, float]]
    """The left edge, width and height that show how many texts each period has."""


def chart(trend: Trend, series: Series, polar: bool, say: Wording) -> Chart:
    """The groups' charts share one scale, so that they can be compared."""
    # The axis starts at the first dot, since a merged first period may reach years further back.
    first = math.floor(min(one.middles[0] for one in [trend.overall, *trend.groups]))
    unit, units = trend.unit, trend.overall.points[-1][0].last - first + 1
    scaled = [series] if series is trend.overall else trend.groups
    figures = [part for one in scaled for _, tally in one.points for part in _drawn(tally, polar)]
    levels = _levels(min(0, *(f.low for f in figures)), max(0, *(f.high for f in figures)))

    def x(number: float) -> float:
        return round(100 * max(number - first, 0) / units, 2)

    def y(value: float) -> float:
        return round(100 * (levels[-1] - float(value)) / (levels[-1] - levels[0]), 2)

    middles = [x(middle + 0.5) for middle in series.middles]
    lines = []
    for parts in zip(*(_drawn(tally, polar) for _, tally in series.points), strict=True):
        dots, lows, highs = (
            list(zip(middles, map(y, edge), strict=True)) for edge in zip(*parts, strict=True)
        )
        lines.append(Line(dots, highs + lows[::-1]))
    spans = [
        (x(period.first), x(period.last + 1), tally.total / (period.last - period.first + 1))
        for period, tally in series.points
    ]
    densest = max(density for *_, density in spans)
    steps = _QUARTER_STEPS if unit == "quarter" else _ROUND_STEPS
    step = next((n for n in steps if units <= n * _MOST_TICKS), units // _MOST_TICKS + 1)
    return Chart(
        lines,
        [(y(level), say.signed(level) if polar else say.percent(level / 100)) for level in levels],
        [
            (x(at + 0.5), say.date(Period(unit, at, at).starts[0], f"{unit}_tick"))
            for at in range(first + -first % step, first + units, step)
        ],
        [
            (left, round(right - left, 2), round(100 * density / densest, 2))
            for left, right, density in spans
        ],
    )


def _drawn(tally: Tally, polar: bool) -> list[Share]:
    return [tally.balance] if polar else [Share(*(100 * x for x in part)) for part in tally.shares]


def _levels(low: float, high: float) -> range:
    step = next(step for step in (10, 25, 50) if high - low <= 4 * step)
    bottom = step * math.floor(low / step)
    return range(bottom, max(step * math.ceil(round(high / step, 6)), bottom + step) + 1, step)
