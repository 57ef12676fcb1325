"""Clients that leave, stall or ask for much, and workers that die."""

import asyncio
import json
import os
import select
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from polaridad.server import guard

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="watches processes through /proc")

ROWS = b"texto\n" + b"secreto horrible\n" * 1000
WORDS = [f"el pedido {number} llegó tarde y mal." for number in range(50_000)]
# Each is minutes of work for the encoder.
MANY = json.dumps({"texts": [" ".join(WORDS[at : at + 20]) for at in range(10_000)]}).encode()
ONE_LONG = json.dumps({"texts": [" ".join(WORDS)]}).encode()
LONG_UPLOAD = b'{"name": "a.txt"}\n' + "\n".join(WORDS * 4).encode()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def read_until(client, wanted):
    received = b""
    while wanted not in received:
        received += client.recv(4096) or pytest.fail(received.decode())


def test_large_batches_let_others_pass_and_end_with_their_clients(accurate):
    with accurate.begin("/predict", MANY) as one, accurate.begin("/predict", ONE_LONG) as other:
        accurate.wait_until(busy=True)
        for count in (1, 200):
            assert len(accurate.send("/predict", {"texts": WORDS[:count]}).json["results"]) == count
        assert select.select([one, other], [], [], 0)[0] == []
    accurate.wait_until(busy=False)


def test_an_upload_tells_its_progress_and_ends_with_its_client(accurate):
    with accurate.begin("/files/labelled", LONG_UPLOAD) as client:
        read_until(client, b'"total": 200000')
        workers = len(accurate.workers())
    eventually(lambda: len(accurate.workers()) < workers)


def test_ctrl_c_ends_it_quietly_in_the_middle_of_work(start):
    server = start("--model", "accurate")
    with server.begin("/files/labelled", LONG_UPLOAD) as upload:
        read_until(upload, b'"total"')
        with server.begin("/predict", MANY), server.begin("/predict", b"{", 100):
            server.wait_until(busy=True)
            server.process.send_signal(signal.SIGINT)
            assert server.process.communicate(timeout=15)[0].strip() == ""
    assert server.process.returncode == 130


def test_stalled_uploads_hold_up_nobody(server):
    with ExitStack() as stack:
        for _ in range(12):
            stack.enter_context(server.begin("/files/report", b"{", 190_000_000))
        assert server.job("preview", ROWS)[0]["result"]["guess"]["texts"] == ["texto"]


def test_silence_is_refused_and_gives_its_room_back(monkeypatch):
    monkeypatch.setattr(guard, "_SECONDS_OF_SILENCE", 0.2)
    monkeypatch.setattr(guard, "_SECONDS_TO_DISCARD", 0)
    monkeypatch.setattr(guard, "_ROOM_FOR_UPLOADS", 15)
    guarded, statuses = guard.Guard(None, None), []

    async def send(message):
        statuses.extend([message["status"]] if "status" in message else [])

    async def stall():
        queue = asyncio.Queue()
        queue.put_nowait({"type": "http.request", "body": b"ten bytes.", "more_body": True})
        scope = {"type": "http", "method": "POST", "path": "/files/report"}
        await guarded(scope | {"headers": [(b"host", b"localhost")]}, queue.get, send)

    async def clients():
        await asyncio.gather(stall(), stall())
        await stall()

    asyncio.run(clients())
    assert statuses == [503, 408, 408]


def test_workers_are_replaced_and_uploads_leave_no_trace(start):
    server = start()
    assert "result" in server.job("labelled", ROWS, "secreto.csv")[0]
    assert server.send("/predict", {"texts": [["secreto"]]}).status == 422
    (worker,) = server.workers()
    with ThreadPoolExecutor() as pool:
        os.kill(worker, signal.SIGSTOP)
        upload = pool.submit(server.job, "preview", ROWS)
        assert all(server.send("/predict", {"texts": ["hola"]}).status == 200 for _ in range(200))
        assert not upload.done()
        os.kill(worker, signal.SIGKILL)  # before it took the job, so another does
        assert "result" in upload.result()[0]
    with server.begin("/files/report", b'{"name": "a.csv"}\n' + ROWS + ROWS[6:] * 3000) as client:
        read_until(client, b'"total"')
        os.kill(server.workers()[0], signal.SIGKILL)  # as when memory runs out
        read_until(client, b"WorkerLost")
    assert "result" in server.job("preview", ROWS)[0]
    assert server.stop() == ""
    assert not list(server.folder.iterdir())
