import io
import re
import tracemalloc
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from polaridad.errors import PolaridadError
from polaridad.tables import Batch, Reader, ReadOptions, in_memory, new_workbook, streams, write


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


def test_each_cell_comes_back_with_its_own_type(convert):
    rows = [
        ["id", "Comentario", "cuándo", "varios"],
        ["1234567890123456789", "Muy bien", datetime(2025, 4, 3, 10, 30), 7],
        ["007", None, datetime(2025, 4, 4), "siete"],
        ["8", 10, None, True],
    ]
    source = in_memory("a.xlsx", workbook(Notas=[["Léeme"]], Datos=[["Encuesta"], [], *rows]))
    book = openpyxl.load_workbook(io.BytesIO(convert(source, "b.xlsx", label=True)))
    cells = list(map(list, book["Datos"].values))[2:]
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


def test_refusals_to_read(read, monkeypatch):
    with pytest.raises(PolaridadError, match="damaged"):
        read("a.xlsx", workbook(Hoja=[["texto"]])[:900])
    monkeypatch.setattr(streams, "FREE_EXPANSION", 1 << 20)
    with pytest.raises(PolaridadError, match="unpacks"):
        read("a.xlsx", workbook(Hoja=[["a" * 30_000]] * 500))


def test_refusals_to_write(monkeypatch):
    with pytest.raises(PolaridadError, match=r"row 2 .*32,767"):
        write([Batch.of({"texto": ["a", "a" * 32_768]})], in_memory("a.xlsx"))
    monkeypatch.setattr(new_workbook, "MAX_ROWS", 3)
    with pytest.raises(PolaridadError, match="holds 2 rows"):
        write([Batch.of({"texto": list("abc")})], in_memory("a.xlsx"))


def test_a_title_with_a_usual_name_is_not_the_header(read):
    rows = [["Comentarios"], ["id", "Opinión del hotel", 2024], [1, "Muy caro", 5]]
    assert read("a.xlsx", workbook(Hoja=rows))[1] == ["Muy caro"]


def test_far_off_cells_cost_nothing_and_keep_their_place(read, convert):
    rows = {2: ["id", "texto"], 3: [1, "Fatal"], 900_000: [2, "Genial"]}
    content = workbook(Hoja=rows | {1_000_000: [None] * 9000 + ["lejos"]})
    assert read("a.xlsx", content)[1] == ["Fatal", "Genial"]
    output = convert(in_memory("a.xlsx", content), "b.xlsx", label=True)
    sheet = openpyxl.load_workbook(io.BytesIO(output)).active
    cells = [sheet[name].value for name in ("C3", "C4", "C900001", "MHE1000001")]
    assert cells == ["polarity", "N", "P", "lejos"]


def rich_workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("Datos")
        sheet.write("B1", "Encuesta")
        data = [[8001, "Fatal todo", None], [123456, "Me encanta", None]]
        names = [{"header": name} for name in ("CP", "Comentario", "Doble")]
        sheet.add_table("B3:D5", {"data": data, "columns": names})
        sheet.write("B4", 8001, book.add_format({"num_format": "00000"}))
        sheet.write("B5", 1234, book.add_format({"num_format": "000\\-000"}))
        sheet.write_formula("D4", "=B4*2", None, 16002)
        sheet.write_blank("F4", None, book.add_format({"bold": True}))
        sheet.write("K4", "nota")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Datos!$B$4:$B$5"})
        book.add_worksheet("Gráfico").insert_chart("A1", chart)
    return file.getvalue()


def test_a_workbook_comes_back_whole_and_its_table_takes_our_columns_in(convert):
    content = rich_workbook()
    output = convert(in_memory("a.xlsx", content), "b.xlsx", label=True)
    before, after = (zipfile.ZipFile(io.BytesIO(data)) for data in (content, output))
    changed = [part for part in before.namelist() if before.read(part) != after.read(part)]
    assert changed == ["xl/worksheets/sheet1.xml", "xl/tables/table1.xml"]
    assert re.findall(rb'r="(.)4"', after.read(changed[0])) == b"B C D E F G K".split()
    sheet = openpyxl.load_workbook(io.BytesIO(output), data_only=True)["Datos"]
    assert [cell.value for cell in sheet[4][1:5]] == [8001, "Fatal todo", 16002, "N"]
    table = sheet.tables["Table1"]
    assert table.ref == table.autoFilter.ref == "B3:G5"
    assert table.column_names == [cell.value for cell in sheet[3][1:7]]


