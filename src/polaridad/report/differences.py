"""Whether two balances differ by more than chance.

A test gives a z-score. A verdict is 1 for better, -1 for worse, and 0 if they cannot be told apart.
"""

from statistics import NormalDist
from typing import Any

import numpy as np
from numpy import ndarray

from polaridad.report.tallies import Tally

FALSE_ALARMS = 0.05
"""The chance that a report claims any difference when there is none. Its sections share it."""
FEWEST_TESTED = 10


def compare(one: Tally, other: Tally, covariance: Any = 0.0) -> ndarray:
    """Positive where `one` has the higher balance; NaN where either has too few texts.

    `covariance` is that of the two means, for sets that have texts in common.
    """
    sizes = np.maximum(one.total, 1), np.maximum(other.total, 1)
    both, spread = one + other, 1 / sizes[0] + 1 / sizes[1]
    # When nearly all texts are on one side, each estimate alone is too bold in one direction.
    variance = np.maximum(
        both.variance * spread, one.variance / sizes[0] + other.variance / sizes[1]
    )
    score = _z_score(one.mean - other.mean, variance - 2 * covariance, both, spread)
    return np.where(np.minimum(*sizes) >= FEWEST_TESTED, score, np.nan)


def compare_within_groups(one: Tally, other: Tally) -> tuple[float, float, float] | None:
    """Both balances with the same weight on each group, and Cochran, Mantel and Haenszel's test.

    None if too few texts are in groups that both have.
    """
    both = one + other
    weights = one.total * other.total / np.maximum(both.total, 1)
    if (weight := weights.sum()) < FEWEST_TESTED / 2:
        return None
    first, second = weights @ one.mean / weight, weights @ other.mean / weight
    variance = weights @ (both.variance * both.total / np.maximum(both.total - 1, 1)) / weight**2
    return first, second, float(_z_score(first - second, variance, both.together(), 1 / weight))


def _z_score(gap: Any, variance: Any, texts: Tally, spread: Any) -> ndarray:
    """Counts move in steps, so half a step proves nothing; nor does a gap that rounding hides."""
    step = np.where((texts.positive > 0) & (texts.negative > 0), 2, 1)
    beyond = np.maximum(np.abs(gap) - step * spread / 2, 0) * (np.abs(gap) > step / 100)
    return np.sign(gap) * beyond / np.sqrt(np.maximum(variance, 1e-12))


def verdicts(scores: Any, false_alarms: float) -> ndarray:
    """By Holm's method: with that chance at most, any of the verdicts is a false one."""
    scores = np.asarray(scores, float)
    flat, found = scores.ravel(), np.zeros(scores.size, int)
    tested = np.flatnonzero(~np.isnan(flat))
    for rank, at in enumerate(tested[np.argsort(-np.abs(flat[tested]))]):
        if 2 * NormalDist().cdf(-abs(flat[at])) * (tested.size - rank) > false_alarms:
            break
        found[at] = np.sign(flat[at])
    return found.reshape(scores.shape)
