"""What a model says of some texts."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray

from polaridad.models.heads import Head


class Probabilities(ndarray):
    """An array whose last axis follows `labels`; `probabilities["P"]` is that label's column."""

    labels: tuple[str, ...] = ()

    def __array_finalize__(self, source: Any) -> None:
        self.labels = getattr(source, "labels", ())

    def __reduce__(self) -> tuple[Any, ...]:
        return ndarray.view, (self.view(ndarray), Probabilities), vars(self)

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            key = ..., dict(zip(self.labels, range(len(self.labels)), strict=True))[key]
        return self.view(ndarray)[key]

    def __array_wrap__(self, array: ndarray, context: Any = None, scalar: bool = False) -> Any:
        return array[()] if scalar else array.view(ndarray)


class Results:
    """A row for each text. Each figure is worked out when it is first asked for."""

    def __init__(
        self, head: Head, outputs: ndarray, blank: ndarray, missing: ndarray, levels: int | None
    ) -> None:
        self.labels, self._places = head.view(levels)
        self._head, self._outputs, self._missing = head, outputs, missing
        # Whatever a model has learnt, an empty text has no polarity.
        neutral = [label for label in ("NONE", "NEU") if head.levels and label in head.labels]
        self._blank = (blank, head.labels.index(neutral[0])) if neutral else None

    @cached_property
    def codes(self) -> ndarray:
        """Each text's place in `labels`, or -1 for a missing text."""
        finest = self._head.decide(self._outputs)
        if self._blank:
            finest[self._blank[0]] = self._blank[1]
        codes = self._places[finest]
        codes[self._missing] = -1
        return codes

    @cached_property
    def _finest_probabilities(self) -> ndarray:
        probabilities = self._head.probabilities(self._outputs)
        if self._blank:
            probabilities[self._blank[0]] = np.arange(len(self._places)) == self._blank[1]
        probabilities[self._missing] = np.nan
        return probabilities

    @cached_property
    def probabilities(self) -> ndarray:
        merged = np.zeros((len(self._outputs), len(self.labels)), order="F")
        for finest, place in enumerate(self._places):
            merged[:, place] += self._finest_probabilities[:, finest]
        return merged

    @cached_property
    def confidence(self) -> ndarray:
        """The probability of each text's label."""
        return self.probabilities[np.arange(len(self.codes)), self.codes].clip(0, 1)

    @cached_property
    def score(self) -> ndarray | None:
        """Expected polarity, the same at any levels; None if the labels are not polarities."""
        return (
            self._head.expected_polarity(self._finest_probabilities) if self._head.levels else None
        )

    def names(self) -> list[Any]:
        """Each text's label, or None for a missing text."""
        return np.array([*self.labels, None], object)[self.codes].tolist()
