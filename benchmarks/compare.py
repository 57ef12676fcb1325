"""Speed and accuracy beside the peers, in one run: `python -m benchmarks.compare DATA_FOLDER`.

fastText learns from the labelled texts that our bundled models learnt from, and the tools that are
slow to train from a fifth of them. Each timing is a first pass over texts that no tool has seen,
in training or in an earlier round; within a round every tool gets the same texts, and a ratio is
the median of the rounds' ratios.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

import polaridad
from benchmarks import peers
from polaridad.labels import coarsen
from training import corpus

ROUNDS = 7
TWEET_CORPORA = ("general_test_partial", "general_train", "tass2020_train", "politics2013")
SENTENCES_IN_A_REVIEW = 12


class Tool(NamedTuple):
    predict: peers.Predictor
    share: float = 1.0  # of a round's texts, for the slow ones
    prepare: Callable[[list[str]], list[str]] = list  # not timed


def unseen_rounds(data: Path) -> dict[str, list[list[str]]]:
    """Distinct tweets, and reviews of about 300 words made by joining distinct film summaries."""
    tweets = sorted({row.text for name in TWEET_CORPORA for row in corpus.benchmark(data, name)})
    summaries = sorted({row.text for row in corpus.benchmark(data, "muchocine_summaries")})
    for texts in (tweets, summaries):
        random.Random(0).shuffle(texts)
    starts = range(0, len(summaries), SENTENCES_IN_A_REVIEW)
    reviews = [" ".join(summaries[at : at + SENTENCES_IN_A_REVIEW]) for at in starts]
    return {
        kind: [texts[number::ROUNDS] for number in range(ROUNDS)]
        for kind, texts in (("tweets", tweets), ("reviews", reviews))
    }


def texts_a_second(tool: Tool, texts: list[str]) -> float:
    # New strings, laid out as if just read from a file, with no UTF-8 copy cached in them.
    given = [
        text.encode().decode()
        for text in tool.prepare(texts[: max(4, round(len(texts) * tool.share))])
    ]
    start = time.perf_counter()
    tool.predict(given)
    return len(given) / (time.perf_counter() - start)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def train_tools(data: Path, encoders: bool) -> dict[str, Tool]:
    rows = corpus.labelled(data)
    texts, labels = [row.text for row in rows], [row.label for row in rows]
    fast, paper = polaridad.load("fast"), polaridad.train(texts[::5], labels[::5], "paper")
    tools = {
        "fast": Tool(partial(fast.predict, threads=1)),
        "paper": Tool(partial(paper.predict, threads=1)),
        "fastText, subwords": Tool(
            peers.train_fasttext(texts, labels), 1.0, peers.clean_for_fasttext
        ),
        "fastText, words": Tool(
            peers.train_fasttext(texts, labels, False), 1.0, peers.clean_for_fasttext
        ),
        "scikit-learn": Tool(peers.train_scikit_learn(texts[::5], labels[::5])),
        "b4msa": Tool(peers.train_b4msa(texts[::5], labels[::5]), 0.1),
    }
    if encoders:
        tools["accurate"] = Tool(partial(polaridad.load("accurate").predict, threads=1), 0.015)
        tools |= {name: Tool(predict, 0.015) for name, predict in peers.base_encoders().items()}
    return tools


RATIOS = (
    ("fast", "fastText, subwords"),
    ("fast", "fastText, words"),
    ("paper", "scikit-learn"),
    ("accurate", "int8 encoder"),
    ("accurate", "PyTorch encoder"),
)


def macro_f1(tool: Tool, rows: list[corpus.Example]) -> float:
    answers = tool.predict(tool.prepare([row.text for row in rows]))
    names = [a[0].removeprefix("__label__") if isinstance(a, list) else a for a in answers]
    return f1_score([row.label for row in rows], [coarsen(n, 3) for n in names], average="macro")


def compare_training(data: Path) -> None:
    rows = corpus.benchmark(data, "general_train")
    texts, labels = [row.text for row in rows], [row.label for row in rows]
    trainers = (
        partial(polaridad.train, texts, labels, "fast"),
        partial(peers.train_b4msa, texts, labels),
    )
    ours, theirs = zip(*([seconds(train) for train in trainers] for _ in range(3)), strict=True)
    ours, theirs = statistics.median(ours), statistics.median(theirs)
    print(f"\ntraining: fast {ours:.2f} s, b4msa {theirs:.2f} s, {theirs / ours:.1f}x")


def compare_threads(rounds: dict[str, list[list[str]]]) -> None:
    """On jobs of a tenth of a second or more, where a second thread matters."""
    tweets, reviews = (list(chain(*rounds[kind])) for kind in ("tweets", "reviews"))
    jobs = {
        "fast": {"tweets": tweets, "reviews": reviews * 10},
        "accurate": {
            "tweets": tweets[:600],
            "reviews": reviews[:30],
            "one long text": [" ".join(reviews[:30])],
        },
    }
    print()
    for name, kinds in jobs.items():
        one, two = (Tool(partial(polaridad.load(name).predict, threads=n)) for n in (1, 2))
        for kind, texts in kinds.items():
            gains = (texts_a_second(two, texts) / texts_a_second(one, texts) for _ in range(ROUNDS))
            print(f"{name}, {kind}, two threads to one: {statistics.median(gains):.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-encoders", action="store_true", help="do without PyTorch")
    parser.add_argument("--corpus", default="tass2020_test", help="where accuracy is measured")
    arguments = parser.parse_args()
    tools = train_tools(arguments.data, not arguments.no_encoders)
    judged = corpus.benchmark(arguments.data, arguments.corpus)
    # Scoring comes first, and doubles as the warm-up.
    scores = {
        name: f"{macro_f1(tool, judged):.3f}" if "encoder" not in name else "untrained"
        for name, tool in tools.items()
    }
    speeds: dict[str, dict[str, list[float]]] = {name: {} for name in tools}
    with threadpool_limits(1):
        for kind, rounds in unseen_rounds(arguments.data).items():
            for texts in rounds:
                for name, tool in tools.items():
                    speeds[name].setdefault(kind, []).append(texts_a_second(tool, texts))

    print("| tool | macro-F1 | tweets a second | reviews a second |\n|---|--:|--:|--:|")
    for name, by_kind in speeds.items():
        rates = (f"{statistics.median(rates):,.0f}" for rates in by_kind.values())
        print("|", " | ".join([name, scores[name], *rates]), "|")
    print("\n| ratio | tweets | reviews |\n|---|--:|--:|")
    for ours, theirs in (pair for pair in RATIOS if pair[0] in tools):
        pairs = (
            zip(speeds[ours][kind], speeds[theirs][kind], strict=True) for kind in speeds[ours]
        )
        ratios = (f"{statistics.median(a / b for a, b in rounds):.1f}x" for rounds in pairs)
        print("|", " | ".join([f"{ours} / {theirs}", *ratios]), "|")
    compare_threads(unseen_rounds(arguments.data))
    compare_training(arguments.data)


if __name__ == "__main__":
    main()
