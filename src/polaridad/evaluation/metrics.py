"""Figures from a confusion matrix, and calibration.

Rows of a matrix are true labels and columns are predicted ones. The functions also take a stack
of matrices, which is how the bootstrap uses them.
"""

import numpy as np
from numpy import ndarray

_CALIBRATION_BINS = 10


def confusion_matrix(gold: ndarray, predicted: ndarray, size: int) -> ndarray:
    """Counts for codes from 0 to `size` - 1."""
    return np.bincount(gold * size + predicted, minlength=size * size).reshape(size, size)


def _ratio(part: ndarray, whole: ndarray) -> ndarray:
    return part / np.where(whole > 0, whole, 1)


def _harmonic_mean(one: ndarray, other: ndarray) -> ndarray:
    return _ratio(2 * one * other, one + other)


def per_class(confusion: ndarray) -> dict[str, ndarray]:
    """Each label's precision, recall and F1 (0 where undefined), and its number of true rows."""
    return _per_class(*totals(confusion))


def totals(confusion: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """For each label: the rows it got right, the rows that have it, and the rows given it."""
    return confusion.diagonal(axis1=-2, axis2=-1), confusion.sum(axis=-1), confusion.sum(axis=-2)


def _per_class(right: ndarray, true: ndarray, given: ndarray) -> dict[str, ndarray]:
    precision, recall = _ratio(right, given), _ratio(right, true)
    f1 = _harmonic_mean(precision, recall)
    return {"precision": precision, "recall": recall, "f1": f1, "support": true}


def overall(confusion: ndarray) -> dict[str, ndarray]:
    """Accuracy, and macro figures over the labels that some row truly has.

    `macro_f1` is the mean of those labels' F1. `tass_f1` is what the TASS scorer calls macro-F1:
    the harmonic mean of macro precision and macro recall.
    """
    return overall_from_totals(*totals(confusion))


def overall_from_totals(right: ndarray, true: ndarray, given: ndarray) -> dict[str, ndarray]:
    classes = _per_class(right, true, given)
    precision, recall, f1 = (
        classes[name].sum(axis=-1) / (true > 0).sum(axis=-1)
        for name in ("precision", "recall", "f1")
    )
    return {
        "accuracy": right.sum(axis=-1) / true.sum(axis=-1),
        "macro_f1": f1,
        "tass_f1": _harmonic_mean(precision, recall),
        "macro_precision": precision,
        "macro_recall": recall,
    }


def calibration_error(confidence: ndarray, right: ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(np.intp), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / confidence.size)
