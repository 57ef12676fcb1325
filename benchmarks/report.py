"""Time `polaridad report` on a million rows, each with a date, a group and a hashtag of its own.

python benchmarks/report.py TEXTS [--rows N] [--format csv|xlsx] [--model M]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from polaridad import tables


def rows(texts: list[str], count: int) -> Iterator[tables.Batch]:
    for first in range(0, count, 50_000):
        numbers = range(first, min(first + 50_000, count))
        dates = (datetime(2024, 1, 1) + timedelta(seconds=47 * n) for n in numbers)
        columns = {
            "texto": [f"{texts[n % len(texts)]} #tema{n}" for n in numbers],
            "fecha": [date.strftime("%a %b %d %H:%M:%S +0000 %Y") for date in dates],
            "autor": [f"usuario{n}" for n in numbers],
            "etiqueta": [("P", "NEU", "N")[n % 3] for n in numbers],
        }
        yield tables.Batch.of(columns, uniform=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", help="any file of texts that polaridad reads")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--format", default="csv")
    parser.add_argument("--model", default="fast")
    given = parser.parse_args()
    texts = [t for batch in tables.Reader(given.texts) for t in batch.texts.to_pylist() if t]
    with tempfile.TemporaryDirectory() as folder:
        source, page = Path(folder, f"rows.{given.format}"), Path(folder, "report.html")
        tables.write(rows(texts, given.rows), source)
        options = ["-i", source, "-o", page, "--by", "autor", "--model", given.model]
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "polaridad", "report", *options])
        _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit("the report failed")
        print(
            f"{given.rows:,} rows, {source.stat().st_size / 1e6:.0f} MB of {given.format}: "
            f"{time.perf_counter() - start:.1f} s ({used.ru_utime + used.ru_stime:.1f} s of CPU), "
            f"{used.ru_maxrss / 1e6:.1f} GB of memory, a page of {page.stat().st_size / 1e6:.2f} MB"
        )


if __name__ == "__main__":
    main()
