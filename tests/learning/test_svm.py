import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.multiclass import OneVsOneClassifier
from sklearn.svm import LinearSVC

from polaridad.evaluation.metrics import calibration_error
from polaridad.learning.svm import fit_svm
from polaridad.models.heads import ChoiceHead
from polaridad.recipes import PAPER


def problem(classes):
    shares = [0.4] + [0.6 / (classes - 1)] * (classes - 1)
    rows, codes = make_classification(
        3000, 30, n_informative=8, n_classes=classes, weights=shares, flip_y=0.1, random_state=0
    )
    return sparse.csr_matrix(rows / 10), codes


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
def test_it_decides_as_scikit_learn_does_and_is_calibrated(classes, strategy):
    matrix, codes = problem(classes)
    plain = LinearSVC(class_weight="balanced")
    plain = OneVsOneClassifier(plain) if strategy == "ovo" else plain
    recipe = PAPER.replace(strategy=strategy)

    head = ChoiceHead.flat("abcd"[:classes], pairwise=strategy == "ovo")
    head, weights, bias = fit_svm(matrix[:1500], codes[:1500], np.ones(1500), head, recipe)

    outputs = matrix[1500:] @ weights + bias
    decided, probabilities = head.decide(outputs), head.probabilities(outputs)
    assert (decided == plain.fit(matrix[:1500], codes[:1500]).predict(matrix[1500:])).mean() > 0.99
    assert (decided == probabilities.argmax(axis=1)).all()
    assert calibration_error(probabilities.max(axis=1), decided == codes[1500:]) < 0.1


def test_one_row_for_each_label():
    matrix = sparse.csr_matrix(np.eye(3))
    head, weights, bias = fit_svm(matrix, np.arange(3), np.ones(3), ChoiceHead.flat("abc"), PAPER)
    assert head.decide(matrix @ weights + bias).tolist() == [0, 1, 2]
