import json

import pytest

from polaridad.errors import PolaridadError
from polaridad.tables import LABEL, TEXT, find_column, guess_column


@pytest.mark.parametrize(
    "name",
    ["texto", "Comentario", " OPINIÓN ", "full_text", "Texto del tweet", "reviewText", "body"],
)
def test_usual_names(name):
    assert find_column(["tweet_id", "comment_count", "tipo de comentario", name], TEXT) == name


def test_a_gold_label_wins_over_our_own_result():
    assert find_column(["texto", "polarity", "Etiqueta"], LABEL) == "Etiqueta"


@pytest.mark.parametrize("names", [["q1", "q2"], ["texto", "comentario"], ["texto", "texto (2)"]])
def test_when_unclear_the_columns_are_listed(names):
    assert guess_column(names, TEXT) is None
    with pytest.raises(PolaridadError, match="unclear") as error:
        find_column(names, TEXT)
    assert all(repr(name) in str(error.value) for name in names)


def test_a_count_of_comments_is_not_the_text(read):
    assert read("a.csv", "message,comments\nQué bien,12\n")[1] == ["Qué bien"]
    assert read("a.jsonl", '{"message": "Qué bien", "comments": 12}\n')[1] == ["Qué bien"]


def test_the_full_text_is_used_where_a_row_has_one(read):
    content = "text,extended_tweet.full_text\nco…,completo\ncorto,\n"
    assert read("a.csv", content)[1] == ["completo", "corto"]


@pytest.mark.parametrize(
    "content",
    [
        "Comentario del producto,Descripción\nMuy caro,Cafetera de diseño",
        "Comentario abierto,Observaciones\nMuy caro,",
        "Comentario,Respuesta\nMuy caro,Gracias por escribir",
        "comment_id,text_length,fecha del comentario,body\nab1,8,3 de mayo,Muy caro",
        "comment_id,text_size,review_date,Descripción\nab1,8,2024-05-03,Muy caro",
        "review_title,review_body\nNo lo compres,Muy caro",
        "Nombre,Respuesta,etiqueta\nAna Gil Ruiz,Muy caro,muy negativo",
        "text,full_text,description\nMuy c…,Muy caro,Madre y lectora",
    ],
)
def test_the_text_among_names_that_resemble_it(read, content):
    assert read("a.csv", content)[1] == ["Muy caro"]


@pytest.mark.parametrize(
    "row",
    [
        {"Queja": "Muy caro", "Respuesta": "Gracias por escribir"},
        {"Queja": "MUY CARO Y MUY MALO", "Observaciones": ""},
        {"Tweet": "Muy caro", "Contenido": "Foto"},
        {"Queja": "Muy caro", "Contenido": "Foto"},
        {"Mensaje": "Muy caro", "Comentario del agente": "Se le llama"},
        {"Queja": "Caro", "review_stars": "1"},
    ],
)
def test_a_name_that_may_mislead_stops_the_reading(read, row):
    files = {"a.csv": f"{','.join(row)}\n{','.join(row.values())}\n", "a.jsonl": json.dumps(row)}
    for name, content in files.items():
        with pytest.raises(PolaridadError, match=", ".join(map(repr, row))):
            read(name, content)
