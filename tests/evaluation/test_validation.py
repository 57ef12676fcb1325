import numpy as np
import pytest

import polaridad
from polaridad import PolaridadError
from polaridad.evaluation.validation import assign_folds, cross_validate


@pytest.mark.parametrize("seed", range(10))
def test_folds_share_out_each_label_evenly(seed):
    random = np.random.default_rng(seed)
    labels, count = random.choice(list("aaaabbc"), 80), random.integers(2, 11)

    folds = assign_folds(map(str, range(80)), labels, count, seed)

    for rows in (folds, *(folds[labels == label] for label in "abc")):
        assert np.ptp(np.bincount(rows, minlength=count)) <= 1


def test_copies_of_a_text_share_a_fold():
    texts = [f"texto {n}" for n in range(30)] + [f" Texto  {n}" for n in range(30)]
    folds = assign_folds(texts, ["a", "b", "c"] * 20, 5, 0)
    assert (folds[:30] == folds[30:]).all()


def test_more_folds_than_texts():
    with pytest.raises(PolaridadError, match="2 different texts into 3 folds"):
        assign_folds(["a", "b", "b"], ["P", "N", "N"], 3, 0)


def test_each_row_is_labelled_by_a_model_trained_without_it():
    random = np.random.default_rng(0)
    words = ["mesa", "perro", "cielo", "barco", "queso", "puerta", "libro", "nube", "tren"]
    texts = np.array([" ".join(random.choice(words, 6)) for _ in range(60)])
    labels = random.choice(["x", "y", "z"], 60)

    outcomes = cross_validate(texts, labels, "paper", folds=3)

    folds = assign_folds(texts, labels, 3, 0)
    for asked in (folds == fold for fold in range(3)):
        expected = polaridad.train(texts[~asked], labels[~asked], "paper").assess(texts[asked])
        assert [outcomes.labels[code] for code in outcomes.predicted[asked]] == expected.names()
        assert outcomes.confidence[asked] == pytest.approx(expected.confidence)


def test_a_label_with_one_example_is_simply_missed():
    texts = ["bien", "muy bien", "genial", "estupendo", "fatal"]
    outcomes = cross_validate(texts, [1, 1, 1, 1, 2], folds=2, threads=1)
    assert outcomes.labels == ("1", "2")
    assert not outcomes.right[-1]
