"""Shares corrected for the model's errors, from a random sample that the user labelled.

This is prediction-powered inference with a tuned weight: the sample's own shares, moved by how
far the model finds the sample to differ from the whole file. A useless model gets no weight,
which leaves the sample's shares and intervals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polaridad.labels import coarsen
from polaridad.report.own_labels import offered_labels
from polaridad.report.rows import AssessedRows
from polaridad.report.tallies import Share, apportion, share

FEWEST_CHECKED = 20
# Added to both sums of squares, so that a sample without one error does not claim certainty.
_DOUBT = 0.5


class Population(NamedTuple):
    """What the model says of all the texts that count, by label."""

    counts: list[int]
    chances: list[float]
    """The mean probabilities."""


class Checked(NamedTuple):
    """A text of the sample: the user's label, the model's, and the model's probabilities."""

    label: str
    said: str
    chances: list[float]


class CorrectedShare(NamedTuple):
    label: str
    by_model: float
    corrected: Share
    percent: int
    """The corrected share, rounded so that all add up to 100."""


class Correction(NamedTuple):
    checked: int
    accuracy: Share
    shares: list[CorrectedShare]


def correct(labels: Sequence[str], population: Population, sample: Sequence[Checked]) -> Correction:
    size, total = len(sample), sum(population.counts)
    truth = np.array([[one.label == label for label in labels] for one in sample], float)
    chances = np.array([one.chances for one in sample])
    truth_apart, chances_apart = truth - truth.mean(axis=0), chances - chances.mean(axis=0)
    # One weight for all labels keeps the sum of the shares at one.
    weight = ((truth_apart * chances_apart).sum() / ((chances_apart**2).sum() + 1e-9)).clip(0, 1)
    shares = (truth.mean(axis=0) + weight * (population.chances - chances.mean(axis=0))).clip(0)
    shares /= shares.sum()

    # Wilson's interval, for as large a plain sample as would be this precise.
    unexplained = ((truth_apart - weight * chances_apart) ** 2).sum(axis=0) + _DOUBT
    gain = ((truth_apart**2).sum(axis=0) + _DOUBT) / unexplained * (size - 2) / (size - 1)
    worth = size / max(1 - size / total, 1e-9)  # a sample of all the texts leaves no doubt
    agreeing = float(np.mean([one.label == one.said for one in sample]))
    by_model = [count / total for count in population.counts]
    corrected = map(share, shares * worth * gain, worth * gain)
    lines = map(CorrectedShare, labels, by_model, corrected, apportion(shares.tolist(), 1, 100))
    return Correction(size, share(agreeing * worth, worth), list(lines))


def _said(rows: AssessedRows) -> list[str]:
    """Each of the model's labels as the user would give it."""
    return [coarsen(label, 3) if rows.polar else label for label in rows.labels]


def population_of(rows: AssessedRows) -> Population:
    said = np.array(_said(rows))
    counts = [int(rows.counts[said == label].sum()) for label in offered_labels(rows.labels)]
    return Population(counts, rows.chances.mean(axis=0, dtype=np.float64).tolist())


def model_answers(rows: AssessedRows, places: Sequence[int]) -> dict[int, tuple[str, list[float]]]:
    """The model's label and probabilities for those of these places whose text counts."""
    said = _said(rows)
    return {
        int(rows.places[at]): (said[rows.codes[at]], rows.chances[at].tolist())
        for at in np.flatnonzero(np.isin(rows.places, places))
    }


def correction(rows: AssessedRows) -> Correction | None:
    """From the labels in the file. Those of texts chosen for their doubt would mislead."""
    labels = {own.row: own.label for own in rows.own_labels if own.pick == "random"}
    answers = model_answers(rows, list(labels))
    if len(answers) < FEWEST_CHECKED:
        return None
    sample = [Checked(labels[place], *answer) for place, answer in answers.items()]
    return correct(offered_labels(rows.labels), population_of(rows), sample)
