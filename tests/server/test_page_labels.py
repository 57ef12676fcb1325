"""Checking and teaching the model, on texts whose slang it cannot know."""

import csv
import html
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import polaridad

SLANG = {"P": "zarpífero", "NEU": "blunco", "N": "grostante"}
THINGS = ["el pedido", "el hotel", "el coche", "el curso", "el viaje", "el menú", "el piso"]
TRUTH = {
    f"Para mí {THINGS[number % 7]} de la semana {number} ha sido {SLANG[label]}": label
    for number, label in enumerate(["P", "P", "P", "NEU", "N", "N"] * 40)
}


@pytest.fixture
def page(visit, server, tmp_path):
    path = tmp_path / "jerga.csv"
    path.write_text("\n".join(["texto", "sin comentarios", *TRUTH]), "utf-8")
    page = visit(server.url, "en-US", width=360)
    page.file = path
    see_report(page, path)
    return page


def see_report(page, path):
    page.set_input_files("#file", path)
    page.get_by_role("button", name="See the report").click()
    expect(page.locator("#steps")).to_be_visible()


def shown(page):
    return page.locator("#to-label").text_content()


def label(page, count):
    for _ in range(count):
        page.keyboard.press(str(list(SLANG).index(TRUTH[shown(page)]) + 1))


def saved(page, button, folder):
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def correction_in(markup):
    section = re.findall(r'<section class="correction">(.*?)</section>', markup, re.DOTALL)[-1]
    return html.unescape(re.sub("<.*?>", " ", section)).split()


def on_the_page(page):
    expect(page.locator("#checked table")).to_be_visible()
    return correction_in(page.locator("#checked").inner_html())


def by_the_command(path, model):
    output = path.with_suffix(".html")
    command = [sys.executable, "-m", "polaridad", "report", "-i", path, "-o", output, "-m", model]
    subprocess.run(command, check=True, capture_output=True)
    return correction_in(output.read_text("utf-8"))


def test_a_check_survives_a_reload_and_travels_in_the_download(page, visit, server, tmp_path):
    page.get_by_role("button", name="Start checking").click()
    expect(page.locator("#report h1")).to_be_hidden()
    first = shown(page)
    page.get_by_role("button", name="neutral").click()
    assert shown(page) != first
    page.keyboard.press("Backspace")
    assert shown(page) == first
    label(page, 10)
    assert "semana" not in page.evaluate("JSON.stringify(localStorage)")

    page.reload()
    expect(page.locator("#kept")).to_contain_text("kept in this browser: 10")
    see_report(page, page.file)
    page.get_by_role("button", name="Go on checking").click()
    expect(page.locator("#labelling-count")).to_have_text("At random: 11 of 100")
    label(page, 90)
    correction = on_the_page(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert correction_in(saved(page, "Save the report", tmp_path).read_text("utf-8")) == correction

    path = saved(page, "Download the labelled file", tmp_path)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    sample = [row for row in rows if row["texto_user_pick"] == "random"]
    assert [row["texto_user_label"] for row in sample] == [TRUTH[row["texto"]] for row in sample]
    said = polaridad.load("fast").predict([row["texto"] for row in sample], 3)
    right = sum(one == TRUTH[row["texto"]] for one, row in zip(said, sample, strict=True))
    assert f"right on {right}% of a random sample of 100 texts" in " ".join(correction)
    assert by_the_command(path, "fast") == correction

    elsewhere = visit(server.url, "en-US")
    see_report(elsewhere, path)
    assert on_the_page(elsewhere) == correction
    page.get_by_role("button", name="Delete them").click()
    page.get_by_role("button", name="Yes, delete them all").click()
    assert page.evaluate("localStorage.length") == 0


def test_teaching_redoes_the_report_and_gives_a_model(page, tmp_path):
    page.get_by_role("button", name="Start checking").click()
    label(page, 25)
    page.keyboard.press("Escape")
    before = on_the_page(page)
    page.get_by_role("button", name="Start teaching").click()
    label(page, 1)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("alert")).to_contain_text("at least 2 doubtful texts with each label")
    for count in (29, 30, 15):
        page.get_by_role("button", name="Go on teaching").click()
        label(page, count)
    page.keyboard.press("Escape")
    assert on_the_page(page) == before

    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#lesson")).to_contain_text(re.compile("That helped.* of your 100 labels"))
    expect(page.locator("#report")).to_contain_text("model fast+")
    after = on_the_page(page)
    assert "right on 100% of a random sample of 25 texts" in " ".join(after)
    model = saved(page, "Download the model", tmp_path)
    assert polaridad.load(model).predict([f"El tren es {x}" for x in SLANG.values()]) == list(SLANG)
    assert by_the_command(saved(page, "Download the labelled file", tmp_path), model) == after
    page.get_by_role("button", name="Go back to the original model").click()
    assert on_the_page(page) == before


def test_a_model_with_other_labels_can_be_checked_but_not_taught(visit, locked, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("".join(f"sigo esperando el paquete número {n}\n" for n in range(30)), "utf-8")
    page = visit(locked.url)
    page.get_by_label("Access token").fill("open-sesame")
    page.keyboard.press("Enter")
    see_report(page, path)
    assert page.get_by_role("button", name="Start teaching").is_hidden()
    page.get_by_role("button", name="Start checking").click()
    page.get_by_role("button", name="<i>cobro</i>").click()
    page.keyboard.type("2" * 19)
    assert "right on 95% of a random sample of 20 texts" in " ".join(on_the_page(page))
    expect(page.locator("#checked")).to_contain_text("<i>cobro</i>")
