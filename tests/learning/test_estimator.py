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


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        PolarityClassifier().predict(TEXTS)
