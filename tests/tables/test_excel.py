import io
from datetime import date, datetime

import openpyxl
import pytest
import xlsxwriter

import polaridad
from polaridad.errors import PolaridadError
from polaridad.tables import Batch, Reader, excel, in_memory, streams, with_results, write


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(at, 0, row)
    return file.getvalue()


def written(batches, target):
    write(batches, target)
    return list(openpyxl.load_workbook(target).active.iter_rows())


def test_each_cell_comes_back_with_its_own_type():
    rows = [
        ["id", "Comentario", "cuándo", "varios"],
        ["1234567890123456789", "Muy bien", datetime(2025, 4, 3, 10, 30), 7],
        ["007", None, datetime(2025, 4, 4), "siete"],
        ["8", 10, None, True],
    ]
    source = in_memory("a.xlsx", workbook(Notas=[["Léeme"]], Datos=[["Encuesta"], [], *rows]))
    batches = [with_results(b, polaridad.load().assess(b.texts, 3)) for b in Reader(source)]
    cells = [[cell.value for cell in row] for row in written(batches, in_memory("b.xlsx"))]
    assert [row[:4] for row in cells] == rows
    assert [row[4] for row in cells[:3]] == ["polarity", "P", None]


@pytest.mark.parametrize("on_disk", [False, True])
def test_texts_stay_texts(tmp_path, on_disk, read):
    texts = ["=1+1", "@ana", "{=A1}", "http://a.b", "<r><t>x</t></r>", "<r>&</r>", " 007 "]
    target = tmp_path / "a.xlsx" if on_disk else in_memory("a.xlsx")
    cells = [row[0] for row in written([Batch.of({"texto": texts})], target)[1:]]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


def test_control_characters_and_what_excel_would_round(read):
    target = in_memory("a.xlsx")
    columns = {
        "texto": ["a\r\nb\x1b_x0041_"],
        "id": [1234567890123456789],
        "día": [date(1850, 1, 1)],
    }
    write([Batch.of(columns)], target)
    assert read("a.xlsx", target.getvalue())[0] == [
        {"texto": columns["texto"][0], "id": "1234567890123456789", "día": "1850-01-01"}
    ]


def test_two_likely_sheets_need_a_choice(read):
    content = workbook(Enero=[["texto"], ["uno"]], Febrero=[["texto"], ["dos"]])
    with pytest.raises(PolaridadError, match="'Enero', 'Febrero'"):
        read("a.xlsx", content)
    assert read("a.xlsx", content, sheet="febrero")[1] == ["dos"]


def test_an_empty_workbook_has_no_rows(read):
    assert read("a.xlsx", workbook(Hoja=[])) == ([], [])


def test_refusals_to_read(read, monkeypatch):
    with pytest.raises(PolaridadError, match="damaged"):
        read("a.xlsx", workbook(Hoja=[["texto"]])[:900])
    with pytest.raises(PolaridadError, match="spans"):
        read("a.xlsx", workbook(Hoja={0: ["texto"], 1_000_000: [None] * 9000 + ["lejos"]}))
    monkeypatch.setattr(streams, "FREE_EXPANSION", 1 << 20)
    with pytest.raises(PolaridadError, match="unpacks"):
        read("a.xlsx", workbook(Hoja=[["a" * 30_000]] * 500))


def test_refusals_to_write(monkeypatch):
    with pytest.raises(PolaridadError, match=r"row 2 .*32,767"):
        write([Batch.of({"texto": ["a", "a" * 32_768]})], in_memory("a.xlsx"))
    monkeypatch.setattr(excel, "MAX_ROWS", 3)
    with pytest.raises(PolaridadError, match="holds 2 rows"):
        write([Batch.of({"texto": list("abc")})], in_memory("a.xlsx"))


def test_a_title_with_a_usual_name_is_not_the_header(read):
    rows = [["Comentarios"], ["id", "Opinión del hotel", 2024], [1, "Muy caro", 5]]
    assert read("a.xlsx", workbook(Hoja=rows))[1] == ["Muy caro"]
