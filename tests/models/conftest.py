import json
from pathlib import Path

import pytest

import polaridad


@pytest.fixture(scope="session")
def written():
    """Model-written texts and their six-level labels."""
    lines = (Path(__file__).parents[2] / "training/data/written.jsonl").read_text("utf-8")
    rows = [json.loads(line) for line in lines.split("\n")[:-1:13]]
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def fast():
    return polaridad.load()


@pytest.fixture(scope="session")
def paper(written):
    return polaridad.train(*written, "paper")
