"""Logistic regression that starts from given outputs and accepts shared-out labels.

scikit-learn's offers neither, and they are what lets a model learn on top of another.
"""

from collections.abc import Iterator

import numpy as np
from numpy import ndarray
from scipy import optimize, sparse
from threadpoolctl import threadpool_limits

from polaridad.models.heads import ChoiceHead, softmax

_MOST_STEPS = 30
# As a share of the loss, so that more rows do not ask for more steps.
_LEAST_GAIN = 1e-4
_BIAS_SCALE = 0.5


def _fit_choice(matrix: sparse.csr_matrix, targets: ndarray, offsets: ndarray, c: float) -> ndarray:
    """Coefficients that minimise c times the cross-entropy plus half their squared length."""
    shape, mass = (matrix.shape[1], targets.shape[1]), targets.sum(axis=1, keepdims=True)
    # Common terms have a far steeper loss than rare ones; rescaling evens that out.
    unit = 1 / np.sqrt(1 + 0.1 * c * (matrix.power(2).T @ mass))
    chances = np.empty_like(targets)

    def forward(flat: ndarray) -> ndarray:
        return matrix @ (flat.reshape(shape) * unit).astype(np.float32)

    def backward(errors: ndarray, flat: ndarray) -> ndarray:
        pull = c * (matrix.T @ errors.astype(np.float32)) + flat.reshape(shape) * unit
        return (pull * unit).ravel()

    def loss(flat: ndarray) -> tuple[float, ndarray]:
        chances[:] = softmax(forward(flat) + offsets)
        penalty = np.square(flat.reshape(shape) * unit).sum() / 2
        value = penalty - c * (targets * np.log(chances + 1e-30)).sum()
        return value, backward(chances * mass - targets, flat)

    def curvature(_: ndarray, flat: ndarray) -> ndarray:
        moved = forward(flat) * chances
        return backward(mass * (moved - chances * (moved @ np.ones((shape[1], 1)))), flat)

    def stop_when_flat(intermediate_result: optimize.OptimizeResult) -> None:
        losses.append(intermediate_result.fun)
        if losses[-2] - losses[-1] < _LEAST_GAIN * losses[-1]:
            raise StopIteration

    start, losses = np.zeros(shape).ravel(), [np.inf]
    options = {"maxiter": _MOST_STEPS, "xtol": 1e-4}
    best = optimize.minimize(
        loss,
        start,
        jac=True,
        hessp=curvature,
        method="Newton-CG",
        callback=stop_when_flat,
        options=options,
    )
    return best.x.reshape(shape) * unit


def _balanced(targets: ndarray, strength: float) -> ndarray:
    totals = targets.sum(axis=0)
    weights = (totals.mean() / np.maximum(totals, 1e-9)) ** strength
    return targets * weights * totals.sum() / (totals @ weights)


def _fit_outputs(
    matrix: sparse.csr_matrix,
    targets: ndarray,
    offsets: ndarray,
    head: ChoiceHead,
    c: float,
    balance: tuple[float, float],
) -> Iterator[ndarray]:
    groups = np.column_stack([targets[:, group].sum(axis=1) for group in head.groups])
    yield _fit_choice(matrix, _balanced(groups, balance[0]), offsets[:, : len(head.groups)], c)
    for column, group in enumerate(head.splits, len(head.groups)):
        rows = np.flatnonzero(groups[:, group] > 0.02)
        pair = _balanced(targets[rows][:, head.groups[group]], balance[1])
        both = _fit_choice(matrix[rows], pair, offsets[rows, column, None] * [0, 1], c)
        yield both[:, 1:] - both[:, :1]


def fit_logistic(
    matrix: sparse.csr_matrix,
    targets: ndarray,
    head: ChoiceHead,
    c: float,
    offsets: ndarray | None = None,
    balance: tuple[float, float] = (1, 1),
) -> tuple[ndarray, ndarray]:
    """Coefficients and bias for the head's outputs, given each row's weight for each label.

    `balance` says how far classes count equally whatever their size, from 0 to 1: first the
    groups, then the labels within one.
    """
    if offsets is None:
        offsets = np.zeros((len(targets), head.width))
    constant = np.full((len(targets), 1), _BIAS_SCALE, np.float32)
    matrix = sparse.hstack([matrix, sparse.csr_matrix(constant)], "csr")
    with threadpool_limits(1):  # or the rounding, and so the model, would depend on the cores
        outputs = _fit_outputs(matrix, targets, offsets, head, c, balance)
        weights = np.hstack(list(outputs))
    return weights[:-1], weights[-1] * _BIAS_SCALE
