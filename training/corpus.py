"""The texts that the bundled models learn from.

The repository holds labels and model-written texts. Third parties' tweets are read from a data
folder with `unlabelled/` and `corpora/` in it, and joined to their labels by id.
"""

import csv
import html
import json
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from polaridad.labels import LEVELS

OWN_DATA = Path(__file__).parent / "data"
LEXICON = Path(__file__).parents[1] / "src/polaridad/data/rules/lexicon.tsv"
TWEET_SOURCES = ("emo50k", "haha2021", "news", "semeval2018_emoji")
LABELS = LEVELS[6]


class Example(NamedTuple):
    id: str
    text: str
    label: str | None
    source: str
    """A tweet's file, or a written text's topic."""


def read_jsonl(path: Path) -> list[dict]:
    with path.open(encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def clean_tweet(text: str) -> str:
    """A tweet as it was labelled: no links or placeholders, and a run of mentions as `@u`."""
    text = re.sub(r"https?://\S+|_url|_emo|_htag", "", text)
    text = re.sub(r"(?:(?:@\w+|_usr)\s*)+", "@u ", text)
    # One source turned the 3 of `<3` into its placeholder for numbers.
    return " ".join(html.unescape(text).replace("<_num", "<3").replace("_num", "0").split())


def tweets(data: Path) -> list[Example]:
    """Every tweet; `label` is None unless it was model-labelled."""
    labels = {}
    for path in sorted(OWN_DATA.glob("tweet_labels_*.tsv")):
        with path.open(encoding="utf-8", newline="") as lines:
            rows = csv.DictReader(lines, delimiter="\t")
            labels |= {row["id"]: row["label"] for row in rows if row["label"] in LABELS}
    return [
        Example(row["id"], clean_tweet(row["text"]), labels.get(row["id"]), source)
        for source in TWEET_SOURCES
        for row in read_jsonl(data / "unlabelled" / f"{source}.jsonl")
    ]


def written() -> list[Example]:
    """The model-written texts. Those of the topic `pairs` contrast with a neighbour."""
    return [
        Example(row["id"], row["text"], row["label"], row["topic"])
        for path in sorted(OWN_DATA.glob("written*.jsonl"))
        for row in read_jsonl(path)
    ]


def labelled(data: Path) -> list[Example]:
    """All that has a label: tweets, then written texts."""
    return [example for example in tweets(data) if example.label] + written()


def is_held_out(example: Example) -> bool:
    """A fixed 4% on which to choose settings. Pairs stay in training, so none is split."""
    return example.source != "pairs" and zlib.crc32(example.id.encode()) % 25 == 0


def lexicon() -> list[tuple[str, int]]:
    """Each entry of the lexicon with its score from -3 to 3."""
    with LEXICON.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["entry"], int(row["score"])) for row in rows]


def benchmark(data: Path, name: str) -> list[Example]:
    """A public corpus with its texts untouched. No bundled model may be fitted on one."""
    rows = read_jsonl(data / "corpora" / f"{name}.jsonl")
    return [Example(row["id"], row["text"], row["label"], row.get("country", name)) for row in rows]
