"""Starting a user's model from what a bundled one knows."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray
from scipy.optimize import linear_sum_assignment

from polaridad.labels import LEVELS
from polaridad.models.heads import ChoiceHead, softmax

_ROWS_TO_GUESS_FROM = 5_000
# Three labels are far likelier to be P, NEU and N than P+, P and N; in log-likelihood.
_EVIDENCE_FOR_FINER = 4


def carry_over(base: ChoiceHead, polarities: Sequence[str]) -> ndarray:
    """The matrix that turns the base model's outputs into a logit for each of these polarities."""
    mix = np.zeros((base.width, len(polarities)))
    for number, group in enumerate(base.groups):
        family = [base.labels[label] for label in group]
        columns = [polarities.index(name) for name in family if name in polarities]
        mix[number, columns] = 1
        if len(columns) == 2:
            mix[len(base.groups) + base.splits.index(number), columns] = -0.5, 0.5
    return mix


def guess_polarities(
    base: ChoiceHead, outputs: ndarray, codes: ndarray, count: int
) -> list[str] | None:
    """What each label stands for, such as 1 to 5 stars, if the base model's view bears it out."""
    rows = [np.flatnonzero(codes == code)[:_ROWS_TO_GUESS_FROM] for code in range(count)]
    finest = np.array([base.probabilities(outputs[own]).mean(axis=0) for own in rows])
    best, highest = None, np.log(1 / count)
    for levels in sorted(levels for levels in LEVELS if levels >= count):
        shares = base.merged(finest, levels)
        _, chosen = linear_sum_assignment(np.log(shares + 1e-9), maximize=True)
        polarities = [LEVELS[levels][place] for place in chosen]
        mix = carry_over(base, polarities)
        chances = [softmax(outputs[own] @ mix)[:, code] for code, own in enumerate(rows)]
        # Mixing with chance forgives a few confident misses.
        fit = np.mean([np.log((chance + 1 / count) / 2).mean() for chance in chances])
        if fit > highest:
            best, highest = polarities, fit + _EVIDENCE_FOR_FINER / sum(map(len, rows))
    return best
