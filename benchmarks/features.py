"""Start-up, and each feature at two sizes: `python -m benchmarks.features DATA_FOLDER`."""

import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa

import polaridad
from benchmarks.compare import seconds
from benchmarks.files import PEAK
from polaridad import tables
from training import corpus

COMMAND = [sys.executable, "-m", "polaridad"]
SIZES = 10_000, 100_000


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


def other_heads(texts: list[str]) -> None:
    """What each addition costs beside the polarity alone, in turns, on one thread."""
    assess = partial(polaridad.load("accurate").assess, threads=1)
    questions = {
        "opinions and emotions": {"add": "opinions,emotions"},
        "ten targets": {
            "targets": [
                "yo",
                "tú",
                "casa",
                "día",
                "vida",
                "gente",
                "hoy",
                "amor",
                "mundo",
                "tiempo",
            ]
        },
        "language": {"add": "language"},
    }
    for name, asked in questions.items():
        rounds = (texts[start : start + 100] for start in range(0, 900, 100))
        ratios = (
            seconds(partial(assess, t, **asked)) / seconds(partial(assess, t)) for t in rounds
        )
        print(f"with {name}: {statistics.median(ratios):.2f}x")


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
    with tempfile.TemporaryDirectory() as name:
        for model in "accurate", "fast":
            start_up(Path(name), texts, model)
        other_heads(texts)
        at_size(Path(name), texts[:100], labels[:100])  # compiles and imports
        small, large = (at_size(Path(name), texts[:size], labels[:size]) for size in SIZES)
    print("\n| seconds | {:,} rows | {:,} rows |\n|---|--:|--:|".format(*SIZES))
    for feature in small:
        print(f"| {feature} | {small[feature]:.3f} | {large[feature]:.3f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
