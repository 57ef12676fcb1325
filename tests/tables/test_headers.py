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
    content = "Valoración\nMuy bien\n"
    with pytest.raises(PolaridadError, match="header or a text"):
        read("a.csv", content)
    assert read("a.csv", content, header=True)[1] == ["Muy bien"]
    assert read("a.csv", content, text_column="valoracion")[1] == ["Muy bien"]
    assert read("a.csv", content, header=False)[1] == ["Valoración", "Muy bien"]
    assert read("a.csv", "¿Qué opina?\nMuy bien\n")[1] == ["Muy bien"]
    assert read("a.csv", "Muy bien, gracias\nFatal\n")[1] == ["Muy bien, gracias", "Fatal"]


@pytest.mark.parametrize("title", ["", "Comentarios\n", "Comentarios;;\n", "Opiniones\nMayo\n\n"])
@pytest.mark.parametrize("header", ["id;¿Qué tal?;Sede", "N;¿Qué tal?;Sede", "id;¿Qué tal?;2024"])
def test_a_header_without_a_usual_name(read, title, header):
    content = f"{title}{header}\n1;Muy caro y muy malo;7\n2;Me encanta este hotel;9\n"
    rows, texts = read("a.csv", content)
    assert (list(rows[0]), texts[0]) == (header.split(";"), "Muy caro y muy malo")
    assert len(read("a.csv", content, text_column="¿Qué tal?")[1]) == 2


def test_a_year_or_a_label_above_its_like_is_data(read):
    assert len(read("a.csv", "2024,Muy caro y malo\n2023,Me gusta mucho\n")[1]) == 2
    assert len(read("a.csv", "N,Muy caro y malo\nP,Me gusta mucho\n")[1]) == 2


def test_commas_in_a_lone_column_make_no_title_of_its_header(read):
    texts = ["Caro,malo", "Bien, gracias", "Fatal, nunca más"]
    assert read("a.csv", "\n".join(["Comentarios", *texts]))[1] == texts


def test_a_lone_column_with_a_longer_name(read):
    assert read("a.csv", "Observaciones del cliente\nMuy bien\n")[1] == ["Muy bien"]
    for name in ("Comentario sobre el hotel", "Motivo de la queja"):
        with pytest.raises(PolaridadError, match="header or a text"):
            read("a.csv", f"{name}\nMuy bien\n")


@pytest.mark.parametrize(
    "first", [",,Muy mal todo", "sin fecha,,Muy mal todo", "1/2/25,NS,Muy mal todo"]
)
def test_a_first_row_with_gaps_is_no_second_header(read, first):
    content = f"fecha,nota,texto\n{first}\n2/2/25,5,Muy bien todo\n3/2/25,4,Bien\n"
    assert read("a.csv", content)[1] == ["Muy mal todo", "Muy bien todo", "Bien"]


def test_a_row_of_questions_under_the_names(read):
    content = "Start,Secs,Q1\nInicio,Duración,¿Qué tal?\n2/2/25,5,Muy bien todo\n"
    assert read("a.csv", content)[1] == ["Muy bien todo"]


def test_a_first_row_of_words_like_the_rest_needs_a_choice(read):
    with pytest.raises(PolaridadError, match="header or a text"):
        read("a.csv", "ana,Muy mal todo esto\nluis,Me encanta este lugar\n")


@pytest.mark.parametrize(
    "titles",
    [
        "Informe,Calidad,Mayo",
        "Informe,Calidad,Mayo\nAutor,Ana,Gil\n,,",
        "Comentarios,Mayo,",
        "Datos,,Opinión",
    ],
)
def test_titles_as_wide_as_the_table(read, titles):
    content = f"{titles}\nFolio,Día,Cuéntenos su experiencia\n" + "1,2/1/25,Muy mal todo\n" * 4
    row = {"Folio": "1", "Día": "2/1/25", "Cuéntenos su experiencia": "Muy mal todo"}
    assert read("a.csv", content)[0] == [row] * 4


@pytest.mark.parametrize(
    "top", ["Encuesta de mayo\n\n¿Qué opinas?", "Encuesta de mayo\nComentario"]
)
def test_a_title_over_a_lone_column(read, top):
    assert read("a.csv", f"{top}\nMuy mal todo\n")[1] == ["Muy mal todo"]


@pytest.mark.parametrize("top", ["\nSur,NS,Muy mal todo", "Este,3,Muy mal todo\n\nOeste,NS,Fatal"])
def test_a_word_among_numbers_after_a_gap_is_no_header(read, top):
    content = f"Sede,Nota,Queja\n{top}\n" + "Sur,4,Muy bien todo\n" * 9
    assert read("a.csv", content)[1][0] == "Muy mal todo"


def test_a_header_over_words_alone(read):
    assert len(read("a.csv", "Sede,Lo que nos dijo\n" + "Sur,Muy mal todo\n" * 4)[1]) == 4
    assert len(read("a.csv", "Sede,Queja\nNorte,Muy mal todo\n\nSur,comentario\n")[1]) == 2


@pytest.mark.parametrize(
    "top", ["Sede,Respuestas,Media\nSur,4,3.5\nNorte,2,4.5\n", "Nota sobre el método,,\n" * 35]
)
def test_the_table_with_the_texts_may_lie_under_another(read, top):
    rows, _ = read("a.csv", f"{top}\nid,Sede,Queja\n" + "1,Sur,Muy mal todo\n" * 6)
    assert rows == [{"id": "1", "Sede": "Sur", "Queja": "Muy mal todo"}] * 6


@pytest.mark.parametrize("after_gap", ["id,Sede,Queja", "s/n,,Muy mal todo", "2,Sur,Muy mal todo"])
def test_a_gap_in_a_table_loses_no_row(read, after_gap):
    content = f"id,Sede,Queja\n1,Sur,Muy bien todo\n\n{after_gap}\n" + "3,Sur,Muy mal todo\n" * 9
    assert read("a.csv", content)[1][0] == "Muy bien todo"
