"""True labels beside a system's, brought to the finest levels that the two share."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.evaluation.metrics import confusion_matrix
from polaridad.labels import (
    LEVELS,
    coarsen,
    finest_levels,
    label_key,
    label_names,
    level_of,
    parse_polarities,
    parse_polarity,
    parse_ratings,
)

if TYPE_CHECKING:
    from polaridad.models.model import Model

Advance = Callable[[int, float | None], None]
"""Hears of progress: so many more rows are done, and that share of the whole."""

MOST_LABELS = 1_000
_FEWEST_ROWS_A_STEP = 512
_LABELS_NAMED = 6


def some_of(labels: Iterable[object]) -> str:
    """A few labels for a one-line message."""
    names = sorted({repr(str(label)[:40]) for label in labels})
    return ", ".join(names[:_LABELS_NAMED]) + (", ..." if names[_LABELS_NAMED:] else "")


def _levels_of(labels: Iterable[str]) -> int | None:
    polarities = parse_polarities(labels)
    return finest_levels(polarities.values()) if polarities else None


def _as_polarities(labels: Collection[str]) -> Collection[str]:
    return at_levels(list(set(labels)), 6) if parse_ratings(labels) else labels


def _natural_order(label: str) -> tuple[bool, int, str]:
    """A sort key that puts 10 after 9."""
    return not label.isdecimal(), len(label) if label.isdecimal() else 0, label


def shared_levels(
    gold: Collection[str], *systems: Collection[str], wanted: int | None = None
) -> int | None:
    """The finest levels that the true labels and each system's have, or `wanted` if they reach it.

    None means that labels are not polarities and are compared by name. So are ratings from 1 to
    5, unless levels are wanted or one side has polarities.
    """
    gold = set(gold)
    if len(gold) > MOST_LABELS:
        raise PolaridadError(
            f"there are {len(gold):,} different labels and the limit is {MOST_LABELS:,}: "
            "check the label column"
        )
    if wanted or any(parse_polarity(label) for side in (gold, *systems) for label in set(side)):
        gold, systems = _as_polarities(gold), tuple(map(_as_polarities, systems))
    finest = own = _levels_of(gold)
    for labels in systems:
        polarities = set(filter(None, map(parse_polarity, labels)))
        if finest and polarities:  # any other label of the system's is just a mistake
            finest = min(finest, finest_levels(polarities))
        elif _levels_of(labels):
            odd = some_of(label for label in gold if not parse_polarity(label))
            raise PolaridadError(
                f"the labels {odd} are not polarities, and the predictions are: rename them "
                "(positivo, neutro, negativo; P+, P, NEU, N, N+, NONE; or 1 to 5, with a 5 among "
                "them) or train a model on them"
            )
        elif not set(map(label_key, gold)) & set(map(label_key, labels)):
            raise PolaridadError(
                f"the predictions are {some_of(labels)} but the true labels are {some_of(gold)}: "
                "use the same labels in both"
            )
    if wanted is None:
        return finest
    if wanted not in LEVELS:
        raise PolaridadError(f"levels must be 6, 4 or 3, not {wanted!r}")
    if finest is None:
        raise PolaridadError("these labels are not polarities, so leave levels out")
    if wanted > finest:
        whose = "true labels" if own == finest else "predictions"
        raise PolaridadError(f"the {whose} have {finest} levels, not {wanted}: leave levels out")
    return wanted


def at_levels(labels: Sequence[str], levels: int | None) -> list[str]:
    """Polarities and ratings by their names at these levels; with None, labels as they are."""
    names = {
        label: coarsen(level_of(label) or label, levels) if levels else label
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
        # A label is spelt as the true ones spell it.
        spelt = {
            label_key(name): name for name in [*sorted({*predicted}), *sorted({*label_names(gold)})]
        }
        names = {name: spelt[label_key(name)] for name in {*gold, *predicted}}
        present = {*names.values()}
        labels = [label for label in LEVELS.get(levels or 0, ()) if label in present]
        labels += sorted(present.difference(labels), key=_natural_order)
        place = {label: code for code, label in enumerate(labels)}
        return Outcomes(
            tuple(labels),
            levels,
            np.array([place[names[label]] for label in gold]),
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
    texts: Iterable[str],
    labels: Iterable[object],
    levels: int | None = None,
    threads: int | None = None,
    advance: Advance | None = None,
) -> Outcomes:
    """What a model says of labelled texts, none of them missing."""
    rows, gold = list(texts), [str(label) for label in labels]
    levels = shared_levels(gold, model.labels, wanted=levels)
    step = max(len(rows) // (100 if advance else 1), _FEWEST_ROWS_A_STEP)
    predicted: list[str] = []
    confidence = np.empty(len(rows))
    for start in range(0, len(rows), step):
        results = model.assess(rows[start : start + step], model.levels and levels, threads)
        predicted += results.names()
        confidence[start : start + step] = results.confidence
        if advance:
            advance(results.codes.size, len(predicted) / len(rows))
    if (missing := np.flatnonzero(np.isnan(confidence))).size:
        raise PolaridadError(f"text {missing[0] + 1:,} is missing: leave its row out")
    return Outcomes.of(gold, predicted, levels, confidence)
