"""Which texts the models learn from, and how often."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from training import corpus
from training.augment import Augmenter
from training.corpus import Example

_REVIEWS = ("products", "stays")


def _trainable(examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.text and not example.held_out]


def _evenly_rated(reviews: list[Example], chance: Random) -> list[Example]:
    """Some sources are nearly all praise, and a model would take their subject for praise too."""
    rated = [row for row in reviews if row.stars]
    counts = Counter((row.source, row.stars) for row in rated)
    weights = [min(1, 200 / counts[row.source, row.stars]) ** 0.8 for row in rated]
    return chance.choices(rated, weights, k=100_000)


def _weight_of(row: Example) -> float:
    if row.stars in (2, 3, 4):  # the scarcest and the hardest
        return 2.0
    return (1.0 if row.votes else 0.5) * (1.5 if row.source == "emo50k" else 1.0)


class Sampler:
    def __init__(self, data: Path, seed: int) -> None:
        self.tweets = _trainable(corpus.tweets(data))
        self.customers = _trainable(corpus.customers(data))
        self.written = _trainable(corpus.written())
        self.hard_kinds = [
            row
            for row in _trainable(corpus.written("written_kinds*"))
            if row.source not in _REVIEWS
        ]
        prose = [row for row in self.written if not row.targets]
        self.augmenter = made = Augmenter(seed, [t for t in self.tweets if t.votes], prose)
        real = self.tweets + self.customers

        def one_of(pool: list[Example], varied: bool = False) -> Callable[[], Example]:
            draw = partial(made.choice, pool)
            return (lambda: made.vary(draw())) if varied else draw

        annotated = [row for row in real + self.written if row.opinions is not None]
        opinionated = [row for row in annotated if row.opinions]
        real_targets = [row for row in real if row.targets]
        written_targets = [row for row in self.written if row.targets]
        short = [row for row in opinionated + real_targets + written_targets if len(row.text) < 70]
        self._shares = {
            one_of([row for row in self.tweets if row.votes], varied=True): 25,
            one_of([row for row in prose if row.source not in _REVIEWS], varied=True): 6,
            one_of(self.hard_kinds, varied=True): 9,
            one_of([row for row in prose if row.source in _REVIEWS], varied=True): 10,
            one_of(made.entries): 4,
            one_of(annotated): 14,
            one_of([row for row in self.written if row.source in ("dining", "feelings")]): 3,
            one_of(real_targets): 3,
            one_of(written_targets): 10,
            one_of(_evenly_rated(self.customers, made)): 5,
            one_of(corpus.brighter(data, "train")): 2.5,
            lambda: made.joined(made.sample(short, 2)): 4,
            lambda: made.joined(made.sample(opinionated, made.randint(4, 6))): 1,
            made.identity: 2.5,
            made.emoji_alone: 0.6,
            made.with_emoji: 1.2,
            made.with_hashtag: 1.2,
            made.with_manners: 0.6,
            made.answered: 0.4,
        }

    def for_encoder(self) -> Example:
        return self.augmenter.choices(list(self._shares), list(self._shares.values()))[0]()

    def for_linear(self) -> list[tuple[Example, np.ndarray]]:
        """Every text once, with how much each of its levels counts."""
        hard, even = set(self.hard_kinds), np.ones(len(corpus.LABELS))
        rows = [(row, even * _weight_of(row)) for row in self.tweets]
        rows += [(row, corpus.LEVEL_WEIGHTS * _weight_of(row)) for row in self.customers]
        for row in self.written:
            if row.source in _REVIEWS:
                rows.append((row, corpus.LEVEL_WEIGHTS * 3))
            elif not row.targets:  # those were written for their subjects, not for their labels
                rows.append((row, even * (4 if row in hard else 3)))
        return rows + [(self.augmenter.identity(), even) for _ in range(4_000)]
