"""From a model's raw outputs to labels and probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.labels import LEVELS, coarsen, finest_levels, level_of, parse_ratings, polarity_value

MAIN, OPINIONS, EMOTIONS = "polarity", "opinions", "emotions"
"""The names of heads. The main one gives a model's labels, be they polarities or not."""


def sigmoid(logits: ndarray) -> ndarray:
    return (1 + np.tanh(logits.astype(np.float64) / 2)) / 2


def softmax(logits: ndarray) -> ndarray:
    # Rows are short, so reducing over the transposed array is several times faster.
    columns = np.ascontiguousarray(logits.T, np.float64)
    odds = np.exp(columns - columns.max(axis=0))
    return (odds / odds.sum(axis=0)).T


@dataclass(frozen=True)
class ChoiceHead:
    """One of several labels, chosen in two steps: a group, then one of its one or two labels.

    There is an output for each group, then one for each group of two, positive for its second
    label. With `pairwise`, each label is its own group and there is an output for each pair.
    """

    kind: ClassVar[str] = "choice.v1"

    labels: tuple[str, ...]
    groups: tuple[tuple[int, ...], ...]
    voting: Literal["direct", "pairwise"] = "direct"
    sharpness: float = 1.0

    def __post_init__(self) -> None:
        members = sorted(label for group in self.groups for label in group)
        if (
            members != list(range(len(set(self.labels))))
            or not len(members) == len(self.labels) > 1
            or not all(isinstance(label, str) for label in self.labels)
            or not all(len(group) in (1, 2) for group in self.groups)
            or self.voting not in ("direct", "pairwise")
            or (self.voting == "pairwise" and self.splits)
            or not 0 < self.sharpness < 1e6
        ):
            raise ValueError("the labels and their groups do not agree")

    @staticmethod
    def flat(labels: Sequence[str], pairwise: bool = False) -> "ChoiceHead":
        groups = tuple((label,) for label in range(len(labels)))
        return ChoiceHead(tuple(labels), groups, "pairwise" if pairwise else "direct")

    @cached_property
    def splits(self) -> list[int]:
        """The groups of two labels."""
        return [number for number, group in enumerate(self.groups) if len(group) == 2]

    @cached_property
    def width(self) -> int:
        count = len(self.groups)
        return count * (count - 1) // 2 if self.voting == "pairwise" else count + len(self.splits)

    @cached_property
    def polarities(self) -> tuple[str, ...]:
        """Each label's level, if the labels are levels or ratings from 1 to 5; else empty."""
        if set(self.labels) <= set(LEVELS[6]) or parse_ratings(self.labels):
            return tuple(level_of(label) or label for label in self.labels)
        return ()

    @cached_property
    def levels(self) -> int | None:
        return finest_levels(self.polarities) if self.polarities else None

    @cached_property
    def neutral(self) -> int | None:
        """The place of the label for a text that says nothing, if there is one."""
        named = [label for label in ("NONE", "NEU") if self.levels and label in self.labels]
        return self.labels.index(named[0]) if named else None

    @cached_property
    def _views(self) -> dict[int | None, tuple[tuple[str, ...], ndarray]]:
        views: dict[int | None, tuple[tuple[str, ...], ndarray]] = {}
        views[None] = self.labels, np.arange(len(self.labels))
        for levels in (levels for levels in LEVELS if self.levels and levels <= self.levels):
            merged = [coarsen(label, levels) for label in self.polarities]
            names = tuple(name for name in LEVELS[levels] if name in merged)
            views[levels] = names, np.array([names.index(name) for name in merged])
        return views

    def view(self, levels: int | None) -> tuple[tuple[str, ...], ndarray]:
        """The labels at these levels, and the place among them of each finest label."""
        if levels in self._views:
            return self._views[levels]
        if self.levels is None:
            raise PolaridadError("this model's labels are not polarities, so leave levels out")
        choices = " or ".join(str(levels) for levels in self._views if levels)
        raise PolaridadError(f"this model gives {choices} levels, not {levels!r}")

    def merged(self, probabilities: ndarray, levels: int | None) -> ndarray:
        """The finest labels' probabilities, added up for the labels at these levels."""
        labels, places = self.view(levels)
        merged = np.zeros((len(probabilities), len(labels)), order="F")
        for finest, place in enumerate(places):
            merged[:, place] += probabilities[:, finest]
        return merged

    def group_logits(self, outputs: ndarray) -> ndarray:
        count = len(self.groups)
        if self.voting == "direct":
            return outputs[:, :count]
        # As in scikit-learn: votes, with ties broken by the summed margins.
        votes, margins = np.zeros((2, len(outputs), count))
        for pair, (first, second) in enumerate(combinations(range(count), 2)):
            votes[:, first] += outputs[:, pair] <= 0
            votes[:, second] += outputs[:, pair] > 0
            margins[:, first] -= outputs[:, pair]
            margins[:, second] += outputs[:, pair]
        return votes + margins / (3 * (np.abs(margins) + 1))

    @cached_property
    def _choices(self) -> tuple[ndarray, ndarray]:
        """For each group, its first and last label and the output that picks between them."""
        columns = np.zeros(len(self.groups), np.intp)
        columns[self.splits] = range(len(self.groups), len(self.groups) + len(self.splits))
        return np.array([(group[0], group[-1]) for group in self.groups]).ravel(), columns

    def decide(self, outputs: ndarray) -> ndarray:
        """The finest label. Coarser ones are read off it, so they cannot contradict it."""
        labels, columns = self._choices
        group = self.group_logits(outputs).argmax(axis=1)
        return labels[2 * group + (outputs[np.arange(len(outputs)), columns[group]] > 0)]

    def probabilities(self, outputs: ndarray) -> ndarray:
        shares = softmax(self.group_logits(outputs) * self.sharpness)
        result = np.empty((len(outputs), len(self.labels)), order="F")
        result[:, [group[0] for group in self.groups]] = shares
        for column, group in enumerate(self.splits, len(self.groups)):
            first, second = self.groups[group]
            lean = sigmoid(outputs[:, column])
            result[:, first], result[:, second] = (
                shares[:, group] * (1 - lean),
                shares[:, group] * lean,
            )
        return result

    def expected_polarity(self, probabilities: ndarray) -> ndarray:
        """From -1 to 1, for a head whose labels are polarities."""
        score = np.zeros(len(probabilities))
        for column, label in enumerate(self.polarities):
            score += polarity_value(label, self.levels or 6) * probabilities[:, column]
        return score


