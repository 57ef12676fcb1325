"""What every kind of scorer does: read cleaned texts, and add to the heads' outputs."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy import ndarray

from polaridad.models.pieces import Places
from polaridad.runtime.texts import RawTexts


class Pieces(NamedTuple):
    """The word pieces of one cleaned text, with a row of outputs for each."""

    outputs: ndarray
    places: Callable[[], Places]
    """Worked out on demand, as most tweets name nothing."""


class Job(NamedTuple):
    """What the batches of one call share."""

    threads: int
    """How many a scorer may use on one text."""
    readings: dict[str, Any]
    """For a slow scorer to keep, so that it reads a repeated text once."""


class Outputs(NamedTuple):
    """Where scorers leave their shares for one batch. Only the heads asked for are there."""

    of_texts: dict[str, ndarray]
    of_words: dict[str, list[Pieces]]


class Scorer(Protocol):
    kind: ClassVar[str]
    """Its name in model files. New logic takes a new name, and the old one keeps its answers."""
    batch_characters: ClassVar[int]

    def widths(self) -> dict[str, int]:
        """For each head that it scores, how many outputs it gives."""

    def add_outputs(self, texts: RawTexts, outputs: Outputs, job: Job) -> ndarray:
        """Also tells which texts hold nothing but space, mentions and links."""

    def mixed(self, mix: ndarray) -> "Scorer":
        """The scorer whose outputs for the main head are this one's times a matrix."""

    def to_parts(self) -> tuple[dict[str, Any], dict[str, ndarray]]:
        """Its settings and its arrays, for the model file."""


def add_product(inputs: ndarray, weights: ndarray, outputs: ndarray) -> None:
    # BLAS would round a row differently in batches of different sizes.
    outputs += np.einsum("ti,io->to", inputs, weights)
