"""The texts that the bundled models learn from.

The repository holds labels and model-written texts. Third parties' texts are read from a data
folder with `unlabelled/` and `corpora/` in it, and joined to their labels by id.
"""

import csv
import functools
import html
import json
import re
import unicodedata
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polaridad.labels import LEVELS, coarsen

OWN_DATA = Path(__file__).parent / "data"
TWEET_SOURCES = ("emo50k", "haha2021", "news", "semeval2018_emoji")
LABELS, GROUPS = LEVELS[6], LEVELS[3]
GROUPING = np.eye(3)[[GROUPS.index(coarsen(label, 3)) for label in LABELS]]
"""Turns shares of the six levels into shares of the three."""
LEVEL_WEIGHTS = np.array([2.5 if label == "NEU" else 1.0 for label in LABELS])
"""Mixed texts count more: they are scarce, and the right answer to a text that might be either."""
_VOTE_OF_STARS = {1: "N*", 2: "N*", 3: "NEU", 4: "P*", 5: "P*"}


class Span(NamedTuple):
    start: int
    end: int
    polarity: str
    aspect: str | None = None
    implied: bool = False


class Example(NamedTuple):
    """A text and what is known of it. None is unknown, and empty is known to be none."""

    text: str
    votes: tuple[str, ...] = ()
    """A level from each labelling. `P*` and `N*` are of either strength."""
    source: str = ""
    """A third party's file, or a written text's topic."""
    held_out: bool = False
    stars: int | None = None
    marks: tuple[str, ...] | None = None
    opinions: tuple[Span, ...] | None = None
    targets: tuple[Span, ...] | None = None

    @property
    def label(self) -> str | None:
        return self.votes[0] if self.votes else None

    def shares(self) -> tuple[np.ndarray, np.ndarray]:
        """The votes' shares of the three groups, and the exact ones' of the six levels."""
        groups, levels = np.zeros(3), np.zeros(6)
        for vote in self.votes:
            groups[GROUPS.index(coarsen(vote.rstrip("*"), 3))] += 1 / len(self.votes)
            if vote in LABELS:
                levels[LABELS.index(vote)] += 1 / len(self.votes)
        return groups, levels


def read_jsonl(path: Path) -> list[dict]:
    with path.open(encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def as_labelled(tweet: str) -> str:
    """A tweet as its labeller saw it, which the spans count in. This is not the models' cleaner."""
    text = re.sub(r"https?://\S+|_url|_emo|_htag", "", tweet)
    text = re.sub(r"(?:(?:@\w+|_usr)\s*)+", "@u ", text)
    # One source turned the 3 of `<3` into its placeholder for numbers.
    return " ".join(html.unescape(text).replace("<_num", "<3").replace("_num", "0").split())


def _spans(cell: str) -> tuple[Span, ...]:
    """From `start,end,polarity[,aspect[,implied]]`, with spaces between spans."""
    fields = (span.split(",") for span in cell.split())
    return tuple(Span(int(a), int(b), *rest[:2], implied=len(rest) > 2) for a, b, *rest in fields)


@functools.cache
def _labellings() -> dict[str, list[dict[str, str]]]:
    """For each id, its rows in the files of labels."""
    rows = defaultdict(list)
    for kind in "tweet", "opinion", "target":
        for path in sorted(OWN_DATA.glob(f"{kind}_labels*.tsv")):
            for row in read_tsv(path):
                rows[row["id"]].append(row)
    return rows


def _joined(row: dict, source: str) -> Example:
    """A source's row, with all that the files of labels say of it."""
    labellings = _labellings().get(row["id"], [])
    votes = [found["label"] for found in [row, *labellings] if found.get("label") in LABELS]
    if row.get("stars"):
        votes.append(_VOTE_OF_STARS[row["stars"]])
    known = {k: tuple(Span(**span) for span in row[k]) for k in ("opinions", "targets") if k in row}
    text, marks, held_out = row["text"], row.get("marks"), row.get("held_out")
    for found in labellings:
        if "held_out" in found:
            text, held_out = " ".join(text.split()), held_out or found["held_out"] == "1"
            marks = found["marks"].split() if "marks" in found else marks
            known |= {k: _spans(found[k]) for k in ("opinions", "targets") if k in found}
    if held_out is None:  # a fixed 4%; minimal pairs stay in training, so that none is split
        held_out = bool(votes) and source != "pairs" and zlib.crc32(row["id"].encode()) % 25 == 0
    marks = None if marks is None else tuple(marks)
    text = unicodedata.normalize("NFC", text)
    return Example(text, tuple(votes), source, held_out, row.get("stars"), marks, **known)


def tweets(data: Path) -> list[Example]:
    return [
        _joined(row | {"text": as_labelled(row["text"])}, source)
        for source in TWEET_SOURCES
        for row in read_jsonl(data / "unlabelled" / f"{source}.jsonl")
    ]


def customers(data: Path) -> list[Example]:
    return [_joined(row, row["source"]) for row in read_jsonl(data / "unlabelled/customers.jsonl")]


def written(files: str = "written*") -> list[Example]:
    """Model-written texts. Those of the topic `pairs` contrast with a neighbour."""
    paths = sorted(OWN_DATA.glob(f"{files}.jsonl"))
    return [_joined(row, row["topic"]) for path in paths for row in read_jsonl(path)]


def brighter(data: Path, part: str) -> list[Example]:
    """Comments whose emotions people labelled. Only the part `train` may be learnt from."""
    return [
        Example(row["text"].replace("@<username>", "@u"), (), "brighter", marks=(*row["emotions"],))
        for row in read_jsonl(data / "corpora/brighter.jsonl")
        if row["id"].startswith(f"esp_{part}_")
    ]


def labelled(data: Path) -> list[Example]:
    """All that a model labelled on the six levels."""
    return [row for row in tweets(data) + customers(data) + written() if row.label in LABELS]


def benchmark(data: Path, name: str) -> list[Example]:
    """A public corpus with its texts untouched. No bundled model may be fitted on one."""
    rows = read_jsonl(data / "corpora" / f"{name}.jsonl")
    return [Example(row["text"], (row["label"],), row.get("country", name)) for row in rows]
