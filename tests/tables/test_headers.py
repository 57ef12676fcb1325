import pytest

from polaridad.errors import PolaridadError


def test_columns_without_a_header_are_named_by_what_they_hold(read):
    rows, _ = read("a.csv", '"14238","Más mañana, ya veremos","N"\n"14239","Gracias","P"\n')
    assert rows[1] == {"id": "14239", "text": "Gracias", "label": "P"}


def test_a_cell_that_looks_like_a_column_name_is_not_the_header(read):
    _, texts = read("a.csv", "tipo,texto\nqueja,muy mal\ncomentario,muy bien\n")
    assert texts == ["muy mal", "muy bien"]
    assert read("a.csv", ",texto\n0,comentario\n1,mal\n")[1] == ["comentario", "mal"]


def test_blank_and_repeated_names_lose_no_column(read):
    rows, _ = read("a.csv", ",nota,nota,texto\n0,1,2,hola\n")
    assert rows == [{"column_1": "0", "nota": "1", "nota (3)": "2", "texto": "hola"}]


def test_a_lone_column_whose_first_cell_may_be_either(read):
    content = "¿Qué opina?\nMuy bien\n"
    with pytest.raises(PolaridadError, match="--no-header"):
        read("a.csv", content)
    assert read("a.csv", content, header=True)[1] == ["Muy bien"]
    assert read("a.csv", content, text_column="¿qué opina?")[1] == ["Muy bien"]
    assert read("a.csv", content, header=False)[1] == ["¿Qué opina?", "Muy bien"]
    assert read("a.csv", "Muy bien, gracias\nFatal\n")[1] == ["Muy bien, gracias", "Fatal"]
