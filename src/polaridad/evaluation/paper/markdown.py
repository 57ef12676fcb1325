"""A study's results as a Markdown page."""

from collections.abc import Iterable, Sequence
from typing import Any

from polaridad.evaluation.paper.experiments import FOLDS, TABLE_1_COLUMNS
from polaridad.evaluation.significance import SIGNIFICANCE_LEVEL

_FIGURES = {
    "accuracy": "accuracy",
    "macro_recall": "recall",
    "macro_precision": "precision",
    "macro_f1": "macro-F1",
    "tass_f1": "TASS F1",
}


def _number(value: float | None, sign: str = "") -> str:
    return "" if value is None else f"{value:{sign}.3f}".replace("0.", ".")


def _range(interval: Sequence[float], sign: str = "") -> str:
    return " to ".join(_number(end, sign) for end in interval)


def _spread(cell: dict[str, Any]) -> str:
    return " ± ".join(filter(None, [_number(cell["mean"]), _number(cell["deviation"])]))


def _p_value(value: float) -> str:
    return "< .001" if value < 0.001 else _number(value)


def _table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _splits(count: int) -> str:
    return f"Mean ± standard deviation over {count} splits" if count > 1 else "One split"


def _submitted(results: dict[str, Any]) -> str:
    folds = "10-fold" if results["splits"] == FOLDS else "one split"
    rows = [
        ["published", scored_on, 6, "one-vs-rest", *map(_number, map(figures.get, _FIGURES)), ""]
        for scored_on, figures in results["published"].items()
    ]
    for row in results["submitted"]:
        merged = row["trained_at"] != row["levels"]
        rows.append(
            [
                "ours",
                f"{folds if row['scored_on'] == 'folds' else 'test file'}, {row['rows']:,} rows",
                f"{row['levels']}{', merged from 6' * merged}",
                row["strategy"],
                *(_number(row[name]) for name in _FIGURES),
                _range(row["intervals"]["macro_f1"]),
            ]
        )
    titles = ["", "scored on", "levels", "SVM", *_FIGURES.values(), "macro-F1, 95% interval"]
    return _table(titles, rows)


def _table_1(results: dict[str, Any]) -> str:
    rows = []
    for row in results["table_1"]:
        cells = row["f1"].values()
        rows.append([row["representation"], row["terms"], "ours", *map(_spread, cells)])
        rows.append(["", "", "published", *(_number(cell["published"]) for cell in cells)])
    return _table(["representation", "terms", "", *TABLE_1_COLUMNS[:-1], "macro-F1"], rows)


def _figure_1(results: dict[str, Any]) -> str:
    lines: dict[tuple[str, str], list[str]] = {}
    for point in results["figure_1"]:
        lines.setdefault((point["model"], point["terms"]), []).append(_spread(point))
    titles = dict.fromkeys(f"{point['topics']} topics" for point in results["figure_1"])
    return _table(["model", "terms", *titles], [[*line, *cells] for line, cells in lines.items()])


def _steps(results: dict[str, Any]) -> str:
    titles = ["step", "macro-F1 without it", "its gain", "95% interval", "p", "p, Holm"]
    rows = [
        [
            row["step"],
            _number(row["without"]),
            _number(row["gain"], "+"),
            _range(row["interval"], "+"),
            _p_value(row["p_value"]),
            _p_value(row["holm_p_value"]),
        ]
        for row in results["steps"]
    ]
    return _table(titles, rows)


def headline(results: dict[str, Any]) -> str:
    """The submitted system's score, and the answer to the paper's open question."""
    system, phonetics = results["submitted"][0], results["steps"][0]
    method, published = "by 10-fold cross-validation", "10-fold"
    if results["splits"] < FOLDS:
        method, published = "on one split", "one split of 722"
    verdict = "significant" if phonetics["p_value"] < SIGNIFICANCE_LEVEL else "not significant"
    return (
        f"The submitted system gets a macro-F1 of {_number(system['macro_f1'])} {method} "
        f"(published: {_number(results['published'][published]['macro_f1'])}).\n"
        f"The phonetic step changes it by {_number(phonetics['gain'], '+')} (95% interval "
        f"{_range(phonetics['interval'], '+')}, p {_p_value(phonetics['p_value'])}): {verdict}."
    )


def page(results: dict[str, Any], plots: bool) -> str:
    sections = [
        "# The paper's experiments",
        f"{results['rows']:,} texts, shuffled with seed {results['seed']} into ten folds. "
        "A split holds one fold out, and everything is fitted on the other nine.",
        headline(results),
        "## The submitted system",
        _submitted(results),
        "## Table 1: F1 by class",
        f"{_splits(results['splits'])}. The published figures are from one unknown split.",
        _table_1(results),
        "![Our macro-F1 and the published one](table1.png)" * plots,
        "## Figure 1: macro-F1 by number of topics",
        f"{_splits(results['figure_splits'])}.",
        _figure_1(results),
        "![Macro-F1 by number of topics](figure1.png)" * plots,
        "## What each normaliser step gains",
        "Paired bootstrap intervals and paired permutation tests, over the held-out rows. "
        f"Holm's correction is for the {len(results['steps'])} tests.",
        _steps(results),
        "![The gain of each step](steps.png)" * plots,
    ]
    return "\n\n".join(filter(None, sections)) + "\n"
