"""What a model says of some texts."""

from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.models.heads import EMOTIONS, MAIN, OPINIONS, FlagsHead, sigmoid
from polaridad.models.opinions import Opinion
from polaridad.models.pipeline import Answers, Pipeline
from polaridad.models.questions import Question


class Probabilities(ndarray):
    """An array whose last axis follows `labels`; `probabilities["P"]` is that label's column."""

    labels: tuple[str, ...] = ()

    @staticmethod
    def of(array: ndarray, labels: tuple[str, ...]) -> "Probabilities":
        probabilities = array.view(Probabilities)
        probabilities.labels = labels
        return probabilities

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
        self,
        model: Pipeline,
        question: Question,
        answers: Answers,
        missing: ndarray,
        levels: int | None,
    ) -> None:
        self._model, self._question, self._answers = model, question, answers
        self._head, self._missing, self._levels = model.head, missing, levels
        self.labels, self._places = self._head.view(levels)
        self.non_answers = answers.non_answers
        """For each text, whether it only says that there is nothing to say."""
        # Whatever a model has learnt, these have no polarity.
        self._silent = answers.blank | answers.non_answers

    def at(self, levels: int | None) -> "Results":
        """The same results at other levels."""
        return Results(self._model, self._question, self._answers, self._missing, levels)

    @cached_property
    def codes(self) -> ndarray:
        """Each text's place in `labels`, or -1 for a missing text."""
        finest = self._head.decide(self._answers.outputs[MAIN])
        if self._head.neutral is not None:
            finest[self._silent] = self._head.neutral
        codes = self._places[finest]
        codes[self._missing] = -1
        return codes

    @cached_property
    def _finest_probabilities(self) -> ndarray:
        probabilities = self._head.probabilities(self._answers.outputs[MAIN])
        if self._head.neutral is not None:
            probabilities[self._silent] = np.arange(len(self._places)) == self._head.neutral
        probabilities[self._missing] = np.nan
        return probabilities

    @cached_property
    def probabilities(self) -> ndarray:
        return self._head.merged(self._finest_probabilities, self._levels)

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

    def _added(self, found: dict[str, Any], name: str) -> Any:
        if name not in found:
            raise PolaridadError(f"these results have no {name}: pass add={name!r} to assess")
        return found[name]

    @property
    def opinions(self) -> list[list[Opinion]]:
        return self._added(self._answers.details, OPINIONS)

    @cached_property
    def emotions(self) -> Probabilities:
        """Each emotion has its own probability, so a row need not add up to one."""
        probabilities = sigmoid(self._added(self._answers.outputs, EMOTIONS))
        probabilities[self._silent] = 0
        probabilities[self._missing] = np.nan
        return Probabilities.of(probabilities, cast(FlagsHead, self._model.heads[EMOTIONS]).labels)

    @cached_property
    def targets(self) -> dict[str, list[str | None]]:
        """For each target, each text's polarity towards it; None where it is not named."""
        return {
            target.name: [row[place] for row in self._answers.details["targets"]]
            for place, target in enumerate(self._question.targets)
        }

    @cached_property
    def languages(self) -> list[str | None]:
        """`es`, unless a text is clearly in another language; None for a missing text."""
        languages = np.array(self._added(self._answers.details, "language"), object)
        languages[self._missing] = None
        return languages.tolist()

    def columns(self, decimals: int | None = None) -> dict[str, Any]:
        """The columns that files, data frames and the API get, as Arrow arrays."""
        from polaridad.models.columns import result_columns

        return result_columns(self, self._question.add, decimals)
