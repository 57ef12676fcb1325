import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from polaridad import PolaridadError
from polaridad.errors import MAX_TEXT_LENGTH
from polaridad.runtime.batches import map_batches
from polaridad.runtime.texts import RawTexts

TEXTS = ["año", None, "", "😀 bien", "NA"] * 3
HOLDERS = {
    "list": list,
    "tuple": tuple,
    "generator": iter,
    "nan": lambda texts: [float("nan") if text is None else text for text in texts],
    "numpy": lambda texts: np.array(texts, object),
    "numpy column": lambda texts: np.array(texts, object)[:, None],
    "pandas": pd.Series,
    "pandas object": lambda texts: pd.Series(texts, dtype=object),
    "pandas python": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas category": lambda texts: pd.Series(texts, dtype="category"),
    "polars": pl.Series,
    "polars category": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "arrow": pa.array,
    "arrow slice": lambda texts: pa.array(["x", *texts, "y"])[1:-1],
    "arrow chunks": lambda texts: pa.chunked_array([texts[:3], [], texts[3:]], pa.string()),
    "arrow dictionary": lambda texts: pa.array(texts).dictionary_encode(),
}


def read(texts, **options):
    batches, missing = map_batches(RawTexts.strings, texts, **options)
    return [text for batch in batches for text in batch], missing.tolist()


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("characters", [50, 10_000])
def test_every_holder_gives_the_same_texts(holder, characters):
    texts = HOLDERS[holder](TEXTS)
    assert read(texts, characters=characters) == ([text or "" for text in TEXTS], [1, 6, 11])


def test_a_few_long_texts_are_shared_among_threads():
    batches, _ = map_batches(RawTexts.strings, ["a" * 2000] * 90, threads=3)
    assert list(map(len, batches)) == [30, 30, 30]


def test_long_texts_keep_their_order():
    texts = ["a" * 300_000, "", "b" * 900_000, "c", "d" * 300_000]
    assert read(texts) == (texts, [])


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([b"hola"], "not bytes"),
        (7, "not int"),
        (pd.DataFrame({"a": ["x"], "b": ["y"]}), "one column"),
        (["a" * (MAX_TEXT_LENGTH + 1)], "limit"),
    ],
)
def test_what_is_not_texts_is_refused(texts, cause):
    with pytest.raises(PolaridadError, match=cause):
        read(texts)
