"""How much of a figure is luck: bootstrap intervals and a paired test.

Rows with the same true and predicted labels are interchangeable, so we draw how many of each kind
there are. That is the same as drawing rows, and costs the same for a million as for a hundred.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.evaluation.metrics import overall_from_totals
from polaridad.evaluation.outcomes import Outcomes

SIGNIFICANCE_LEVEL = 0.05
_DRAWS = 5_000
_TIE = 1e-12

Interval = tuple[float, float]


class Difference(NamedTuple):
    """The first system's figure minus the second's."""

    first: float
    second: float
    difference: float
    interval: Interval
    standard_error: float
    p_value: float


def _kinds(*columns: ndarray) -> tuple[ndarray, ndarray]:
    """The distinct combinations of codes, a row for each column, and how often each occurs."""
    shape = (max(column.max() for column in columns) + 1,) * len(columns)
    cells, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    return np.array(np.unravel_index(cells, shape)), counts


def _figures(gold: ndarray, predicted: ndarray, counts: ndarray) -> dict[str, ndarray]:
    """The figures for each row of `counts`, which says how often each kind of row occurs."""
    size = max(gold.max(), predicted.max()) + 1

    def total(codes: ndarray, kinds: ndarray | slice) -> ndarray:
        return np.array([np.bincount(codes[kinds], row[kinds], size) for row in counts])

    every = slice(None)
    return overall_from_totals(
        total(gold, gold == predicted), total(gold, every), total(predicted, every)
    )


def _resample(counts: ndarray, random: np.random.Generator) -> ndarray:
    # Hundreds of labels make so many kinds of row that fewer draws must do.
    draws = int(np.clip(20_000_000 // counts.size, 200, _DRAWS))
    return random.multinomial(counts.sum(), counts / counts.sum(), draws)


def _middle(values: ndarray) -> Interval:
    low, high = np.quantile(values, [SIGNIFICANCE_LEVEL / 2, 1 - SIGNIFICANCE_LEVEL / 2])
    return float(low), float(high)


def intervals(outcomes: Outcomes, seed: int = 0) -> dict[str, Interval]:
    """A 95% percentile bootstrap interval for each overall figure."""
    (gold, predicted), counts = _kinds(outcomes.gold, outcomes.predicted)
    figures = _figures(gold, predicted, _resample(counts, np.random.default_rng(seed)))
    return {name: _middle(values) for name, values in figures.items()}


def paired_test(first: Outcomes, second: Outcomes, seed: int = 0) -> dict[str, Difference]:
    """For each overall figure, the difference between two systems on the same rows.

    The interval is a paired bootstrap. The two-sided p-value is the share of random swaps of the
    systems' answers, row by row, that give a difference at least as large.
    """
    _, places = np.unique([*first.labels, *second.labels], return_inverse=True)
    own, other = np.split(places, [len(first.labels)])
    if not np.array_equal(own[first.gold], other[second.gold]):
        raise PolaridadError("a paired test needs the same rows, at the same levels")
    (gold, one, two), counts = _kinds(
        own[first.gold], own[first.predicted], other[second.predicted]
    )
    random = np.random.default_rng(seed)
    drawn = np.vstack([counts, _resample(counts, random)])  # row 0 is what was observed
    ones, twos = _figures(gold, one, drawn), _figures(gold, two, drawn)

    swapped = random.binomial(counts, 0.5, (len(drawn) - 1, counts.size))
    both, shares = np.tile(gold, 2), np.hstack([counts - swapped, swapped])
    mixed_ones = _figures(both, np.concatenate([one, two]), shares)
    mixed_twos = _figures(both, np.concatenate([two, one]), shares)

    differences = {}
    for name in ones:
        gaps = ones[name] - twos[name]
        as_large = np.abs(mixed_ones[name] - mixed_twos[name]) >= abs(gaps[0]) - _TIE
        differences[name] = Difference(
            float(ones[name][0]),
            float(twos[name][0]),
            float(gaps[0]),
            _middle(gaps[1:]),
            float(gaps[1:].std()),
            float((as_large.sum() + 1) / (as_large.size + 1)),
        )
    return differences


def holm(p_values: list[float]) -> list[float]:
    """The p-values, corrected by Holm's method for being several tests."""
    order = np.argsort(p_values)
    scaled = np.array(p_values)[order] * np.arange(order.size, 0, -1)
    return np.maximum.accumulate(scaled).clip(0, 1)[np.argsort(order)].tolist()
