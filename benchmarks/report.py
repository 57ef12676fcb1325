"""Time `polaridad report` beside `predict`, on rows that each have a date, stars and a hashtag.

python benchmarks/report.py TEXTS [--rows N] [--format csv|xlsx] [--model M] [--groups N]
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


def rows(texts: list[str], count: int, groups: int) -> Iterator[tables.Batch]:
    for first in range(0, count, 50_000):
        numbers = range(first, min(first + 50_000, count))
        dates = (datetime(2024, 1, 1) + timedelta(seconds=47_000_000 * n // count) for n in numbers)
        columns = {
            "texto": [f"{texts[n % len(texts)]} #tema{n}" for n in numbers],
            "fecha": [date.strftime("%a %b %d %H:%M:%S +0000 %Y") for date in dates],
            "autor": [f"usuario{n % groups}" for n in numbers],
            "estrellas": [1 + n % 5 for n in numbers],
        }
        yield tables.Batch.of(columns, uniform=True)


def run(command: str, *options: object) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "polaridad", command, *map(str, options)])
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    print(
        f"{command}: {time.perf_counter() - start:.1f} s "
        f"({used.ru_utime + used.ru_stime:.1f} s of CPU), {used.ru_maxrss / 1e6:.1f} GB of memory"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", help="any file of texts that polaridad reads")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--format", default="csv")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--groups", type=int, default=50)
    given = parser.parse_args()
    texts = [t for batch in tables.Reader(given.texts) for t in batch.texts.to_pylist() if t]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, f"rows.{given.format}")
        tables.write(rows(texts, given.rows, given.groups), source)
        print(f"{given.rows:,} rows, {source.stat().st_size / 1e6:.1f} MB of {given.format}")
        common = ["-i", source, "--model", given.model, "-o"]
        run("predict", *common, Path(folder, "labelled.csv"))
        run("report", *common, Path(folder, "report.html"), "--by", "autor")


if __name__ == "__main__":
    main()
