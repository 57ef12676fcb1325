"""A study's results as plots. Needs the extra `plots`."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polaridad.evaluation.paper.experiments import TERMS
from polaridad.runtime.atomic import replacing

# Okabe and Ito's colours, which readers with any colour vision can tell apart.
_BLUE, _ORANGE, _GREEN = "#0072b2", "#d55e00", "#009e73"
_GREY = "#555555"


def _tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e8e8e8")
    axes.set_axisbelow(True)


def _with_spread(splits: int) -> str:
    return f"mean ± s.d. of {splits} splits" if splits > 1 else "one split"


def _figure_1(figure: Figure, results: dict[str, Any]) -> None:
    ticks = sorted({400, *(point["topics"] for point in results["figure_1"])})
    panels = dict(zip(["LSI", "LDA"], figure.subplots(1, 2, sharex=True, sharey=True), strict=True))
    published = {
        row["terms"]: row["f1"]["macro_f1"]["published"]
        for row in results["table_1"]
        if row["representation"] == "LSI"
    }
    styles = zip(TERMS, (_BLUE, _ORANGE, _GREEN), "os^", (0.97, 1, 1.03), strict=True)
    for terms, colour, marker, shift in styles:
        for model, axes in panels.items():
            line = [p for p in results["figure_1"] if (p["model"], p["terms"]) == (model, terms)]
            axes.errorbar(
                [point["topics"] * shift for point in line],
                [point["mean"] for point in line],
                [point["deviation"] or 0 for point in line],
                color=colour,
                marker=marker,
                elinewidth=0.8,
                label=terms,
            )
        panels["LSI"].plot(470, published[terms], marker, color=colour, markerfacecolor="white")
    panels["LDA"].plot([], [], "o", color=_GREY, markerfacecolor="white", label="published (400)")
    for model, axes in panels.items():
        axes.set(xscale="log", xlabel="topics", title=model)
        axes.set_xticks(ticks, [str(tick) for tick in ticks])
        axes.minorticks_off()
        _tidy(axes)
    panels["LSI"].set_ylabel(f"macro-F1, {_with_spread(results['figure_splits'])}")
    figure.legend(*panels["LDA"].get_legend_handles_labels(), loc="outside lower center", ncols=4)


def _by_row(figure: Figure, names: list[str], label: str) -> Axes:
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=label, ylim=(len(names) - 0.5, -0.5))
    _tidy(axes)
    return axes


def _table_1(figure: Figure, results: dict[str, Any]) -> None:
    rows = results["table_1"]
    axes = _by_row(figure, [f"{row['representation']}: {row['terms']}" for row in rows], "macro-F1")
    cells, places = [row["f1"]["macro_f1"] for row in rows], range(len(rows))
    axes.errorbar(
        [cell["mean"] for cell in cells],
        places,
        xerr=[cell["deviation"] or 0 for cell in cells],
        fmt="o",
        color=_BLUE,
        label=f"ours, {_with_spread(results['splits'])}",
    )
    published = [cell["published"] for cell in cells]
    axes.plot(published, places, "D", color=_ORANGE, markerfacecolor="white", label="published")
    figure.legend(loc="outside lower center", ncols=2)


def _steps(figure: Figure, results: dict[str, Any]) -> None:
    rows = results["steps"]
    label = "macro-F1 with the step minus without it, and 95% interval"
    axes = _by_row(figure, [row["step"] for row in rows], label)
    axes.axvline(0, color=_GREY, linewidth=1)
    for place, row in enumerate(rows):
        axes.plot(row["interval"], [place, place], color=_BLUE)
        axes.plot(row["gain"], place, "o", color=_BLUE)


def draw(results: dict[str, Any], folder: Path) -> None:
    for name, plot in {"figure1": _figure_1, "table1": _table_1, "steps": _steps}.items():
        figure = Figure(figsize=(8, 4.2), dpi=120, layout="constrained")
        plot(figure, results)
        with replacing(folder / f"{name}.png") as scratch:
            figure.savefig(scratch, format="png")
