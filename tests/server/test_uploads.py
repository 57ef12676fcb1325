import io

import openpyxl
import pytest


def test_a_labelled_workbook_keeps_its_own_columns_and_sheets(server):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for sheet in (workbook.active, workbook.create_sheet("Mayo")):
        sheet.append(["texto", "score"])
        sheet.append([f"Pésimo {sheet.title}", 7])
    workbook.save(file)
    seen = server.job("preview", file.getvalue(), "a.xlsx")[0]["result"]
    assert (seen["sheet"], seen["sheets"]) == ("Sheet", ["Sheet", "Mayo"])
    order = {"reading": {"sheet": "Mayo"}, "choices": {"levels": 3}}
    message, labelled = server.job("labelled", file.getvalue(), "a.xlsx", **order)
    assert (message["result"]["renamed"], message["result"]["size"]) == (True, len(labelled))
    names, cells = openpyxl.load_workbook(io.BytesIO(labelled))["Mayo"].values
    assert names[:3] == ("texto", "score", "new_polarity")
    assert cells[:3] == ("Pésimo Mayo", 7, "N")


def test_labels_on_two_questions_travel_in_a_workbook_and_only_with_their_texts(server):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    answers = [[f"Me gusta el día {n}", f"Odio el día {n}" if n % 4 else None] for n in range(20)]
    for row in [["Encuesta"], ["¿Lo mejor?", "¿Lo peor?"], *answers]:
        workbook.active.append(row)
    workbook.save(file)
    order = {"name": "a.xlsx", "choices": {"texts": ["¿Lo mejor?", "¿Lo peor?"]}}
    report = server.job("report", file.getvalue(), **order)[0]["result"]
    sample, doubtful = report["queues"]["random"], report["queues"]["chosen"]
    assert (len(sample), len(doubtful), len({x["text"] for x in sample + doubtful})) == (23, 12, 35)
    given = {"¿Lo mejor?": "P", "¿Lo peor?": "N"}
    labels = [{"row": x["row"], "label": given[x["question"]], "pick": "random"} for x in sample]

    assert (
        server.job("labelled", file.getvalue(), labels={"other": labels}, **order)[0]["result"][
            "labels"
        ]
        == 0
    )
    _, saved = server.job(
        "labelled", file.getvalue(), labels={report["fingerprint"]: labels}, **order
    )
    _, names, *rows = openpyxl.load_workbook(io.BytesIO(saved)).active.values
    for at, (question, label) in enumerate(given.items()):
        marked = {row[at] for row in rows if row[names.index(f"{question}_user_label")] == label}
        assert marked == {x["text"] for x in sample if x["question"] == question}
    again = server.job("report", saved, **order)[0]["result"]
    assert again["queues"]["labels"] == sorted(labels, key=lambda label: label["row"])
    assert "random sample of 23 texts" in again["page"]


@pytest.mark.parametrize(("cell", "guess"), [(b"positivo", "clase"), (b"turista", "")])
def test_the_page_is_offered_only_labels_that_the_model_could_give(server, cell, guess):
    message, _ = server.job("preview", b"texto,clase\nhola,%s\n" % cell)
    assert message["result"]["guess"]["label"] == guess


def test_json_has_a_preview_too(server):
    seen = server.job("preview", b'[{"id": 1, "texto": "Muy bien todo"}]', "a.json")[0]["result"]
    assert [row["cells"] for row in seen["rows"]] == [["id", "texto"], ["1", "Muy bien todo"]]


@pytest.mark.parametrize(
    ("content", "order", "kind", "fields"),
    [
        (b"PK\x03\x04", {}, "DamagedFile", {}),
        (b"%PDF-1.4\n", {}, "WrongKindOfFile", {"extension": "pdf"}),
        (b"texto\nhola\n", {"choices": {"texts": ["x"]}}, "MissingColumn", {"wanted": "x"}),
        (b"texto,d\nhola,03/04/2025\n", {"choices": {"date": "d"}}, "UnclearDates", {}),
        (b"texto\nhola\n", {"reading": {"header_row": "x"}}, "PolaridadError", {}),
    ],
)
def test_refusals_carry_their_type_and_fields(server, content, order, kind, fields):
    refusal = server.job("report", content, **order)[0]["refusal"]
    assert refusal["type"] == kind
    assert fields.items() <= refusal["fields"].items()