def test_leading_zeros_are_kept_in_other_formats(read):
    assert [row["CP"] for row in read("a.xlsx", rich_workbook())[0]] == ["08001", "001-234"]


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
    ],
    ids=["no references", "a prefix"],
)
def test_sheets_as_other_programs_spell_them(convert, respell):
    original = zipfile.ZipFile(io.BytesIO(workbook(Hoja=[["id", "texto"], [1, "Fatal"]])))
    with zipfile.ZipFile(source := in_memory("a.xlsx"), "w") as copy:
        for part in original.namelist():
            xml = original.read(part)
            copy.writestr(part, respell(xml) if "worksheets/" in part else xml)
    sheet = openpyxl.load_workbook(io.BytesIO(convert(source, "b.xlsx", label=True))).active
    assert [row[:3] for row in sheet.values] == [("id", "texto", "polarity"), (1, "Fatal", "N")]


def test_a_preview_tells_what_was_chosen_and_the_caller_may_choose_otherwise():
    rows = [["Encuesta", "Mayo"], ["id", "texto", "sede"], [1, "Fatal", "Sur"]]
    source = in_memory("a.xlsx", workbook(Notas=[["Léeme"]], Datos=rows))
    layout, table = Reader(source).preview()
    assert (layout.sheet, layout.sheets) == ("Datos", ["Notas", "Datos"])
    assert (layout.header_rows, layout.text_columns, len(table)) == ([2], ["texto"], 1)
    assert layout.first_rows[1] == ["Encuesta", "Mayo", ""]
    layout, table = Reader(source, ReadOptions(header_row=1)).preview()
    assert (table.column_names, len(table)) == (["Encuesta", "Mayo", "column_3"], 2)


def test_a_workbook_with_macros_keeps_them_only_as_xlsm(convert):
    with xlsxwriter.Workbook(source := in_memory("a.xlsm")) as book:
        book.add_worksheet().write_column(0, 0, ["texto", "Fatal"])
        book.add_vba_project(io.BytesIO(b"macros"), is_stream=True)
    for name, kept in ("b.xlsm", True), ("b.xlsx", False):
        parts = zipfile.ZipFile(io.BytesIO(convert(source, name, label=True))).namelist()
        assert ("xl/vbaProject.bin" in parts) == kept


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_every_kind_of_workbook_gives_the_same_values(extension):
    """LibreOffice saved the other two from the xlsx, which has a hidden sheet and a far cell."""
    reader = Reader(Path(__file__).with_name("files") / f"kinds.{extension}")
    tracemalloc.start()
    rows = [row for batch in reader for row in batch.table.to_pylist()]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row = {
        "CP": "08001",
        "tel": "001-234",
        "parte": 0.15,
        "día": date(2025, 3, 1),
        "cuándo": datetime(2025, 3, 1, 10, 30),
        "hora": time(10, 5),
        "duración": timedelta(hours=36),
        "Comentario": "Muy   mal\ntodo",
    }
    assert rows == [row, row | {"CP": "28001"}]
    (layout,) = reader.layouts
    assert (layout.sheets, layout.header_rows, layout.stray_cells) == (["Datos"], [3], 2)
    assert peak < 100 << 20


@pytest.mark.parametrize("extension", ["xls", "ods"])
def test_a_workbook_that_is_cut_short(read, extension):
    content = (Path(__file__).with_name("files") / f"kinds.{extension}").read_bytes()
    with pytest.raises(PolaridadError, match="cut short"):
        read(f"a.{extension}", content[:3000])


def test_a_lone_column_lines_up_across_a_far_gap(read):
    content = workbook(Hoja={0: ["texto"], 1: ["Fatal"], 5: ["Bien"], 6: [None] * 9 + ["x"]})
    assert read("a.xlsx", content)[1] == ["Fatal", None, None, None, "Bien"]


def test_our_columns_are_neither_hidden_nor_under_a_merged_cell(convert):
    with xlsxwriter.Workbook(source := in_memory("a.xlsx")) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "texto"])
        sheet.write(1, 0, 1)
        sheet.merge_range("B2:C2", "Fatal")
        sheet.set_column("C:Z", options={"hidden": True})
    sheet = openpyxl.load_workbook(io.BytesIO(convert(source, "b.xlsx", label=True))).active
    assert (sheet["D1"].value, sheet["D2"].value) == ("polarity", "N")
    hidden = [(span.min, span.max) for span in sheet.column_dimensions.values() if span.hidden]
    assert hidden == [(3, 3), (7, 26)]
