"""Load `polaridad serve` with wrk on loopback, and watch its memory. It needs Linux and wrk.

python benchmarks/server.py TEXTS [--seconds N] [--model M]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polaridad import tables

BATCH, UPLOAD_ROWS = 1_000, 1_000_000
# wrk takes turns through the bodies, one a line, in the file that it is given.
SCRIPT = """
local requests, at = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body))
  end
end
function request() at = at % #requests + 1; return requests[at] end
function done(summary, latency)
  local errors = 0
  for _, count in pairs(summary.errors) do errors = errors + count end
  print(summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3, errors)
end
"""


def megabytes(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1000


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def load(title: str, url: str, pid: int, texts: list[str], size: int, seconds: int) -> None:
    batches = (texts[at : at + size] for at in range(0, len(texts) - size + 1, size))
    with tempfile.TemporaryDirectory() as folder:
        script, bodies = Path(folder, "post.lua"), Path(folder, "bodies")
        script.write_text(SCRIPT)
        bodies.write_text("".join(json.dumps({"texts": batch}) + "\n" for batch in batches))
        options = ["-t1", "-c16" if size == 1 else "-c4", f"-d{seconds}", "-s", script]
        wrk = subprocess.Popen(["wrk", *options, f"{url}/predict", bodies], stdout=subprocess.PIPE)
        memory, before = [], cpu_seconds(pid)
        for _ in range(6):
            time.sleep(seconds / 6)
            memory.append(megabytes(pid))
        rate, slowest, errors = map(float, wrk.communicate(timeout=30)[0].splitlines()[-1].split())
    cores = (cpu_seconds(pid) - before) / seconds
    print(
        f"{title}: {rate * size:,.0f} texts a second, 99% within {slowest:.1f} ms, "
        f"{errors:.0f} errors, {cores:.2f} cores, {rate * size / cores:,.0f} a CPU-second, "
        f"MB {memory}"
    )


def keep_uploading(url: str, data: bytes, stop: threading.Event) -> None:
    while not stop.is_set():
        urllib.request.urlopen(
            f"{url}/files/labelled", b'{"name": "rows.csv"}\n' + data, timeout=300
        ).read()


@contextmanager
def serving(model: str) -> Iterator[tuple[str, int]]:
    """A server's address and process id."""
    command = [sys.executable, "-m", "polaridad", "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            urls = (url for line in server.stderr or () for url in re.findall(r"http://\S+", line))
            url = next(urls, None) or sys.exit("polaridad serve did not start; run it to see why")
            yield url, server.pid
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", help="any file of texts that polaridad reads")
    parser.add_argument("--seconds", type=int, default=60, help="for each of the three loads")
    parser.add_argument("--model", default="fast")
    given = parser.parse_args()
    texts = [t for batch in tables.Reader(given.texts) for t in batch.texts.to_pylist() if t]
    texts *= -(-BATCH // len(texts))
    upload = tables.in_memory("rows.csv")
    tables.write([tables.Batch.of_texts(texts)] * (UPLOAD_ROWS // len(texts)), upload)

    with serving(given.model) as (url, pid):
        load("one text a request", url, pid, texts, 1, given.seconds)
        load(f"{BATCH:,} texts a request", url, pid, texts, BATCH, given.seconds)
        stop, data = threading.Event(), upload.getvalue()
        uploader = threading.Thread(target=keep_uploading, args=(url, data, stop), daemon=True)
        uploader.start()
        title = f"one text a request, during uploads of {len(data) / 1e6:.0f} MB"
        load(title, url, pid, texts, 1, given.seconds)
        stop.set()
        uploader.join()


if __name__ == "__main__":
    main()
