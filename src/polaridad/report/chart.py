"""The trend, drawn by Matplotlib. No text of the user's goes into it."""

import io
import math
from base64 import b64encode

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polaridad.report.shares import Trend
from polaridad.report.wording import Wording

_INK, _RULE, _BARS = "#59616b", "#e3e5e8", "#b4bac2"
_STYLE = {
    "font.size": 9.5,
    "font.sans-serif": ["Inter", "Segoe UI", "Helvetica Neue", "Arial", "DejaVu Sans"],
    "svg.fonttype": "none",
    "figure.constrained_layout.w_pad": 0.1,  # the reader's font may be wider than ours
    "svg.hashsalt": "polaridad",  # the same rows give the same file
    "axes.edgecolor": _BARS,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": _RULE,
    "xtick.color": _BARS,
    "xtick.labelcolor": _INK,
    "ytick.labelcolor": _INK,
    "ytick.left": False,
    **{f"axes.spines.{edge}": False for edge in ("top", "right", "left")},
}
# The style sheet's legend has the same signs, which tell the lines apart in black and white.
_MARKERS = "osD^"


def trend_chart(trend: Trend, colours: list[str], say: Wording, inches: float) -> str:
    """An SVG image, as a `data:` address."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure((inches, 2.7 + inches / 9), layout="constrained")
        lines, bars = figure.subplots(2, sharex=True, height_ratios=(4, 1))
        periods = np.arange(trend.totals.size)
        size = np.clip(16 * inches / periods.size, 2, 5)
        for side, colour, marker in zip(trend.sides, colours, _MARKERS, strict=False):
            lines.fill_between(periods, side.low, side.high, color=colour, alpha=0.12, linewidth=0)
            lines.plot(periods, side.value, color=colour, marker=marker, ms=size, clip_on=False)
        lines.set_ylim(0, min(1, 1.1 * lines.get_ylim()[1]))
        lines.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], min_n_ticks=3))
        lines.yaxis.set_major_formatter(lambda value, _: say.percent(value))
        lines.tick_params(bottom=False)

        bars.bar(periods, trend.totals, 0.7, color=_BARS)
        bars.yaxis.set_major_locator(MaxNLocator(2, integer=True))
        bars.yaxis.set_major_formatter(lambda value, _: say.number(value, ",.0f"))
        bars.set_title(say("texts"), loc="left", color=_INK, size=9.5)
        ticks = periods[:: math.ceil(periods.size / (inches * 0.9))]
        names = [say.date(trend.starts[tick], f"{trend.unit}_tick") for tick in ticks]
        bars.set_xticks(ticks, names)
        bars.set_xlim(-0.6, periods.size - 0.4)
        image = io.BytesIO()
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(image, format="svg", metadata=metadata, transparent=True)
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()
