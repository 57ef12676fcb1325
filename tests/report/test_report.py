import re
import subprocess
import sys

import pytest

from polaridad.report.figures import compute_figures
from polaridad.report.page import render_page

MARKUP = "</p><script>alert(1)</script><img src=x onerror=alert(2)> $\\x{{7*7}}"


def run(*arguments, code="from polaridad.cli import main; main()"):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def written(opinions, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "informe.html"
    done = run("report", "-i", opinions, "-o", path, "--by", "marca")
    assert done.returncode == 0, done.stderr
    return path.as_uri()


@pytest.fixture
def shown(visit, tmp_path):
    def shown(found, name="rows.csv", language="es", **options):
        (tmp_path / "r.html").write_bytes(
            render_page(compute_figures(found), [name], "fast", language)
        )
        return visit((tmp_path / "r.html").as_uri(), **options)

    return shown


def test_it_follows_the_browser_and_can_be_switched(visit, written):
    page = visit(written, "en-GB")
    text = page.inner_text("body")
    assert all(part in text for part in ["60 texts", "very positive", "Café Brisa", "Complaints"])
    assert "muy positivo" not in text
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "muy positivo" in page.inner_text("body")
    assert page.get_attribute("html", "lang") == "es"


def test_it_fits_a_phone_and_prints(visit, written):
    page = visit(written, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".trend img:visible").evaluate("image => image.naturalWidth") > 0
    assert page.locator("blockquote:visible").count() == 12
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf())) <= 4


def test_figures_are_the_models(shown, assessed):
    texts = ["Excelente, me encanta"] * 3 + ["Pésimo, horrible"]
    found = assessed({"texto": texts, "label": ["P", "P", "N", "N"]}, levels=3)
    page = shown(found, language="en", locale="es-ES")
    assert page.locator(".shares tbody tr").all_inner_texts()[0].split() == [
        *("positive", "75%", "30–95%", "3")
    ]
    assert page.locator(".confusion td[class]").all_inner_texts() == ["2", "0", "1", "1"]
    assert page.locator(".examples blockquote p.shaded").count() >= 2


def test_users_text_stays_text(shown, assessed):
    columns = {"texto": [f"Horrible {MARKUP}"], MARKUP: [MARKUP], f"{MARKUP}2": ["2025-01-02"]}
    found = assessed(columns, by=MARKUP, date_column=f"{MARKUP}2")
    page = shown(found, "<img src=x onerror=alert(3)>.csv", width=360)
    for place in [".groups h2", ".groups tbody th", ".trend .note", "blockquote"]:
        assert MARKUP in page.inner_text(place)
    assert page.inner_text("h1") == "<img src=x onerror=alert(3)>.csv"
    assert page.evaluate("[document.scripts.length, document.images.length]") == [1, 1]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_labels_that_are_not_polarities(shown, assessed, topics):
    columns = {
        "texto": ["mi paquete", "la factura"],
        "clase": ["envío"] * 2,
        "date": ["2025-01"] * 2,
    }
    text = shown(assessed(columns, topics, by="clase")).inner_text("body")
    assert "Los más claros: <i>cobro</i>" in text
    assert "positivo" not in text.lower()


def test_the_same_rows_give_the_same_small_file(assessed):
    numbers = range(5_000)
    found = assessed(
        {
            "texto": [f"Horrible #h{n}" for n in numbers[1:]] + ["Genial " * 100_000],
            "g": [f"{n}" * 500 for n in numbers],
            "fecha": [str(30_000 + 3 * n) for n in numbers],
        },
        by="g",
    )
    page = render_page(compute_figures(found), ["a.csv"], "fast", "es")
    assert len(page) < 500_000
    assert page == render_page(compute_figures(found), ["a.csv"], "fast", "es")


def test_it_never_overwrites_data(opinions, tmp_path):
    data = tmp_path / "datos.csv"
    data.write_text("texto\nhola\n")
    for source in (data, opinions):
        assert run("report", "-i", source, "-o", data).returncode == 1
    assert data.read_text() == "texto\nhola\n"


@pytest.mark.parametrize(("command", "extra"), [("report", "plots"), ("serve", "serve")])
def test_a_missing_extra_is_one_line(command, extra, tmp_path):
    code = "import sys; sys.modules['jinja2'] = None; from polaridad.cli import main; main()"
    options = ["-o", tmp_path / "r.html"] if command == "report" else ["--port", 0]
    (line,) = run(command, *options, code=code).stderr.splitlines()
    assert line.endswith(f'pip install ".[{extra}]"')
