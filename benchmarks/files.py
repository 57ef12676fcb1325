"""Time and peak memory of `polaridad predict` on large files, beside fastText on a list.

python -m benchmarks.files DATA_FOLDER [--rows 1000000 10000000] [--formats csv jsonl parquet]
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks.peers import clean_for_fasttext, train_fasttext
from polaridad.tables import Batch, Reader, read_labelled, write

# A child's peak memory starts from its parent's, so a small process stands in between.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


def read_tweets(data: Path) -> list[str]:
    batches = Reader(sorted((data / "unlabelled").glob("*.jsonl")))
    return [text for batch in batches for text in batch.texts.to_pylist()]


def repeated(tweets: list[str], rows: int) -> Iterator[Batch]:
    """The tweets over and over, with 19-digit ids. No result is cached, so repeats save no work."""
    texts = pa.array(tweets)
    for start in range(0, rows, len(texts)):
        count = min(len(texts), rows - start)
        ids = np.arange(start, start + count) + 10**18
        yield Batch.of(pa.table({"id": ids, "text": texts[:count]}), uniform=True)


def time_fasttext(data: Path, tweets: list[str]) -> float:
    """Tweets a second, on a list that is already in memory and cleaned."""
    train = read_labelled(data / "corpora" / "tass2020_train.jsonl")
    predict, cleaned = train_fasttext(train.texts, train.labels), clean_for_fasttext(tweets)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        predict(cleaned)
        seconds.append(time.perf_counter() - start)
    return len(cleaned) / min(seconds)


def time_command(source: Path, target: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes of the whole process."""
    command = [sys.executable, "-m", "polaridad", "predict", "-mfast", "-i", source, "-o", target]
    start = time.perf_counter()
    busy, kilobytes = subprocess.check_output([sys.executable, "-c", PEAK, *command]).split()
    return time.perf_counter() - start, float(busy), int(kilobytes) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="has unlabelled/ and corpora/")
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--formats", nargs="+", default=["csv", "jsonl", "parquet"])
    arguments = parser.parse_args()
    tweets = read_tweets(arguments.data)
    peer = time_fasttext(arguments.data, tweets)
    print(f"fastText: {peer:,.0f} tweets a second\n")
    print("| format | rows | seconds | CPU seconds | rows a second | times fastText | peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for extension, rows in itertools.product(arguments.formats, arguments.rows):
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, f"in.{extension}"), Path(folder, f"out.{extension}")
            write(repeated(tweets, rows), source, verbatim=True)
            seconds, busy, peak = time_command(source, target)
        speed = rows / seconds
        figures = f"{seconds:.1f} | {busy:.1f} | {speed:,.0f} | {speed / peer:.1f} | {peak:.0f}"
        print(f"| {extension} | {rows:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
