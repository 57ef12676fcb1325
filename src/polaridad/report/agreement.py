"""The model's labels against the file's own labels or stars."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.evaluation import metrics
from polaridad.evaluation.outcomes import Outcomes, shared_levels
from polaridad.labels import coarsen, level_of, polarity_value
from polaridad.report.columns import Coded
from polaridad.report.quotes import Quote, first_quotes
from polaridad.report.rows import AssessedRows
from polaridad.report.tallies import Share, share

_SIDES = ("P", "NEU", "N")


class Line(NamedTuple):
    """The texts that have one label or rating in the file."""

    name: str
    counts: list[int]
    """By the model's label."""
    agreeing: int
    """The place in `counts` of those on which the two agree."""


class Agreement(NamedTuple):
    column: str
    stars: bool
    texts: int
    share: Share
    macro_f1: float
    opposite: float | None
    """Of the texts that the file calls positive or negative, those given the other side."""
    labels: tuple[str, ...]
    lines: list[Line]
    disagreeing: list[Quote]


def agreement(rows: AssessedRows) -> Agreement | None:
    """Stars are compared at three levels: few writers agree on what tells four from five."""
    if rows.truth is None or not (names := set(rows.truth.cells.names) - {""}):
        return None
    truth = rows.truth.cells
    known = np.array([name != "" for name in truth.names])[truth.codes]
    stars = rows.truth.stars if rows.polar else None
    outcomes = _outcomes(
        rows, truth, known, shared_levels(names, rows.labels) if stars is None else 3
    )

    wrong = known.copy()
    wrong[known] = ~outcomes.right
    opposite, distance = None, rows.confidence
    if outcomes.levels:
        worth = [polarity_value(level_of(name) or "", 6) for name in truth.names]
        values = np.array(worth)[truth.codes]
        crossed = np.sign(values) * np.array([1, -1, 0])[rows.side] < 0
        opposite = crossed.sum() / np.count_nonzero(values) if values.any() else None
        wrong, distance = crossed if crossed.any() else wrong, np.abs(values - rows.score)
    labels, lines = _by_labels(outcomes) if stars is None else _by_stars(rows, stars)
    return Agreement(
        column=truth.column,
        stars=stars is not None,
        texts=outcomes.right.size,
        share=share(outcomes.right.sum(), outcomes.right.size),
        macro_f1=float(metrics.overall(outcomes.confusion)["macro_f1"]),
        opposite=opposite,
        labels=labels,
        lines=lines,
        disagreeing=first_quotes(rows, wrong, -distance),
    )


def _outcomes(rows: AssessedRows, truth: Coded, known: ndarray, levels: int | None) -> Outcomes:
    """Names are matched once for each pair of labels, not once a row."""
    width = len(rows.labels)
    pairs, places = np.unique((truth.codes * width + rows.codes)[known], return_inverse=True)
    gold = [truth.names[code] for code in pairs // width]
    found = Outcomes.of(gold, [rows.labels[code] for code in pairs % width], levels)
    return replace(found, gold=found.gold[places], predicted=found.predicted[places])


def _by_labels(outcomes: Outcomes) -> tuple[tuple[str, ...], list[Line]]:
    counts: ndarray = outcomes.confusion
    lines = [Line(name, counts[at].tolist(), at) for at, name in enumerate(outcomes.labels)]
    return outcomes.labels, [line for line in lines if any(line.counts)]


def _by_stars(rows: AssessedRows, stars: ndarray) -> tuple[tuple[str, ...], list[Line]]:
    sides = np.array([_SIDES.index(coarsen(label, 3)) for label in rows.labels])[rows.codes]
    return _SIDES, [
        Line(
            "★" * rating,
            np.bincount(sides[stars == rating], minlength=len(_SIDES)).tolist(),
            1 + int(np.sign(3 - rating)),
        )
        for rating in np.unique(stars[stars > 0]).tolist()[::-1]
    ]
