import numpy as np
import pytest

from polaridad.errors import PolaridadError
from polaridad.labels import finest_levels, label_names, parse_polarity


@pytest.mark.parametrize(
    ("spelling", "level"),
    [
        ("Muy_Positivo", "P+"),
        (" NEG ", "N"),
        ("Neutro", "NEU"),
        ("sin opinión", "NONE"),
        ("5", None),
    ],
)
def test_spellings(spelling, level):
    assert parse_polarity(spelling) == level


def test_the_finest_levels_are_the_fewest_that_fit():
    assert [finest_levels(found) for found in (["P", "N"], ["P", "NONE"], ["N+"])] == [3, 4, 6]


def test_spellings_of_a_label_get_the_commonest():
    labels = ["queja", "Queja ", "Queja ", 1, 1.0, "Cafe\u0301", "CAFÉ", np.True_]
    assert label_names(labels) == ["Queja"] * 3 + ["1", "1", "Café", "Café", "True"]
    assert label_names(np.array([["pos"], ["Negativo."]])) == ["P", "N"]


@pytest.mark.parametrize("label", [None, float("nan"), np.float32("nan"), " ", {"a": 1}])
def test_a_bad_label_is_named_by_its_row(label):
    with pytest.raises(PolaridadError, match="text 2"):
        label_names(["a", label])
