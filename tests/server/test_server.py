import asyncio
import subprocess
import sys

import pyarrow as pa
import pytest

import polaridad
from polaridad.server.guard import Guard
from polaridad.server.schemas import MAX_BODY_BYTES, MAX_TEXTS, MAX_UPLOAD_BYTES

TOKEN = {"Authorization": "Bearer open-sesame"}
NOTHING = {"polarity": None, "confidence": None, "score": None}


@pytest.mark.parametrize("repeats", [1, 2000])
def test_predict_agrees_with_the_library(server, repeats):
    texts = ["Me encanta 😍", None, float("nan"), "", "Pésimo \ud83d"] * repeats
    results = server.send("/predict", {"texts": texts, "levels": 3}).json["results"]
    expected = polaridad.load("fast").assess(texts, 3)
    assert [result["polarity"] for result in results] == expected.names()
    assert results[-1]["confidence"] == pytest.approx(expected.confidence[-1])
    assert results[-1]["score"] == pytest.approx(expected.score[-1])
    assert results[1] == results[2] == NOTHING


@pytest.mark.parametrize(
    ("add", "targets"),
    [
        (["aspects", "emotions", "probabilities", "language"], {"Telenube": ["@tn"], "a.toml": []}),
        ("aspects,emotions,probabilities,language", ["Telenube=@tn", "a.toml"]),
    ],
)
def test_add_and_targets_give_the_commands_columns(accurate, add, targets):
    texts = ["El servicio de @tn es horrible, una estafa", None, "Me encanta"]
    results = accurate.send("/predict", {"texts": texts, "add": add, "targets": targets}).json
    named = {"Telenube": ["@tn"], "a.toml": []}
    columns = polaridad.load("accurate").assess(texts, add=add, targets=named).columns()
    assert results["results"] == pa.table(columns).to_pylist()
    assert [result["target_Telenube"] for result in results["results"]] == ["N", None, None]


def test_opinions(accurate):
    texts = ["😍 La paella \ud83d estaba riquísima, pero el camarero fue muy antipático", None]
    found, missing = accurate.send("/opinions", {"texts": texts}).json["results"]
    said = {
        (texts[0][x["start"] : x["end"]], x["aspect"], x["polarity"]) for x in found["opinions"]
    }
    assert said >= {("paella", "food", "P"), ("camarero", "staff", "N")}
    assert missing == {"opinions": []}
    both = accurate.send("/predict", {"texts": texts, "add": ["opinions"]}).json["results"]
    assert both[0]["opinions"] == found["opinions"]
    described = accurate.send("/openapi.json").json["components"]["schemas"]["Opinion"]
    assert list(described["properties"]) == list(found["opinions"][0])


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
    assert set(description["paths"]) == {"/predict", "/opinions", "/explain", "/health"}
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
        ("/predict", {"texts": [], "add": ["colour"]}, 422, "'aspects'"),
        ("/predict", {"texts": [], "add": ["emotions"]}, 422, "'accurate' does"),
        ("/predict", {"texts": [], "targets": list(map(str, range(101)))}, 422, "at most 100"),
        ("/predict", {"texts": [], "targets": {"a": ["b" * 101] * 100}}, 422, "10,000"),
        ("/predict", {"texts": [], "targets": [7]}, 422, "targets"),
        ("/predict", {"texts": [], "targets": ["\ud83d"]}, 422, "targets"),
        ("/opinions", {"texts": ["hola"]}, 422, "'accurate' does"),
        ("/explain", {"texts": ["a" * 10_001] * 2}, 422, "20,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(server, path, body, status, message):
    response = server.send(path, body)
    assert response.status == status
    assert message in response.json["detail"]


def test_an_oversized_upload_is_refused_before_it_is_sent(server):
    length = {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}
    assert server.send("/files/preview", b"", **length).status == 413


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
    for path in ["/predict", "/opinions", "/explain", "/page/verdict", "/files/report"]:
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
        (["--port", server.port, "--model", "fast"], "choose another --port"),
    ]:
        command = [sys.executable, "-m", "polaridad", "serve", *options]
        (line,) = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
        assert message in line


def test_an_unforeseen_error_logs_no_text(caplog):
    async def failing(scope, receive, send):
        raise KeyError(scope["text"])

    async def send(message):
        sent.append(message)

    sent, scope = [], {"type": "http", "method": "GET", "path": "/", "text": "secreto"}
    asyncio.run(Guard(failing, None)(scope | {"headers": [(b"host", b"localhost")]}, None, send))
    assert (sent[0]["status"], "KeyError" in caplog.text) == (500, True)
    assert "secreto" not in caplog.text + str(sent)
