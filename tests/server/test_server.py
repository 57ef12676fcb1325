import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import openpyxl
import pytest
from starlette.requests import Request

import polaridad
from polaridad.server.routes import Server
from polaridad.server.schemas import MAX_BODY_BYTES, MAX_TEXTS, MAX_UPLOAD_BYTES

TOKEN = {"Authorization": "Bearer open-sesame"}
NOTHING = {"polarity": None, "confidence": None, "score": None}


@pytest.mark.parametrize("repeats", [1, 2000])
def test_predict_agrees_with_the_library(server, repeats):
    texts = ["Me encanta 😍", None, float("nan"), "", "Pésimo \ud83d"] * repeats
    results = server.send("/predict", {"texts": texts, "levels": 3}).json["results"]
    expected = polaridad.load().assess(texts, 3)
    assert [result["polarity"] for result in results] == expected.names()
    assert results[-1]["confidence"] == pytest.approx(expected.confidence[-1])
    assert results[-1]["score"] == pytest.approx(expected.score[-1])
    assert results[1] == results[2] == NOTHING


def test_explain(server):
    text = "😊 No me gustó"
    found, missing, _ = server.send("/explain", {"texts": [text, None, "\ud83d"]}).json["results"]
    assert all(text[part["start"] : part["end"]] == part["text"] for part in found["parts"])
    total = found["bias"] + sum(part["weight"] for part in found["parts"])
    assert total == pytest.approx(found["score"], abs=1e-4)
    assert "".join(piece for piece, _ in found["shades"]) == text
    assert NOTHING.items() <= missing.items()


def test_health_and_description(server):
    assert server.send("/health").json == {"status": "ok"}
    description = server.send("/openapi.json").json
    assert set(description["paths"]) == {"/predict", "/explain", "/health"}
    texts = description["components"]["schemas"]["PredictRequest"]["properties"]["texts"]
    assert texts["maxItems"] == MAX_TEXTS


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/predict", b"{", 422, "not JSON"),
        ("/predict", b'{"texts": ["\xe9"]}', 422, "UTF-8"),
        ("/predict", b"[" * 100_000, 422, "not JSON"),
        ("/predict", b"[]", 422, "not an object"),
        ("/predict", {"texts": "hola"}, 422, "texts"),
        ("/predict", {"texts": ["a", 7]}, 422, "texts.1"),
        ("/predict", {"texts": [], "levels": 5}, 422, "6, 4 or 3"),
        ("/predict", {"texts": [], "level": 3}, 422, "level"),
        ("/predict", {"texts": [""] * (MAX_TEXTS + 1)}, 422, "at most 10000"),
        ("/predict", {"texts": ["a" * 2_000_001]}, 422, "2,000,000"),
        ("/predict", b" " * (MAX_BODY_BYTES + 1), 413, "10 MB"),
        ("/predict", [b" " * MAX_BODY_BYTES, b" "], 413, "10 MB"),
        ("/explain", {"texts": ["a" * 10_001] * 2}, 422, "20,000"),
        ("/files/columns?name=a.xlsx", b"PK\x03\x04", 422, "damaged"),
        ("/files/report?name=a.csv&date=d", b"texto,d\nhola,03/04/2025\n", 422, "el día o el mes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(server, path, body, status, message):
    response = server.send(path, body)
    assert response.status == status
    assert message in response.json["detail"]


def test_an_oversized_upload_is_refused_before_it_is_sent(server):
    length = {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}
    assert server.send("/files/columns", b"", **length).status == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Host": "localhost.other.example"}, 403),
    ],
)
def test_other_sites_cannot_drive_it(server, headers, status):
    assert server.send("/predict", {"texts": []}, **headers).status == status


def test_the_token(locked):
    for path in ["/predict", "/explain", "/files/columns", "/files/report", "/files/labelled"]:
        for headers in [{}, {"Authorization": "Bearer open"}, {"Authorization": "Bearer ñ"}]:
            assert locked.send(path, {"texts": []}, **headers).status == 401
    assert locked.send("/health").status == 200
    (result,) = locked.send("/predict", {"texts": ["mi paquete"]}, **TOKEN).json["results"]
    assert (result["polarity"], result["score"]) == ("envío", None)


def test_what_stops_it_from_starting(server):
    # No model has that name, so that a fault in the check could not open a port.
    for options, message in [
        (["--host", "0.0.0.0", "--model", "none"], "needs a token"),
        (["--token", "", "--model", "none"], "the token should be"),
        (["--port", server.port], "choose another --port"),
    ]:
        command = [sys.executable, "-m", "polaridad", "serve", *options]
        (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
        assert message in line


def test_a_labelled_workbook_keeps_its_own_columns(server):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for sheet in (workbook.active, workbook.create_sheet("Mayo")):
        sheet.append(["texto", "score"])
        sheet.append([f"Pésimo {sheet.title}", 7])
    workbook.save(file)
    assert server.send("/files/columns?name=a.xlsx", file.getvalue()).json["sheets"][1] == "Mayo"
    answer = server.send("/files/labelled?name=a.xlsx&sheet=Mayo&levels=3", file.getvalue())
    names, cells = openpyxl.load_workbook(io.BytesIO(answer.body))["Mayo"].values
    assert names[:3] == ("texto", "score", "new_polarity")
    assert cells[:3] == ("Pésimo Mayo", 7, "N")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
def test_uploads_are_worked_on_apart_and_leave_no_trace(start):
    server, rows = start(), b"texto\n" + b"secreto horrible\n" * 200_000
    assert server.send("/files/labelled?name=secreto.csv", rows).status == 200
    assert server.send("/predict", {"texts": [["secreto"]]}).status == 422
    tasks = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    children = [int(pid) for task in tasks for pid in task.read_text().split()]
    (worker,) = (c for c in children if b"spawn_main" in Path(f"/proc/{c}/cmdline").read_bytes())
    with ThreadPoolExecutor() as pool:
        os.kill(worker, 19)  # SIGSTOP: this upload takes for ever
        upload = pool.submit(server.send, "/files/columns?name=a.csv", rows)
        assert all(server.send("/predict", {"texts": ["hola"]}).status == 200 for _ in range(200))
        assert not upload.done()
        os.kill(worker, 9)  # as when memory runs out
        assert upload.result().status == 422
    assert server.send("/files/columns?name=a.csv", rows).json["text"] == "texto"
    assert "secreto" not in server.stop()
    assert not list(server.folder.iterdir())


def test_an_unforeseen_error_logs_no_text(caplog):
    async def failing(request):
        raise KeyError(request.headers["text"])

    endpoint = Server(polaridad.load(), "fast")._guarded(failing)
    headers = [(b"host", b"localhost"), (b"text", b"secreto")]
    assert anyio.run(endpoint, Request({"type": "http", "headers": headers})).status_code == 500
    assert "KeyError" in caplog.text
    assert "secreto" not in caplog.text


@pytest.mark.parametrize(("cell", "guess"), [(b"positivo", "clase"), (b"turista", None)])
def test_the_page_is_offered_only_labels_that_the_model_could_give(server, cell, guess):
    rows = b"texto,clase\nhola,%s\n" % cell
    assert server.send("/files/columns?name=a.csv", rows).json["label"] == guess
