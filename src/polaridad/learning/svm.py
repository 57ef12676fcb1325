"""The paper's classifier: a linear SVM with balanced class weights."""

import dataclasses
import warnings

import numpy as np
from numpy import ndarray
from scipy import optimize, sparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsOneClassifier
from sklearn.svm import LinearSVC

from polaridad.models.heads import ChoiceHead, softmax
from polaridad.recipes import Recipe

_HELD_OUT_EVERY = 4
_MOST_CALIBRATION_ROWS = 20_000
_USUAL_SHARPNESS = 2.0


def _fit(
    matrix: sparse.csr_matrix, codes: ndarray, row_weights: ndarray, recipe: Recipe
) -> tuple[ndarray, ndarray]:
    svm = LinearSVC(
        C=recipe.c, class_weight="balanced", dual=True, tol=1e-2, random_state=recipe.seed
    )
    with warnings.catch_warnings(), config_context(enable_metadata_routing=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        if recipe.strategy == "ovo":
            pairs = OneVsOneClassifier(svm.set_fit_request(sample_weight=True))
            machines = pairs.fit(matrix, codes, sample_weight=row_weights).estimators_
        else:
            machines = [svm.fit(matrix, codes, row_weights)]
    weights = np.vstack([machine.coef_ for machine in machines]).T
    bias = np.concatenate([machine.intercept_ for machine in machines])
    if recipe.strategy == "ovr" and bias.size == 1:  # two labels share one machine
        return weights * [-1, 1], bias * [-1, 1]
    return weights, bias


def _sharpness(
    matrix: sparse.csr_matrix,
    codes: ndarray,
    row_weights: ndarray,
    head: ChoiceHead,
    recipe: Recipe,
) -> float:
    """The factor that makes a softmax of the margins fit rows that the SVM has not seen."""
    shuffled = np.random.default_rng(recipe.seed).permutation(codes.size)
    by_label = [shuffled[codes[shuffled] == code] for code in range(len(head.labels))]
    by_label = [rows[: _MOST_CALIBRATION_ROWS * rows.size // codes.size + 2] for rows in by_label]
    held_out = np.concatenate([rows[1::_HELD_OUT_EVERY] for rows in by_label])
    seen = np.setdiff1d(np.concatenate(by_label), held_out)
    weights, bias = _fit(matrix[seen], codes[seen], row_weights[seen], recipe)
    logits = head.group_logits(matrix[held_out] @ weights + bias)

    def loss(logarithm: float) -> float:
        right = softmax(logits * np.exp(logarithm))[np.arange(held_out.size), codes[held_out]]
        # The prior keeps a handful of rows from asking for certainty.
        return -np.log(right + 1e-12).sum() + 2 * (logarithm - np.log(_USUAL_SHARPNESS)) ** 2

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-4, 4)).x))


def fit_svm(
    matrix: sparse.csr_matrix,
    codes: ndarray,
    row_weights: ndarray,
    head: ChoiceHead,
    recipe: Recipe,
) -> tuple[ChoiceHead, ndarray, ndarray]:
    """The head, the coefficients and the bias. Probabilities keep the SVM's order of labels."""
    head = dataclasses.replace(head, sharpness=_sharpness(matrix, codes, row_weights, head, recipe))
    return head, *_fit(matrix, codes, row_weights, recipe)
