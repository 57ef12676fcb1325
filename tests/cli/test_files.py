"""Files as other programs save them, through the command."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from polaridad.errors import PolaridadError
from polaridad.tables import Reader

FILES = Path(__file__).with_name("files")


@pytest.fixture
def predict(command):
    def predict(name, *options):
        result = command("predict", "-m", "fast", "--levels", 3, "-i", FILES / name, *options)
        return [json.loads(line) for line in result.stdout.splitlines()], result.stderr

    return predict


@pytest.mark.parametrize(
    ("name", "told", "count"),
    [
        ("codebook.xlsx", "sheet 'Respuestas' (not read: 'Diccionario'), header on row 1", 20),
        ("cover_sheet.xlsx", "header on row 2, text '¿Qué opinas del servicio?', 60 rows.", 60),
        ("continued_sheet.xlsx", "sheet 'Enero' (not read: 'Febrero')", 1),
        ("wide_title.xlsx", "header on row 2, text 'Comentario'", 60),
        ("one_column.xlsx", "header on row 1, text '¿Qué opinas del servicio?'", 60),
        ("far_cell.xlsx", "cells beside the table not read: 1", 1),
        ("old.xls", "text 'Comentario'", 1),
        ("tabs.xls", "text 'Qué opina usted del servicio'", 1),
        ("columns.json", "text 'texto'", 2),
        ("pandas_default.json", "text 'texto'", 2),
        ("google_play.csv", "text 'content'", 2),
        ("google_forms.csv", "text 'Si quiere dejar un comentario", 2),
        ("qualtrics.csv", "header on rows 1 to 3", 2),
        ("surveymonkey.csv", "header on rows 1 to 2", 2),
        ("whatsapp.txt", "WhatsApp chat", 7),
    ],
)
def test_what_was_chosen_is_told(predict, name, told, count):
    rows, notices = predict(name)
    assert told in notices and len(rows) == count


@pytest.mark.parametrize(
    ("name", "column", "cell"),
    [
        ("mac_roman.csv", "texto", "Qué asco"),
        ("repeated_tag.xml", "tag", '["a", "b"]'),
        ("tweepy_no_header.csv", "date", "2024-05-02 10:00:00"),
        ("number_formats.xlsx", "CP", "08001"),
        ("google_play.csv", "score", "5"),
        ("whatsapp.txt", "sender", "Dolores Guerra"),
    ],
)
def test_a_cell_of_the_first_row(predict, name, column, cell):
    assert predict(name)[0][0][column] == cell


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("blank.xlsx", "no rows"),
        ("html_table.xls", "a web page"),
        ("xml_2003.xls", "Excel 2003 XML"),
        ("resaved_by_excel.csv", "wrapped in quotes.*original file$"),
        ("two_questions.xlsx", "choose with --text-column"),
    ],
)
def test_a_refusal_names_the_cause(predict, name, message):
    with pytest.raises(PolaridadError, match=message):
        predict(name)


@pytest.mark.parametrize("name", ["x_posts.jsonl", "x_archive/tweets.js"])
def test_a_long_post_is_judged_whole(name):
    texts = [text for batch in Reader(FILES / name) for text in batch.texts.to_pylist()]
    assert texts and all(text.endswith("no vuelvo jamás.") for text in texts)


def test_an_archive_without_its_long_posts(predict, tmp_path):
    assert "judged cut" in predict(shutil.copy(FILES / "x_archive/tweets.js", tmp_path))[1]


def test_our_csv_reads_again_as_its_input_did(predict, tmp_path):
    assert "runs them: 2." in predict("leading_signs.csv", "-o", "out.csv")[1]
    guarded = ["'" in line for line in Path("out.csv").read_text("utf-8").splitlines()]
    assert guarded == [False, False, False, False, True]
    for row in predict(tmp_path / "out.csv")[0]:
        assert (row["polarity"], float(row["score"])) == (row["new_polarity"], row["new_score"])


@pytest.mark.parametrize("name", ["number_formats.xlsx", "link_and_long_number.xlsx"])
def test_a_workbook_keeps_every_cell(predict, name):
    def look(cell):
        return cell.value, cell.number_format, cell.hyperlink and cell.hyperlink.target

    assert "values alone" not in predict(name, "-o", "out.xlsx")[1]
    before, after = openpyxl.load_workbook(FILES / name), openpyxl.load_workbook("out.xlsx")
    for sheet in before:
        for cell in (cell for row in sheet for cell in row):
            assert look(after[sheet.title][cell.coordinate]) == look(cell)
    assert [cell.value for cell in after.active[1][-3:]] == ["polarity", "confidence", "score"]


def test_what_cannot_be_carried_over_is_told(predict):
    assert "values alone" in predict("old.xls", "-o", "out.xlsx")[1]


def test_each_text_column_gets_its_results(predict):
    Path("a.csv").write_text("bueno,malo\nMe encanta,Pésimo servicio\n", "utf-8")
    options = ["--text-column", "bueno", "--text-column", "malo"]
    (row,), _ = predict(Path("a.csv").resolve(), *options)
    assert (row["bueno_polarity"], row["malo_polarity"]) == ("P", "N")


def test_redirected_output_is_utf8_whatever_the_code_page():
    command = [sys.executable, "-m", "polaridad", "explain", "-m", "fast", "genial 😍"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "😍".encode() in subprocess.check_output(command, env=windows)
