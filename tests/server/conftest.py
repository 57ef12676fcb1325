import contextlib
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)

POLARIDAD = [sys.executable, "-m", "polaridad"]


class Running:
    """`polaridad serve` on a free port of loopback, with an empty folder for all its files."""

    def __init__(self, folder, *options):
        self.folder = folder
        self.process = subprocess.Popen(
            [*POLARIDAD, "serve", "--port", "0", "-m", "fast", *options],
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

    def job(self, job, content, name="a.csv", **order):
        """The last message of a job on a file, and the file that it made."""
        body = json.dumps({"name": name, **order}).encode() + b"\n" + content
        rest, message = self.send(f"/files/{job}", body).body, {}
        while not message.keys() & {"result", "refusal"}:
            line, _, rest = rest.partition(b"\n")
            message = json.loads(line)
        return message, rest

    def begin(self, path, body, length=None):
        """A client that has sent this much, and leaves when it is closed."""
        client = socket.create_connection(("127.0.0.1", self.port), 120)
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length or len(body)}"
        client.sendall(f"{head}\r\n\r\n".encode() + body)
        return client

    @contextlib.contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def workers(self):
        children = []
        for task in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            with contextlib.suppress(OSError):
                for child in task.read_text().split():
                    if b"popen_loky" in Path(f"/proc/{child}/cmdline").read_bytes():
                        children.append(int(child))
        return children

    def wait_until(self, busy):
        """By the processor time that it takes, in hundredths of a second."""

        def ticks():
            fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
            return int(fields[11]) + int(fields[12])

        for _ in range(20):
            before = ticks()
            time.sleep(0.5)
            if (ticks() - before > 2) == busy:
                return
        pytest.fail(f"the server never became {'busy' if busy else 'idle'}")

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
def accurate(start):
    return start("--model", "accurate")


@pytest.fixture(scope="session")
def locked(start, topics, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "topics.model"
    topics.save(path)
    return start("--token", "open-sesame", "--model", str(path), "--lang", "en")
