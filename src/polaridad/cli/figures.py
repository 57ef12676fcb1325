"""The figures of `evaluate` and `compare`, laid out for reading."""

from collections.abc import Sequence
from typing import Any

from polaridad.cli.terminal import printable

TITLES = {"accuracy": "accuracy", "macro_f1": "macro-F1", "tass_f1": "TASS F1"}
_WIDEST_CONFUSION = 12


def _columns(rows: Sequence[Sequence[object]]) -> str:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in cells
    ]
    return "\n".join(line.rstrip() for line in lines)


def between(interval: Sequence[float], sign: str = "") -> str:
    return " to ".join(f"{end:{sign}.3f}" for end in interval)


def _scope(figures: dict[str, Any]) -> str:
    return f"{figures['rows']:,} rows" + (f", {figures['levels']} levels" * bool(figures["levels"]))


def _confusion(summary: dict[str, Any]) -> str:
    labels, counts = summary["labels"], summary["confusion"]
    if len(labels) <= _WIDEST_CONFUSION:
        rows = [[label, *row] for label, row in zip(labels, counts, strict=True)]
        return _columns([["true \\ predicted", *labels], *rows])
    mistakes = [
        [true, given, count]
        for true, row in zip(labels, counts, strict=True)
        for given, count in zip(labels, row, strict=True)
        if count and given != true
    ]
    commonest = sorted(mistakes, key=lambda mistake: -mistake[2])[:_WIDEST_CONFUSION]
    return _columns([["commonest mistakes: true", "predicted", "rows"], *commonest])


def show_summary(name: str, summary: dict[str, Any]) -> str:
    overall = [["", "", "95% interval"]] + [
        [title, f"{summary[key]:.3f}", between(summary["intervals"][key])]
        for key, title in TITLES.items()
    ]
    if summary["calibration_error"] is not None:
        overall.append(["calibration error", f"{summary['calibration_error']:.3f}", ""])
    classes = [["label", "precision", "recall", "F1", "rows"]] + [
        [label, *(f"{own[key]:.3f}" for key in ("precision", "recall", "f1")), own["support"]]
        for label, own in summary["per_class"].items()
        if own["support"]
    ]
    title = f"{printable(name)}: {_scope(summary)}"
    return "\n\n".join([title, _columns(overall), _columns(classes), _confusion(summary)])


def show_contrast(contrast: dict[str, Any]) -> str:
    first, second = printable(contrast["first"]), printable(contrast["second"])
    rows = [["", first, second, "difference", "95% interval", "p"]]
    for key, title in TITLES.items():
        own = contrast[key]
        scores = f"{own['first']:.3f}", f"{own['second']:.3f}", f"{own['difference']:+.3f}"
        rows.append([title, *scores, between(own["interval"], "+"), f"{own['p_value']:.4f}"])
    verdict = {
        "first": f"{first} is significantly better than {second}",
        "second": f"{second} is significantly better than {first}",
        None: "Neither is significantly better",
    }[contrast["better"]]
    return (
        f"{_scope(contrast)}\n\n{_columns(rows)}\n\n"
        f"{verdict} in macro-F1 (paired permutation test, p = {contrast['p_value']:.2g})."
    )
