import json
import os
import shutil
from pathlib import Path

import pytest

import polaridad

TOPICS = {
    "envío": ["el paquete llegó tarde", "mi paquete no llega", "sigo esperando el paquete"],
    "<i>cobro</i>": ["me cobraron la factura", "la factura está mal", "quiero mi factura"],
}


@pytest.fixture(scope="session")
def topics():
    """A model whose labels are not polarities."""
    rows = [(text, label) for label, texts in TOPICS.items() for text in texts * 3]
    return polaridad.train(*map(list, zip(*rows, strict=True)), recipe="fast")


@pytest.fixture(scope="session")
def opinions():
    return Path(__file__).parents[1] / "examples" / "opiniones.csv"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is missing")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails on a dialog, a script error, a broken policy or another host."""
    faults, pages = [], []

    def visit(url, locale="es-ES", width=1100):
        page = browser.new_page(locale=locale, viewport={"width": width, "height": 800})
        own = (url, "data:", "blob:")
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(url)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="session")
def written():
    """Model-written texts and their six-level labels."""
    lines = (Path(__file__).parents[1] / "training/data/written.jsonl").read_text("utf-8")
    rows = [json.loads(line) for line in lines.split("\n")[:-1:13]]
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def fast():
    return polaridad.load("fast")


@pytest.fixture(scope="session")
def paper(written):
    return polaridad.train(*written, "paper")
