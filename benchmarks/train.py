"""Time and peak memory of `polaridad train`: `python -m benchmarks.train DATA_FOLDER [ROWS...]`.

Each row joins halves of two tweets, so that new word pairs keep coming, as in real data.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.files import PEAK
from training import corpus


def main(data: Path, sizes: list[int]) -> None:
    rows, chance = corpus.labelled(data), random.Random(0)
    print("| rows | seconds | peak MB |\n|--:|--:|--:|")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "rows.jsonl")
            with source.open("w") as lines:
                for _ in range(size):
                    one, other = chance.choices(rows, k=2)
                    first, second = one.text.split(), other.text.split()
                    text = " ".join(first[: len(first) // 2 + 2] + second[len(second) // 2 :])
                    print(json.dumps({"text": text, "label": one.label}), file=lines)
            train = [
                "-m",
                "polaridad",
                "train",
                "--recipe=fast",
                "-i",
                source,
                "-o",
                Path(folder, "my.model"),
            ]
            start = time.perf_counter()
            printed = subprocess.check_output([sys.executable, "-c", PEAK, sys.executable, *train])
            seconds, peak = time.perf_counter() - start, int(printed.split()[-1]) / 1024
        print(f"| {size:,} | {seconds:.1f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [*map(int, sys.argv[2:])] or [7_218, 100_000, 1_000_000])