@dataclass(frozen=True)
class FlagsHead:
    """Several labels at once: each has an output, and a probability of its own."""

    kind: ClassVar[str] = "flags.v1"

    labels: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.labels)


class Span(NamedTuple):
    """An opinion as a run of word pieces, from `first` to `last`."""

    first: int
    last: int
    aspect: str
    polarity: str
    confidence: float
    implied: bool


@dataclass(frozen=True)
class WordsHead:
    """For each word piece, three choices: its place in an opinion, a polarity and an aspect."""

    kind: ClassVar[str] = "words.v1"
    places: ClassVar[tuple[str, ...]] = ("outside", "begins", "continues", "implied")

    polarities: tuple[str, ...]
    aspects: tuple[str, ...]
    threshold: float
    """How likely a piece must be to begin an opinion, or to continue one."""

    @property
    def width(self) -> int:
        return len(self.places) + len(self.polarities) + len(self.aspects)

    def polarity_shares(self, outputs: ndarray) -> ndarray:
        return softmax(outputs[:, len(self.places) : -len(self.aspects)])

    def spans(self, outputs: ndarray) -> list[Span]:
        _, named, continues, implied = softmax(outputs[:, : len(self.places)]).T
        begins = named + implied
        if not (firsts := np.flatnonzero(begins > self.threshold).tolist()):
            return []
        goes_on = [*((continues > self.threshold) & (continues > begins)).tolist(), False]
        polarities, aspects = (
            self.polarity_shares(outputs),
            softmax(outputs[:, -len(self.aspects) :]),
        )
        spans: list[Span] = []
        for first in firsts:
            if spans and first <= spans[-1].last:
                continue
            last = first
            while goes_on[last + 1]:
                last += 1
            shares = polarities[first : last + 1].mean(axis=0)
            aspect = self.aspects[aspects[first : last + 1].sum(axis=0).argmax()]
            confidence, hinted = float(begins[first] * shares.max()), implied[first] > named[first]
            polarity = self.polarities[shares.argmax()]
            spans.append(Span(first, last, aspect, polarity, confidence, bool(hinted)))
        return spans


Head = ChoiceHead | FlagsHead | WordsHead


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def head_from_dict(told: dict[str, Any]) -> Head:
    kinds: dict[str, Any] = {head.kind: head for head in (ChoiceHead, FlagsHead, WordsHead)}
    return kinds[told["kind"]](**{name: _frozen(told[name]) for name in told.keys() - {"kind"}})
