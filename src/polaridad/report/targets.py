"""How the texts treat each of the named targets."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.report.differences import compare, verdicts
from polaridad.report.rows import UNNAMED, AssessedRows
from polaridad.report.tallies import Tally


class Target(NamedTuple):
    name: str
    tally: Tally
    """Of the texts that name it, by their polarity towards it."""
    worse_than: list[str]


def targets(rows: AssessedRows, false_alarms: float) -> list[Target]:
    """The lowest balance first, and last those that no text names."""
    found = [
        Target(name, Tally(np.array([(signs == sign).sum() for sign in (1, -1, 0)])), [])
        for name, signs in rows.targets.items()
    ]
    found.sort(key=lambda target: (not target.tally.total, target.tally.mean))
    pairs = list(combinations([target for target in found if target.tally.total], 2))
    errors = {target.name: _errors(rows.targets[target.name], target.tally) for target in found}
    # Texts that praise one rival and attack the other make the gap between them less sure.
    scores = [compare(a.tally, b.tally, errors[a.name] @ errors[b.name]) for a, b in pairs]
    for (lower, higher), verdict in zip(pairs, verdicts(scores, false_alarms), strict=True):
        if verdict:
            lower.worse_than.append(higher.name)
    return found


def _errors(signs: ndarray, tally: Tally) -> ndarray:
    """How far each text pulls the target's mean."""
    return np.where(signs == UNNAMED, 0, signs - tally.mean) / max(tally.total, 1)
