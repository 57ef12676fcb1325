import pytest

from polaridad.errors import PolaridadError

TEXTS = ["Excelente, me encanta", None, "Pésimo, horrible"]


def test_rows_without_a_text_are_counted_apart(assessed):
    found = assessed({"texto": TEXTS, "marca": ["a", "b", " a "]}, by="Marca")
    assert (found.codes.size, found.without_text) == (2, 1)
    assert found.groups.to_pylist() == ["a", "a"]


def test_labels_are_compared_at_the_levels_they_share(assessed):
    found = assessed(
        {"texto": [*TEXTS, "hola"], "etiqueta": ["positivo", "neutro", "Positivo", ""]}
    )
    assert found.outcomes.labels == ("P", "N")
    assert found.outcomes.confusion.tolist() == [[1, 1], [0, 0]]


def test_our_own_labels_are_not_taken_for_the_truth(assessed):
    columns = {"texto": TEXTS, "polarity": ["P", None, "N"], "confidence": [0.9, None, 0.9]}
    assert assessed(columns).outcomes is None


@pytest.mark.parametrize(
    ("column", "cell", "choice"),
    [("fecha", "03/04/2025", "date_column"), ("clase", "turista", "label_column")],
)
def test_a_bad_column_stops_the_report_only_if_asked_for(assessed, column, cell, choice):
    columns = {"texto": TEXTS, column: [cell] * 3}
    assert cell in str(assessed(columns).doubts[column])
    assert not assessed(columns, **{choice: ""}).doubts
    with pytest.raises(PolaridadError, match=cell):
        assessed(columns, **{choice: column})


def test_refusals(assessed):
    with pytest.raises(PolaridadError, match="no column 'país' among 'texto'"):
        assessed({"texto": TEXTS}, by="país")
    with pytest.raises(PolaridadError, match="no row has a text"):
        assessed({"texto": ["", None]})
