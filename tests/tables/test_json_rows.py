import json

import pandas as pd
import pytest

from polaridad.errors import PolaridadError

ROWS = [
    {"id": 1234567890123456789, "texto": "más 😀"},
    {"id": 2, "texto": ""},
    {"id": 3, "texto": None},
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\ufeff" + LINES.replace("\n", "\r\n\r\n").strip(),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps({"count": 3, "description": "export", "tickets": ROWS}),
        json.dumps({"results": ROWS}, indent=1),
        "".join(json.dumps(row, indent=2) for row in ROWS),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "pipe"])
def test_every_layout(read, content, name):
    assert read(name, content) == (ROWS, ["más 😀", "", None])


@pytest.mark.parametrize("array", [False, True])
def test_odd_rows_far_into_a_file(read, small_blocks, array):
    odd = [{"text": 5}, {"text": float("nan")}, {}, {"TEXT": "sí"}, {"text": "a\ud83d"}, "suelta"]
    rows = [row for last in odd for row in [{"text": "hola"}] * 40 + [last]]
    content = json.dumps(rows) if array else "\n".join(map(json.dumps, rows))
    texts = read("a.json", content)[1]
    assert len(texts) == len(rows)
    assert texts[40::41] == ["5", None, None, "sí", "a?", "suelta"]


@pytest.mark.parametrize(
    "bad", ['{"text": "a', "7", '{"text": "a"} {"text": "b"}', '{"a":' * 300 + "1" + "}" * 300]
)
def test_a_malformed_line_is_named(read, small_blocks, bad):
    content = '{"text": "hola"}\n' * 50 + bad + '\n{"text": "fin"}\n'
    with pytest.raises(PolaridadError, match="line 51"):
        read("a.jsonl", content)
    rejects = []
    assert read("a.jsonl", content, rejects.append)[1] == ["hola"] * 50 + ["fin"]
    assert [reject.content for reject in rejects] == [bad]


@pytest.mark.parametrize("ending", ["", '{"text": }]', "[" * 100_000])
def test_a_broken_array_is_refused(read, ending):
    with pytest.raises(PolaridadError, match="line 3"):
        read("a.json", '[\n{"text": "a"},\n' + ending)


def test_a_text_inside_an_object(read):
    content = '{"id": 1, "comment": {"id": 7, "body": "hola"}, "via": {"nota": "adiós"}}\n'
    assert read("a.jsonl", content)[1] == ["hola"]
    assert read("a.jsonl", content, text_column="via.nota")[1] == ["adiós"]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table"])
@pytest.mark.parametrize("index", [[0, 1], [7, 3], ["a", "b"]])
def test_every_layout_of_pandas(read, orient, index):
    frame = pd.DataFrame({"id": [1, 2], "texto": ["Muy mal", "Bien"]}, index)
    rows, texts = read("a.json", frame.to_json(orient=orient))
    assert ([row["id"] for row in rows], texts) == ([1, 2], ["Muy mal", "Bien"])


@pytest.mark.parametrize(
    "document",
    [
        {"data": {"reviews": [{"body": "Muy mal"}, {"body": "Muy bien"}]}},
        {"response": {"total": 2, "docs": [{"queja": "Muy mal"}, {"queja": "Muy bien"}]}},
        {"sedes": [{"id": "sur"}], "filas": [{"queja": "Muy mal"}, {"queja": "Muy bien"}]},
        {"fuente": "web", "quejas": ["Muy mal", "Muy bien"]},
    ],
)
def test_the_rows_are_the_list_with_the_texts_at_any_depth(read, document):
    assert read("a.json", json.dumps(document))[1] == ["Muy mal", "Muy bien"]


def test_a_lone_row_is_not_given_up_for_a_list_in_it(read):
    row = {"queja": "Muy mal todo", "adjuntos": [{"id": "a1"}], "temas": ["envío"]}
    assert read("a.json", json.dumps(row))[1] == ["Muy mal todo"]


def test_no_list_or_two_as_likely(read):
    with pytest.raises(PolaridadError, match="no rows"):
        read("a.json", '{"results": [], "count": 0}')
    with pytest.raises(PolaridadError, match="'enero', 'mayo'"):
        read("a.json", '{"enero": [{"text": "Muy mal"}], "mayo": [{"text": "Muy bien"}]}')
