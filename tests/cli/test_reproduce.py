import json
import random
from pathlib import Path

import pytest

from polaridad import PolaridadError
from polaridad.labels import LEVELS, coarsen

WORDS = dict(
    zip(LEVELS[6], ["maravilla", "bonito", "regular", "feo", "horror", "lunes"], strict=True)
)


def write_corpus(name, rows, levels):
    draw = random.Random(rows)
    lines = [
        f"{WORDS[label]} {' '.join(draw.sample(['mesa', 'perro', 'cielo', 'tren', 'libro'], 3))},"
        f"{coarsen(label, levels)}\n"
        for label in LEVELS[6] * (rows // 6)
    ]
    Path(name).write_text("text,label\n" + "".join(lines))


def test_a_quick_run_writes_everything_and_resumes(command):
    write_corpus("train.csv", 180, 6)
    write_corpus("test.csv", 12, 4)
    arguments = "reproduce", "-i", "train.csv", "--test", "test.csv", "-o", "out", "--quick"

    first = command(*arguments)

    results = json.loads(Path("out/results.json").read_text())
    assert [len(results[part]) for part in ("table_1", "figure_1", "steps")] == [10, 12, 8]
    submitted = results["submitted"]
    assert [row["levels"] for row in submitted] == [6, 6, 4, 4, 4, 4, 4, 4]
    assert submitted[-1]["scored_on"] == "test file"
    assert all(row["accuracy"] > 0.9 for row in submitted)
    page = Path("out/results.md").read_text("utf-8")
    assert "| published | .282 | .596 | .481 | .407 | .144 | .595 | .418 |" in page
    assert "on one split (published: .417)" in first.stdout
    for name in ("figure1", "table1", "steps"):
        assert Path(f"out/{name}.png").read_bytes().startswith(b"\x89PNG")

    next(Path("out/runs").iterdir()).unlink()
    assert "Models to train: 1 of" in command(*arguments).stderr
    assert Path("out/results.md").read_text("utf-8") == page


def test_a_wrong_corpus_is_refused_before_anything_is_written(command, labelled):
    with pytest.raises(PolaridadError, match="six levels"):
        command("reproduce", "-i", labelled, "-o", "out")
    assert not Path("out").exists()
