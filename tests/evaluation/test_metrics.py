import numpy as np
import pytest
from sklearn import metrics as reference

from polaridad.evaluation.metrics import calibration_error, confusion_matrix, overall, per_class


@pytest.mark.parametrize("seed", range(20))
def test_figures_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    size, rows = random.integers(2, 8), random.integers(1, 60)
    gold, predicted = random.integers(size, size=(2, rows))
    every = np.arange(size)

    confusion = confusion_matrix(gold, predicted, size)

    assert (confusion == reference.confusion_matrix(gold, predicted, labels=every)).all()
    expected = reference.precision_recall_fscore_support(
        gold, predicted, labels=every, zero_division=0
    )
    assert np.allclose(list(per_class(confusion).values()), expected)
    precision, recall, f1, _ = reference.precision_recall_fscore_support(
        gold, predicted, labels=np.unique(gold), average="macro", zero_division=0
    )
    assert overall(confusion) == pytest.approx(
        {
            "accuracy": (gold == predicted).mean(),
            "macro_f1": f1,
            "tass_f1": 2 * precision * recall / (precision + recall or 1),
            "macro_precision": precision,
            "macro_recall": recall,
        }
    )


def test_the_two_macro_f1s_differ():
    figures = overall(np.array([[1, 3], [0, 4]]))
    assert figures["macro_f1"] == pytest.approx((2 / 5 + 8 / 11) / 2)
    assert figures["tass_f1"] == pytest.approx(2 / (14 / 11 + 8 / 5))


def test_calibration_error_weighs_each_range_by_its_rows():
    confidence = np.array([1.0, 0.9, 0.9, 0.55])
    right = np.array([True, False, False, True])
    assert calibration_error(confidence, right) == pytest.approx((1.8 + 0.45) / 4)


def test_true_probabilities_have_almost_no_calibration_error():
    random = np.random.default_rng(0)
    confidence = random.uniform(0.3, 1, 100_000)
    assert calibration_error(confidence, random.random(confidence.size) < confidence) < 0.01
