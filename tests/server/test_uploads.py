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
