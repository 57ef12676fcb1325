"""Which texts the models learn from, and how often."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from training import corpus
from training.augment import Augmenter
from training.corpus import Example


def _trainable(examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.text and not example.held_out]


class Sampler:
    def __init__(self, data: Path, seed: int) -> None:
        self.tweets = _trainable(corpus.tweets(data))
        self.customers = _trainable(corpus.customers(data))
        self.written = _trainable(corpus.written())
        self.hard_kinds = _trainable(corpus.written("written_kinds*"))
        prose = [row for row in self.written if not row.targets]
        self.augmenter = made = Augmenter(seed, [t for t in self.tweets if t.votes], prose)
        real = self.tweets + self.customers

        def one_of(pool: list[Example], varied: bool = False) -> Callable[[], Example]:
            draw = partial(made.choice, pool)
            return (lambda: made.vary(draw())) if varied else draw

        self._shares = {
            one_of([row for row in self.tweets if row.votes], varied=True): 26,
            one_of(prose, varied=True): 7,
            one_of(self.hard_kinds, varied=True): 12,
            one_of(made.entries): 4,
            one_of([row for row in real + self.written if row.opinions is not None]): 17,
            one_of([row for row in self.written if row.source in ("dining", "feelings")]): 3,
            one_of([row for row in real if row.targets]): 5,
            one_of([row for row in self.written if row.targets]): 8,
            one_of([row for row in self.customers if row.stars]): 3,
            # Reviews of two to four stars are the scarcest and the hardest.
            one_of([row for row in self.customers if row.stars in (2, 3, 4)]): 4,
            one_of(corpus.brighter(data, "train")): 3,
            made.identity: 2.5,
            made.emoji_alone: 0.6,
            made.with_emoji: 1.2,
            made.with_hashtag: 1.2,
            made.with_manners: 0.6,
            made.answered: 0.4,
        }

    def for_encoder(self) -> Example:
        return self.augmenter.choices(list(self._shares), list(self._shares.values()))[0]()

    def for_linear(self) -> list[tuple[Example, float]]:
        """Every text once, with how much it counts."""
        hard = set(self.hard_kinds)
        rows = [(row, 1.0 if row.votes else 0.5) for row in self.tweets + self.customers]
        rows = [(row, 2.0 if row.stars in (2, 3, 4) else weight) for row, weight in rows]
        rows += [(row, 3.0 if row in hard else 1.5) for row in self.written]
        return rows + [(self.augmenter.identity(), 1.0) for _ in range(4_000)]
