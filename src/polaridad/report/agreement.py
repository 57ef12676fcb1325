"""The model's labels against the file's own labels or stars."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.evaluation import metrics
from polaridad.evaluation.outcomes import Outcomes, shared_levels
from polaridad.labels import coarsen, level_of, parse_ratings, polarity_value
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
    truth = rows.truth
    if truth is None or not (names := set(truth.names) - {""}):
        return None
    known = np.array([name != "" for name in truth.names])[truth.codes]
    gold = np.array(truth.names, object)[truth.codes[known]].tolist()
    given = np.array(rows.labels, object)[rows.codes[known]].tolist()
    ratings = parse_ratings(names) if rows.polar else None
    outcomes = Outcomes.of(gold, given, 3 if ratings else shared_levels(names, rows.labels))

    wrong = known.copy()
    wrong[known] = ~outcomes.right
    opposite, distance = None, rows.confidence
    if outcomes.levels:
        worth = [polarity_value(level_of(name) or "", 6) for name in truth.names]
        values = np.array(worth)[truth.codes]
        crossed = np.sign(values) * np.array([1, -1, 0])[rows.side] < 0
        opposite = crossed.sum() / np.count_nonzero(values) if values.any() else None
        wrong, distance = crossed if crossed.any() else wrong, np.abs(values - rows.score)
    labels, lines = _by_stars(rows, ratings) if ratings else _by_labels(outcomes)
    return Agreement(
        column=truth.column,
        stars=bool(ratings),
        texts=len(gold),
        share=share(outcomes.right.sum(), len(gold)),
        macro_f1=float(metrics.overall(outcomes.confusion)["macro_f1"]),
        opposite=opposite,
        labels=labels,
        lines=lines,
        disagreeing=first_quotes(rows, wrong, -distance),
    )


def _by_labels(outcomes: Outcomes) -> tuple[tuple[str, ...], list[Line]]:
    counts: ndarray = outcomes.confusion
    lines = [Line(name, counts[at].tolist(), at) for at, name in enumerate(outcomes.labels)]
    return outcomes.labels, [line for line in lines if any(line.counts)]


def _by_stars(rows: AssessedRows, ratings: dict[str, int]) -> tuple[tuple[str, ...], list[Line]]:
    assert rows.truth
    stars = np.array([ratings.get(name, 0) for name in rows.truth.names])[rows.truth.codes]
    sides = np.array([_SIDES.index(coarsen(label, 3)) for label in rows.labels])[rows.codes]
    return _SIDES, [
        Line(
            "★" * rating,
            np.bincount(sides[stars == rating], minlength=len(_SIDES)).tolist(),
            1 + int(np.sign(3 - rating)),
        )
        for rating in sorted(set(ratings.values()), reverse=True)
    ]
