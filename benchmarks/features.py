"""Start-up, and each feature at two sizes: `python -m benchmarks.features DATA_FOLDER`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import urllib.request
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa

import polaridad
from benchmarks.compare import seconds
from benchmarks.files import PEAK
from benchmarks.server import serving
from polaridad import tables
from training import corpus

COMMAND = [sys.executable, "-m", "polaridad"]
SIZES, REVIEW_SIZES = (10_000, 100_000), (400, 4_000)
TARGETS = ["yo", "casa", "día", "vida", "gente", "hoy", "precio", "producto", "calidad", "tiempo"]


def run(*command: object, **environment: str) -> float:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return seconds(
        partial(subprocess.run, command, env=os.environ | environment, check=True, **quiet)
    )


def start_up(folder: Path, texts: list[str], name: str) -> None:
    hello = [*COMMAND, "predict", "--model", name, "hola"]
    imports = [sys.executable, "-c", "import numba, pyarrow"]
    print(f"{name}, first run: {run(*hello, NUMBA_CACHE_DIR=str(folder / name)):.1f} s")
    times = [(run(*hello), run(*imports)) for _ in range(7)]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK, *hello]).split()[-1]) / 1024
    print(f"predict hola: {ours:.2f} s, {ours / theirs:.1f}x the imports, {peak:.0f} MB")
    model = polaridad.load(name)
    for method in (model.predict, model.explain):
        each = statistics.median(seconds(partial(method, text)) for text in texts[:100])
        print(f"one text through {method.__name__}: {each * 1e6:.0f} microseconds")


def other_heads(kind: str, texts: list[str]) -> None:
    """What each addition costs beside the polarity alone, in turns, on one thread."""
    assess = partial(polaridad.load("accurate").assess, threads=1)
    questions = {
        "opinions and emotions": {"add": "opinions,emotions"},
        "ten targets": {"targets": TARGETS},
        "language": {"add": "language"},
    }
    for name, asked in questions.items():
        rounds = (texts[start : start + 60] for start in range(0, 900, 60))
        ratios = (
            seconds(partial(assess, t, **asked)) / seconds(partial(assess, t)) for t in rounds
        )
        print(f"{kind}, with {name}: {statistics.median(ratios):.2f}x")


def explaining(reviews: list[str]) -> None:
    model = polaridad.load("accurate")
    for size in 650, 6_500:
        texts = [" ".join(reviews[start : start + 100])[:size] for start in range(0, 1_500, 100)]
        times = [
            [seconds(partial(ask, t)) for ask in (model.explain, model.predict)] for t in texts
        ]
        whole, ratio = (
            statistics.median(f) for f in zip(*((a, a / b) for a, b in times), strict=True)
        )
        print(f"explain, {size:,} characters: {whole * 1e3:.0f} ms, {ratio:.1f}x predict")


def accurate_at_size(folder: Path, texts: list[str], url: str) -> dict[str, float]:
    """Each new question through each interface."""
    model, source, add = polaridad.load(), folder / "reviews.csv", ["aspects", "emotions"]
    tables.write([tables.Batch.of({"text": texts})], source)
    files = "-i", source, "-o", folder / "out.csv"

    def post(route: str, **asked: object) -> float:
        body = json.dumps({"texts": texts, **asked}).encode()
        return seconds(lambda: urllib.request.urlopen(f"{url}/{route}", body).read())

    everything = "--add", ",".join(add), *(f"--target={name}" for name in TARGETS)
    return {
        "library: predict": seconds(partial(model.predict, texts)),
        "library: opinions": seconds(partial(model.opinions, texts)),
        "library: all columns": seconds(
            partial(model.annotate, pa.table({"t": texts}), "t", add=add, targets=TARGETS)
        ),
        "HTTP: predict": post("predict"),
        "HTTP: opinions": post("opinions"),
        "HTTP: all columns": post("predict", add=add, targets=TARGETS),
        "command: predict": run(*COMMAND, "predict", *files),
        "command: opinions": run(*COMMAND, "opinions", *files),
        "command: all columns": run(*COMMAND, "predict", *files, *everything),
        "command: report": run(*COMMAND, "report", "-i", source, "-o", folder / "out.html"),
    }


def print_times(sizes: tuple[int, int], small: dict[str, float], large: dict[str, float]) -> None:
    print("\n| seconds | {:,} rows | {:,} rows |\n|---|--:|--:|".format(*sizes))
    for feature in small:
        print(f"| {feature} | {small[feature]:.2f} | {large[feature]:.2f} |")


def at_size(folder: Path, texts: list[str], labels: list[str]) -> dict[str, float]:
    model, columns = polaridad.load("fast"), {"text": texts, "label": labels}
    frames = {
        "pandas": pd.DataFrame(columns),
        "Polars": pl.DataFrame(columns),
        "Arrow": pa.table(columns),
    }
    times = {
        f"annotate, {kind}": seconds(partial(model.annotate, frame, "text"))
        for kind, frame in frames.items()
    }
    times["explain, a text of that many characters"] = seconds(
        partial(model.explain, " ".join(texts)[: len(texts)])
    )
    for kind in ("csv", "jsonl", "json", "parquet", "xlsx"):
        source = folder / f"rows.{kind}"
        tables.write([tables.Batch.of(columns)], source)
        times[f"predict, {kind}"] = run(
            *COMMAND, "predict", "-mfast", "-i", source, "-o", folder / f"out.{kind}"
        )
    times["evaluate"] = run(*COMMAND, "evaluate", "-mfast", "-i", folder / "rows.csv")
    return times


def main(data: Path) -> None:
    rows = corpus.tweets(data)
    texts, labels = [row.text for row in rows], [row.label or "NONE" for row in rows]
    reviews = [row.text for row in corpus.benchmark(data, "amazon_dev")]
    with tempfile.TemporaryDirectory() as name:
        for model in "accurate", "fast":
            start_up(Path(name), texts, model)
        other_heads("tweets", texts)
        other_heads("reviews", reviews)
        explaining(reviews)
        with serving("accurate") as (url, _):
            times = [accurate_at_size(Path(name), reviews[:size], url) for size in REVIEW_SIZES]
        print_times(REVIEW_SIZES, *times)
        at_size(Path(name), texts[:100], labels[:100])  # compiles and imports
        print_times(SIZES, *(at_size(Path(name), texts[:size], labels[:size]) for size in SIZES))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
