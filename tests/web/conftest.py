import contextlib
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import polaridad
from polaridad import tables
from polaridad.web.survey import Choices, survey

TOPICS = {
    "envío": ["el paquete llegó tarde", "mi paquete no llega", "sigo esperando el paquete"],
    "<i>cobro</i>": ["me cobraron la factura", "la factura está mal", "quiero mi factura"],
}


class Running:
    """`polaridad serve` on a free port of loopback, with an empty folder for all its files."""

    def __init__(self, folder, *options):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-m", "polaridad", "serve", "--port", "0", *options],
            cwd=folder,
            env=os.environ | {"TMPDIR": str(folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        printed = ""
        while not (started := re.search(r"Open (http://127.0.0.1:(\d+))", printed)):
            printed += self.process.stdout.readline() or pytest.fail(printed)
        self.url, self.port = started.groups()

    def send(self, path, body=None, **headers):
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 120)) as link:
            link.request("GET" if body is None else "POST", path, body, headers)
            response = link.getresponse()
            response.body = response.read()
        if response.headers["content-type"] == "application/json":
            response.json = json.loads(response.body, parse_constant=pytest.fail)
        return response

    def stop(self):
        """All that it printed since it started. This ends only once its workers have."""
        self.process.terminate()
        return self.process.communicate(timeout=30)[0]


@pytest.fixture(scope="session")
def start(tmp_path_factory):
    running = []

    def start(*options):
        running.append(Running(tmp_path_factory.mktemp("server"), *options))
        return running[-1]

    yield start
    for server in running:
        if server.process.poll() is None:
            server.stop()


@pytest.fixture(scope="session")
def server(start):
    return start()


@pytest.fixture(scope="session")
def topics():
    """A model whose labels are not polarities."""
    rows = [(text, label) for label, texts in TOPICS.items() for text in texts * 3]
    return polaridad.train(*map(list, zip(*rows, strict=True)))


@pytest.fixture(scope="session")
def locked(start, topics, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "topics.model"
    topics.save(path)
    return start("--token", "open-sesame", "--model", str(path), "--lang", "en")


@pytest.fixture(scope="session")
def opinions():
    return Path(__file__).parents[2] / "examples" / "opiniones.csv"


@pytest.fixture(scope="session")
def surveyed():
    def surveyed(columns, model=None, **choices):
        file = tables.in_memory("rows.parquet")
        tables.write([tables.Batch.of(columns)], file)
        return survey(model or polaridad.load(), tables.Reader(file), Choices(**choices))

    return surveyed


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
