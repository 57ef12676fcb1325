"""What the recipes learn from public corpora: `python -m training.learning DATA_FOLDER`."""

import sys
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_score

from polaridad import PolarityClassifier, load
from polaridad.recipes import FAST, Recipe
from training import corpus

FROM_SCRATCH = FAST.replace(start_from="")
# Nothing that the paper did not have.
BARE = FROM_SCRATCH.replace(lexicon=False, blocks=FAST.blocks[:-1])
SAMPLES = 5


def columns(data: Path, *names: str) -> tuple[np.ndarray, np.ndarray]:
    rows = [row for name in names for row in corpus.benchmark(data, name)]
    return np.array([row.text for row in rows], object), np.array([row.label for row in rows])


def on_general(data: Path, recipe: Recipe) -> str:
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    scores = cross_val_score(
        PolarityClassifier(recipe), *columns(data, "general_train"), cv=folds, scoring="f1_macro"
    )
    return f"{scores.mean():.3f} ± {scores.std():.3f}"


def on_tass_2020(data: Path, recipe: Recipe | str, size: int | None, prefix: str = "") -> str:
    """Trained on `size` rows of the training set, or on all of it and the development set."""
    texts, labels = columns(data, "tass2020_train", *([] if size else ["tass2020_dev"]))
    test_texts, test_labels = columns(data, "tass2020_test")
    scores = []
    for seed in range(SAMPLES if size else 1):
        rows = np.random.default_rng(seed).permutation(len(texts))[:size]
        model = PolarityClassifier(recipe).fit(texts[rows], np.char.add(prefix, labels[rows]))
        scores.append(
            f1_score(np.char.add(prefix, test_labels), model.predict(test_texts), average="macro")
        )
    return f"{np.mean(scores):.3f}" + f" ± {np.std(scores):.3f}" * bool(size)


def on_topics(data: Path, recipe: str, size: int) -> str:
    """The General tweets that have one topic. Settings were chosen on the even ones."""
    tweets = xml.parse(data / "raw/tass_general/general-tweets-train-tagged.xml").iter("tweet")
    rows = [(t.findtext("content"), *(topic.text for topic in t.iter("topic"))) for t in tweets]
    texts, topics = np.array([row for row in rows if row[0] and len(row) == 2][1::2], object).T
    scores = []
    for seed in range(SAMPLES):
        learnt, asked = np.split(np.random.default_rng(seed).permutation(len(texts)), [2_000])
        model = PolarityClassifier(recipe).fit(texts[learnt[:size]], topics[learnt[:size]])
        scores.append(f1_score(topics[asked], model.predict(texts[asked]), average="macro"))
    return f"{np.mean(scores):.3f} ± {np.std(scores):.3f}"


def main(data: Path) -> None:
    load("accurate").pipeline.encoder.encoder.remember()
    for name, recipe in {"fast": FAST, "from scratch": FROM_SCRATCH, "bare": BARE}.items():
        print(f"General, {name}: {on_general(data, recipe)}", flush=True)
    for size in (20, 200, None):
        rows = f"TASS 2020, {size or 'all'} rows"
        for name, recipe in {"accurate": "accurate", "fast": FAST, "scratch": FROM_SCRATCH}.items():
            print(f"{rows}, {name}: {on_tass_2020(data, recipe, size)}", flush=True)
        print(f"{rows}, fast, labels renamed: {on_tass_2020(data, FAST, size, 'class ')}")
    for size in (20, 200, 2_000):
        for name in "accurate", "fast":
            print(f"topics, {size} rows, {name}: {on_topics(data, name, size)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
