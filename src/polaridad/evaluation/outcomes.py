"""True labels beside a system's, brought to the finest levels that the two share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.evaluation.metrics import confusion_matrix
from polaridad.labels import LEVELS, coarsen, finest_levels, parse_polarities, parse_polarity

if TYPE_CHECKING:
    from polaridad.models.model import Model
    from polaridad.text.batches import Texts

MOST_LABELS = 1_000
_LABELS_NAMED = 6


def some_of(labels: Iterable[object]) -> str:
    """A few labels for a one-line message."""
    names = sorted({repr(str(label)[:40]) for label in labels})
    return ", ".join(names[:_LABELS_NAMED]) + (", ..." if names[_LABELS_NAMED:] else "")


def _levels_of(labels: Iterable[str]) -> int | None:
    polarities = parse_polarities(labels)
    return finest_levels(polarities.values()) if polarities else None


def _key(label: str) -> str:
    return parse_polarity(label) or label.casefold()


def shared_levels(
    gold: Collection[str], *systems: Collection[str], wanted: int | None = None
) -> int | None:
    """The finest levels that the true labels and each system's have, or `wanted` if they reach it.

    None means that labels are not polarities and are compared by name.
    """
    gold = set(gold)
    if len(gold) > MOST_LABELS:
        raise PolaridadError(
            f"there are {len(gold):,} different labels and the limit is {MOST_LABELS:,}: "
            "check the label column"
        )
    own, theirs = _levels_of(gold), [_levels_of(labels) for labels in systems]
    for labels, levels in zip(systems, theirs, strict=True):
        if levels and not own:
            odd = some_of(label for label in gold if not parse_polarity(label))
            raise PolaridadError(
                f"the labels {odd} are not polarities, which is what the model gives: rename them "
                "(positivo, neutro, negativo or P+, P, NEU, N, N+, NONE) or train a model on them"
            )
        if not levels and not set(map(_key, gold)) & set(map(_key, labels)):
            raise PolaridadError(
                f"the model gives {some_of(labels)} but the rows have {some_of(gold)}: "
                "check the label column and the model"
            )
    finest = min(levels or 0 for levels in (own, *theirs)) or None
    if wanted is None:
        return finest
    if wanted not in LEVELS:
        raise PolaridadError(f"levels must be 6, 4 or 3, not {wanted!r}")
    if finest is None:
        raise PolaridadError("these labels are not polarities, so leave levels out")
    if wanted > finest:
        whose = "the rows' labels have" if own == finest else "the model gives"
        raise PolaridadError(f"{whose} only {finest} levels, not {wanted}: leave levels out")
    return wanted


def at_levels(labels: Sequence[str], levels: int | None) -> list[str]:
    """Polarities, however spelt, by their names at these levels; with None, labels as they are."""
    names = {
        label: coarsen(parse_polarity(label) or label, levels) if levels else label
        for label in set(labels)
    }
    return [names[label] for label in labels]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each row's true and predicted label, as places in `labels`."""

    labels: tuple[str, ...]
    levels: int | None
    gold: ndarray
    predicted: ndarray
    confidence: ndarray | None = None

    @staticmethod
    def of(
        gold: Sequence[str],
        predicted: Sequence[str],
        levels: int | None,
        confidence: ndarray | None = None,
    ) -> "Outcomes":
        """`levels` comes from `shared_levels`."""
        if len(gold) != len(predicted) or not len(gold):
            raise PolaridadError(f"there are {len(predicted):,} texts and {len(gold):,} labels")
        gold, predicted = at_levels(gold, levels), at_levels(predicted, levels)
        true = set(gold)
        # `Queja` and `queja`, or `P` and `positivo`, are one label unless the rows have both.
        spelt = {_key(label): label for label in sorted(true)}
        names = {
            name: name if name in true else spelt.get(_key(name), name) for name in {*predicted}
        }
        labels = sorted(true | {*names.values()}, key=LEVELS[levels].index if levels else None)
        place = {label: code for code, label in enumerate(labels)}
        return Outcomes(
            tuple(labels),
            levels,
            np.array([place[label] for label in gold]),
            np.array([place[names[label]] for label in predicted]),
            confidence,
        )

    @cached_property
    def right(self) -> ndarray:
        return self.gold == self.predicted

    @cached_property
    def confusion(self) -> ndarray:
        return confusion_matrix(self.gold, self.predicted, len(self.labels))


def judge(
    model: "Model",
    texts: "Texts",
    labels: Sequence[str],
    levels: int | None = None,
    threads: int | None = None,
) -> Outcomes:
    """What a model says of labelled texts, none of them missing."""
    levels = shared_levels(labels, model.labels, wanted=levels)
    results = model.assess(texts, levels, threads)
    if (missing := np.flatnonzero(results.codes < 0)).size:
        raise PolaridadError(f"text {missing[0] + 1:,} is missing: leave its row out")
    return Outcomes.of(labels, results.names(), levels, results.confidence)
