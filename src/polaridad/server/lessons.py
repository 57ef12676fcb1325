"""Retraining a bundled model on the texts that the user chose to label.

Those labelled at random are never learnt from: a model that had seen them would pass its check.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from polaridad.errors import PolaridadError
from polaridad.evaluation.validation import assign_folds
from polaridad.labels import LEVELS
from polaridad.learning.training import train
from polaridad.models.model import Model, load
from polaridad.report.own_labels import OwnLabel

_FOLDS, _FEWEST_OF_EACH = 5, 2


@dataclass(eq=False)
class TooFewLabels(PolaridadError):
    each: int

    def __str__(self) -> str:
        return f"retraining needs {self.each} chosen texts with each label"


class Lesson:
    def __init__(
        self, base: str, texts: Sequence[str], labels: Sequence[OwnLabel], threads: int | None
    ) -> None:
        self._base, self._threads = base, threads
        self._texts = np.array(texts, object)
        self._labels = np.array([own.label for own in labels], object)
        self._chosen = np.array([own.pick == "chosen" for own in labels], bool)
        counts = Counter(self._labels[self._chosen])
        # A model cannot give a label that it was never shown.
        if min(counts[label] for label in LEVELS[3]) < _FEWEST_OF_EACH:
            raise TooFewLabels(_FEWEST_OF_EACH)

    def model(self) -> Model:
        return self._trained(self._chosen)

    def outcome(self) -> dict[str, Any]:
        """Each text is judged by a model that did not learn from it."""
        chosen, folds = self._chosen, np.full(self._chosen.size, -1)
        folds[chosen] = assign_folds(self._texts[chosen], self._labels[chosen].tolist(), _FOLDS, 0)
        before = self._right(load(self._base), np.ones_like(chosen))
        after = np.empty_like(before)
        for fold in set(folds):
            held_out = folds == fold
            after[held_out] = self._right(self._trained(chosen & ~held_out), held_out)
        # By chance alone, gains and losses would differ by about the root of their number.
        helped = bool(after.sum() - before.sum() > np.sqrt((after != before).sum()))
        counts = {"before": int(before.sum()), "after": int(after.sum()), "total": chosen.size}
        return counts | {"helped": helped}

    def _trained(self, rows: np.ndarray) -> Model:
        return train(self._texts[rows], self._labels[rows], self._base, self._threads)

    def _right(self, model: Model, rows: np.ndarray) -> np.ndarray:
        return self._labels[rows] == model.predict(self._texts[rows], 3, self._threads)
