import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import polaridad
from polaridad import PolarityClassifier
from polaridad.recipes import PAPER

TEXTS = ["me encanta", "genial", "qué horror", "muy malo"]


@pytest.mark.parametrize(
    "labels", [[10, 10, 2, 2], ["positivo"] * 2 + ["negativo"] * 2, [True, True, False, False]]
)
@pytest.mark.parametrize("recipe", ["fast", "paper"])
def test_it_answers_in_the_labels_it_was_given(labels, recipe):
    classifier = PolarityClassifier(recipe).fit(pd.Series(TEXTS), pd.Series(labels))
    assert classifier.classes_.tolist() == sorted(set(labels))
    assert classifier.predict(TEXTS).tolist() == labels
    assert classifier.classes_[classifier.predict_proba(TEXTS).argmax(axis=1)].tolist() == labels
    assert classifier.predict([None, "genial"]).tolist() == [None, labels[0]]


def test_it_works_in_a_pipeline_under_cross_validation(written):
    pipeline = make_pipeline(FunctionTransformer(np.char.strip), PolarityClassifier())
    assert cross_val_score(pipeline, np.array(written[0]), written[1], cv=2).min() > 0.5


def test_it_works_in_a_grid_search_over_processes(written, tmp_path):
    grid = {"recipe": ["fast", "paper"], "c": [0.5]}
    search = GridSearchCV(PolarityClassifier(), grid, cv=2, n_jobs=2, scoring="neg_log_loss")
    best = search.fit(*written).best_estimator_
    assert (best.recipe, best.model_.recipe.c) == ("fast", 0.5)
    joblib.dump(best, tmp_path / "best.joblib")
    best.save(tmp_path / "best.model")
    expected = best.predict(TEXTS).tolist()
    assert joblib.load(tmp_path / "best.joblib").predict(TEXTS).tolist() == expected
    assert polaridad.load(tmp_path / "best.model").predict(TEXTS) == expected


@pytest.mark.parametrize("recipe", ["fast", "paper", PAPER.replace(strategy="ovo")])
def test_the_heavier_of_two_rows_that_disagree_wins(recipe):
    texts, labels = ["la factura", "la factura", "el envío", "mi paquete"], [*"abab"]
    for weights, expected in ([9, 1, 1, 9], "a"), ([1, 9, 9, 1], "b"):
        assert PolarityClassifier(recipe).fit(texts, labels, weights).predict(texts[0]) == expected


def test_a_row_that_weighs_nothing_is_left_out():
    weighted = PolarityClassifier("fast").fit([*TEXTS, "es lunes"], [*"bbcca"], [1, 1, 1, 1, 0])
    without = PolarityClassifier("fast").fit(TEXTS, [*"bbcc"])
    assert weighted.classes_.tolist() == ["b", "c"]
    np.testing.assert_array_equal(weighted.predict_proba(TEXTS), without.predict_proba(TEXTS))


@pytest.mark.parametrize("weights", [[1, 1], [1, 1, 1, -1], [1, 1, 1, np.nan], [*"abcd"]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(polaridad.PolaridadError, match="sample_weight"):
        PolarityClassifier("fast").fit(TEXTS, [*"aabb"], weights)


def test_two_spellings_of_a_polarity_are_one_class():
    labels = ["positivo", "P", "N", "Negativo"]
    classifier = PolarityClassifier("fast").fit(TEXTS, labels)
    assert classifier.classes_.tolist() == ["N", "P"]
    assert classifier.predict_proba(TEXTS).argmax(axis=1).tolist() == [1, 1, 0, 0]
    assert classifier.score(TEXTS, labels) == 1
    assert classifier.score([*TEXTS[:3], None], ["pos", "neg", "neg", "neg"], [5, 1, 3, 1]) == 0.8


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        PolarityClassifier().predict(TEXTS)
