import contextlib
import http.client
import json
import os
import re
import subprocess
import sys

import pytest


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
def locked(start, topics, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "topics.model"
    topics.save(path)
    return start("--token", "open-sesame", "--model", str(path), "--lang", "en")
