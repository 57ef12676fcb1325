"""Files on the page: choosing how they are read, and going on from each fault."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
QUESTIONS = [
    f"Pensando en su última visita a nuestro centro, ¿qué opina {about} que recibió ese día?"
    for about in ("del trato", "de la comida")
]


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download(timeout=120_000) as download:
        press(page, name)
    return download.value


def rows_of(download):
    return list(csv.DictReader(download.path().read_text("utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    """A cover, an empty sheet, two questions under a wide title, and one column with a question."""
    if not shutil.which("soffice") and "CI" not in os.environ:
        pytest.skip("LibreOffice is missing")
    folder, workbook = tmp_path_factory.mktemp("survey"), openpyxl.Workbook()
    sheets = {
        "Portada": [["Encuesta de clientes"], ["Hecha en marzo por el equipo de calidad"]],
        "Vacía": [],
        "Respuestas": [
            ["Encuesta", None, "marzo"],
            ["id", *QUESTIONS],
            *(
                [n, f"Trato excelente, gracias {n}", f"Comida horrible y fría {n}"]
                for n in range(9)
            ),
        ],
        "Otras": [["¿Algo más?"], ["Todo estuvo muy bien"], ["No pienso volver nunca"]],
    }
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        list(map(workbook.create_sheet(name).append, rows))
    workbook.save(folder / "encuesta.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, "encuesta.xlsx"], cwd=folder, check=True, capture_output=True)
    return folder / "saved" / "encuesta.xlsx"


def test_a_download_and_a_report_both_arrive_and_follow_the_choices(visit, server, opinions):
    page = visit(server.url, "en-US", width=360)
    page.set_input_files("#file", opinions)
    expect(page.get_by_role("checkbox", name="texto")).to_be_checked()
    page.get_by_label("Break down by").select_option("marca")
    with page.expect_download(timeout=120_000) as download, server.frozen():
        press(page, "Download the labelled file")
        press(page, "See the report")
        expect(page.locator("#choices progress")).to_have_count(2)
    assert download.value.suggested_filename == "opiniones-labelled.csv"
    rows = rows_of(download.value)
    assert (len(rows), rows[0]["polarity"] in ("N", "N+")) == (60, True)
    expect(page.locator("#report")).to_contain_text("Café Brisa")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "very negative" in downloaded(page, "Save the report").path().read_text("utf-8")

    expect(page.locator("#codes")).to_contain_text("N+ very negative")
    page.get_by_label("Levels").select_option("3")
    assert page.locator("#report").inner_text() == ""
    assert page.locator("#save").is_hidden()
    press(page, "See the report")
    assert "very negative" not in downloaded(page, "Save the report").path().read_text("utf-8")
    rows = rows_of(downloaded(page, "Download the labelled file"))
    assert {row["polarity"] for row in rows} == {"P", "NEU", "N"}


def test_switching_language_keeps_everything_and_asks_for_nothing(visit, server, opinions):
    page = visit(server.url)
    page.fill("#text", "Excelente, me encanta")
    page.set_input_files("#file", opinions)
    page.get_by_label("Desglosar por").select_option("marca")
    press(page, "Ver el informe")
    expect(page.locator("#report")).to_contain_text("60 textos")
    page.route("**/*", lambda route: route.abort())
    press(page, "English")
    expect(page.locator("#report")).to_contain_text("60 texts")
    expect(page.locator("#polarity")).to_have_text("very positive")
    expect(page.get_by_label("Break down by")).to_have_value("marca")
    assert page.url.endswith("?lang=en")


def test_choosing_the_sheet_and_the_header_row(visit, server, survey):
    page = visit(server.url)
    page.set_input_files("#file", survey)
    expect(page.locator("#sheet :checked")).to_have_text("Automática: Respuestas")
    expect(page.locator("#header :checked")).to_have_text("Automática: fila 2")
    press(page, "1")
    expect(page.locator("#preview th").first).to_have_text("Encuesta")
    page.get_by_label("Hoja", exact=True).select_option("Otras")
    expect(page.locator("#preview th")).to_have_text("¿Algo más?")
    page.get_by_label("Fila de encabezado").select_option("none")
    press(page, "Ver el informe")
    expect(page.locator("#report")).to_contain_text("3 textos")
    page.get_by_label("Hoja", exact=True).select_option("Vacía")
    expect(page.locator("#file-status")).to_contain_text("no hay filas")
    assert page.locator("#report").inner_text() == ""
    page.get_by_label("Hoja", exact=True).select_option("Otras")
    press(page, "Ver el informe")
    expect(page.locator("#report")).to_contain_text("2 textos")


def test_two_long_questions_in_one_go(visit, server, survey):
    page = visit(server.url, width=360)
    page.set_input_files("#file", survey)
    expect(page.locator("#see-report")).to_be_disabled()
    assert len(set(page.locator("#by option").all_inner_texts())) == 4
    for question in QUESTIONS:
        page.get_by_role("checkbox", name=question).check()
    page.get_by_label("Niveles").select_option("3")
    press(page, "Ver el informe")
    expect(page.locator("#report")).to_contain_text("18 textos")
    for about in ("del trato", "de la comida"):
        expect(page.locator("#report .groups")).to_contain_text(about)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    with downloaded(page, "Descargar el archivo etiquetado").path().open("rb") as file:
        _, names, cells, *_ = openpyxl.load_workbook(file)["Respuestas"].values
    row = dict(zip(names, cells, strict=True))
    assert [row[f"{question}_polarity"] for question in QUESTIONS] == ["P", "N"]


def test_files_that_are_no_tables_are_named_in_the_pages_language(visit, server):
    page = visit(server.url)
    picture = (Path(__file__).parents[2] / "docs" / "page.png").read_bytes()
    for content, words in [(b"%PDF-1.4\n", "es un PDF"), (picture, "es una imagen")]:
        upload(page, "a.csv", content)
        expect(page.get_by_role("alert")).to_contain_text(words)
        expect(page.get_by_role("button", name="Elegir otro archivo")).to_be_in_viewport()
    press(page, "English")
    expect(page.get_by_role("alert")).to_contain_text("is a picture")


def test_one_broken_row_is_shown_and_left_out(visit, server):
    lines = [f"{number},Me gusta mucho,a" for number in range(50_000)]
    lines[49_000] = f"49000,rota,{MARKUP},de más"
    page = visit(server.url)
    upload(page, "a.csv", "\n".join(["id,texto,marca", *lines]).encode())
    expect(page.locator("#preview")).to_be_visible()
    if page.locator("#choices").is_visible():  # the preview reads only the top of a large file
        press(page, "Ver el informe")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"La fila 49\.002 no tiene"))
    expect(page.get_by_role("alert")).to_contain_text(lines[49_000])
    press(page, "Seguir sin las filas rotas")
    assert len(rows_of(downloaded(page, "Descargar el archivo etiquetado"))) == 49_999
    expect(page.locator("#downloaded")).to_contain_text("Filas rotas que se dejaron fuera: 1")


def test_a_file_edited_after_it_was_chosen(visit, server, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("texto,marca\nMe gusta mucho,Ana\n")
    page = visit(server.url)
    page.set_input_files("#file", path)
    page.get_by_label("Desglosar por").select_option("marca")
    path.write_text("texto,marca\nMe gusta mucho,Ana\nNo me gusta nada,Bea\n")
    os.utime(path, (0, 1e9))
    press(page, "Ver el informe")
    expect(page.get_by_role("alert")).to_contain_text("El archivo ha cambiado")
    with page.expect_file_chooser() as chooser:
        press(page, "Elegirlo otra vez")
    chooser.value.set_files(path)
    expect(page.locator("#report")).to_contain_text("2 textos")
    expect(page.get_by_label("Desglosar por")).to_have_value("marca")


def test_a_dropped_file_with_markup_and_unclear_dates(visit, server):
    page = visit(server.url)
    dropped = page.evaluate_handle(
        """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [f"{MARKUP}.csv", f"{MARKUP};otra;fecha\nFatal {MARKUP};hola;03/04/2025\n"],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#preview")).to_contain_text(f"Fatal {MARKUP}")
    page.get_by_role("checkbox", name=MARKUP).check()
    press(page, "Ver el informe")
    expect(page.get_by_role("alert")).to_contain_text("el día o el mes")
    press(page, "día/mes/año")
    expect(page.locator("#report")).to_contain_text(f"{MARKUP}.csv")
    expect(page.locator("#report")).to_contain_text("3 abr 2025")
    assert page.locator("img[src=x]").count() == 0
