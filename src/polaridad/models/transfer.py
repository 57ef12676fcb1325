"""Starting a user's model from what a bundled one knows."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray
from scipy.optimize import linear_sum_assignment

from polaridad.labels import LEVELS
from polaridad.models.heads import Head, polarity_groups
from polaridad.models.results import Results

_ROWS_TO_GUESS_FROM = 5_000


def carried_over(
    base: Head, labels: Sequence[str], polarities: Sequence[str]
) -> tuple[Head, ndarray]:
    """A head for labels that stand for these polarities, and the matrix from `base`'s outputs."""
    head = Head(tuple(labels), polarity_groups(polarities))
    group_of = {base.labels[label]: g for g, group in enumerate(base.groups) for label in group}
    groups = [group_of[polarities[group[0]]] for group in head.groups]
    splits = [len(base.groups) + base.splits.index(groups[group]) for group in head.splits]
    return head, np.eye(base.width)[:, groups + splits]


def guess_polarities(base: Head, outputs: ndarray, codes: ndarray, count: int) -> list[str] | None:
    """What each label stands for, such as 1 to 5 stars, if the base model's view bears it out."""
    rows = [np.flatnonzero(codes == code)[:_ROWS_TO_GUESS_FROM] for code in range(count)]
    nobody = np.empty(0, np.int64)
    best, highest = None, np.log(1 / count)
    for levels in sorted(levels for levels in LEVELS if levels >= count):
        views = [Results(base, outputs[own], nobody, nobody, levels) for own in rows]
        shares = np.array([view.probabilities.mean(axis=0) for view in views])
        _, chosen = linear_sum_assignment(np.log(shares + 1e-9), maximize=True)
        polarities = [LEVELS[levels][place] for place in chosen]
        head, mix = carried_over(base, polarities, polarities)
        chances = [head.probabilities(outputs[own] @ mix)[:, code] for code, own in enumerate(rows)]
        # Mixing with chance forgives a few confident misses.
        fit = np.mean([np.log((chance + 1 / count) / 2).mean() for chance in chances])
        if fit > highest:
            best, highest = polarities, fit
    return best
