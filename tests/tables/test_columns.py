import json

import pytest

from polaridad.errors import PolaridadError
from polaridad.tables.columns import LABEL, TEXT, find_column


@pytest.mark.parametrize(
    "name",
    ["texto", "Comentario", " OPINIÓN ", "full_text", "Texto del tweet", "reviewText", "body"],
)
def test_usual_names(name):
    assert find_column(["tweet_id", "comment_count", "tipo de comentario", name], TEXT) == name


def test_a_gold_label_wins_over_our_own_result():
    assert find_column(["texto", "polarity", "Etiqueta"], LABEL) == "Etiqueta"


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
        "Queja,Observaciones\nMuy caro,",
        "Tweet,Contenido\nMuy caro,Foto",
        "Queja,Contenido,review_stars\nMuy caro,Foto,1",
        "Opinión,Por qué,Enlace\nNegativa,Muy caro,https://a.b/c",
        "text,full_text,description\nMuy c…,Muy caro,Madre y lectora",
    ],
)
def test_the_text_among_names_that_resemble_it(read, content):
    assert read("a.csv", content)[1] == ["Muy caro"]


@pytest.mark.parametrize(
    "row",
    [
        {"Queja": "Muy caro", "Respuesta": "Gracias por escribir"},
        {"Mensaje": "Muy caro", "Comentario del agente": "Se le llama"},
        {"marca": "Telenube", "¿Qué tal?": ""},
        {"q1": "bien", "q2": "mal"},
    ],
)
def test_two_columns_that_are_as_likely_need_a_choice(read, row):
    files = {"a.csv": f"{','.join(row)}\n{','.join(row.values())}\n", "a.jsonl": json.dumps(row)}
    for name, content in files.items():
        with pytest.raises(PolaridadError, match=", ".join(map(repr, row)).replace("?", ".")):
            read(name, content)


def test_free_text_wins_over_a_usual_name_on_a_closed_question(read):
    rows = [
        f"{'Sí' if at % 2 else 'No'},Muy de acuerdo,El pedido {at} llegó roto" for at in range(20)
    ]
    content = "\n".join(["Comentarios,P1,P2", *rows])
    assert read("a.csv", content)[1][0] == "El pedido 0 llegó roto"
