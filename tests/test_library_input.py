import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import polaridad
from polaridad import PolaridadError

TEXTS = ["Me encanta", "Pésimo servicio"]


@pytest.mark.parametrize("column", [pa.array, pl.Series, pd.Series])
def test_a_nan_text_is_missing(column):
    assert polaridad.load("fast").predict(column([float("nan")]))[0] is None


def test_what_is_no_text_is_named_by_its_row():
    with pytest.raises(PolaridadError, match="not dict, in row 2,001"):
        polaridad.load("fast").predict(["hola"] * 2000 + [{}])


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame, pl.DataFrame])
def test_one_column_of_booleans_is_labels(kind):
    labels = kind(np.array([[True], [False]]))
    assert polaridad.train(TEXTS, labels, "fast").labels == ("False", "True")


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a", float("nan")], "text 2 has no label"), ({"a": 1, "b": 2}, "dict")],
)
def test_what_is_no_label(labels, message):
    for fit in (polaridad.train, polaridad.PolarityClassifier().fit):
        with pytest.raises(PolaridadError, match=message):
            fit(TEXTS, labels)
