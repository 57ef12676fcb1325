"""Searching a recipe's settings by cross-validation, and scoring the choice on other rows."""

import dataclasses
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from polaridad.errors import PolaridadError
from polaridad.evaluation.outcomes import Advance, Outcomes
from polaridad.evaluation.significance import paired_test
from polaridad.evaluation.trials import Trial, TrialPool
from polaridad.evaluation.validation import Folds
from polaridad.recipes import DEFAULT, Block, Recipe, RecipeLike, Steps, get_recipe

FEWEST_TEXTS = 20
_FOLDS = 5
# Of dozens of changes, some win by luck; a gain must be this many standard errors to be kept.
_CONVINCING = 1.5
_MOST_ROUNDS = 3

Change = Callable[[Recipe], list[Recipe]]
"""Gives a recipe's rivals in one respect; none if it has no such setting."""


def _strength(recipe: Recipe) -> list[Recipe]:
    values = (float(f"{recipe.c * factor:.3g}") for factor in (0.1, 0.3, 3, 10))
    return [recipe.replace(c=c) for c in values if 1e-3 <= c <= 1e3]


def _letters(recipe: Recipe) -> list[Recipe]:
    present = {block.qgrams for block in recipe.blocks}
    blocks = Block(words=False, qgrams=3), Block(words=False, qgrams=4)
    return [recipe.replace(blocks=(*recipe.blocks, b)) for b in blocks if b.qgrams not in present]


def _lexicon(recipe: Recipe) -> list[Recipe]:
    if any(block.representation == "lexicon" for block in recipe.blocks):
        return []
    return [recipe.replace(lexicon=True, blocks=(*recipe.blocks, Block("lexicon", scale=0.5)))]


def _classifier(recipe: Recipe) -> list[Recipe]:
    if recipe.start_from:
        return [recipe.replace(start_from="")]
    if recipe.classifier == "svm":
        return [recipe.replace(strategy="ovo" if recipe.strategy == "ovr" else "ovr")]
    return [recipe.replace(classifier="svm")]


def _blocks(recipe: Recipe) -> list[Recipe]:
    rivals = []
    for place, block in enumerate(recipe.blocks):
        variants = [[dataclasses.replace(block, scale=block.scale * by)] for by in (0.5, 2)]
        if block.words and block.representation != "lexicon":
            variants.append([dataclasses.replace(block, pairs=not block.pairs)])
        if len(recipe.blocks) > 1:
            variants.append([])
        before, after = recipe.blocks[:place], recipe.blocks[place + 1 :]
        rivals += [recipe.replace(blocks=(*before, *variant, *after)) for variant in variants]
    return rivals


def _step(name: str, recipe: Recipe) -> list[Recipe]:
    return [recipe.replace(**{name: not getattr(recipe.steps, name)})]


# The likeliest gains come first, in case time runs out.
_CHANGES: list[Change] = [
    _strength,
    _lexicon,
    _letters,
    _classifier,
    _blocks,
    *(partial(_step, step.name) for step in dataclasses.fields(Steps) if step.name != "lexicon"),
]


@dataclass(frozen=True)
class Tuning:
    """`before` and `after` are the two recipes' outcomes on rows that the search never saw."""

    start: Recipe
    recipe: Recipe
    tried: int
    finished: bool
    before: Outcomes
    after: Outcomes

    def changes(self) -> dict[str, Any]:
        """The settings of `recipe` that differ from those of `start`."""
        old, new = (recipe.to_dict() for recipe in (self.start, self.recipe))
        old, new = (settings.pop("steps") | settings for settings in (old, new))
        return {name: value for name, value in new.items() if value != old[name]}


def _climb(
    start: Recipe, validate: Callable[[list[Recipe]], Iterator[Outcomes]]
) -> Iterator[tuple[Recipe, int]]:
    """Change one thing at a time, yielding the best recipe so far and how many were tried."""
    (outcomes,) = validate([start])
    best, tried = start, {start}
    yield best, len(tried)
    for change in _CHANGES * _MOST_ROUNDS:
        rivals = [rival for rival in change(best) if rival not in tried]
        to_beat, lead = outcomes, 0.0
        # A rival may find nothing to learn from, as the lexicon alone does in jargon.
        with suppress(PolaridadError):
            for rival, result in zip(rivals, validate(rivals), strict=True):
                tried.add(rival)
                gain = paired_test(result, to_beat)["macro_f1"]
                if (margin := gain.difference - _CONVINCING * gain.standard_error) > lead:
                    best, outcomes, lead = rival, result, margin
                yield best, len(tried)


def tune(
    texts: Iterable[str],
    labels: Iterable[object],
    recipe: RecipeLike = DEFAULT,
    minutes: float = 5,
    threads: int | None = None,
    advance: Advance | None = None,
) -> Tuning:
    """Search on four fifths of the rows, for at most `minutes`, then score on the last fifth."""
    start, texts = get_recipe(recipe), list(texts)
    if len(set(texts)) < FEWEST_TEXTS:
        raise PolaridadError(f"tuning needs {FEWEST_TEXTS} different texts or more: just train")
    if not 0 < minutes < 1e6:
        raise PolaridadError(f"minutes must be above zero and below a million, not {minutes}")
    began, seconds = time.monotonic(), 60 * minutes
    everything = Folds(texts, [str(label) for label in labels], _FOLDS, None, start.seed)
    held_out, gold = everything.fold_of == 0, np.array(everything.labels, object)
    split = Trial.holding_out(held_out, start, everything.texts, gold)
    if len(set(split.labels)) < 2:
        raise PolaridadError("tuning needs more than one example of each label: just train")
    search = Folds(split.texts, split.labels.tolist(), _FOLDS, None, start.seed)

    def spent() -> float:
        return (time.monotonic() - began) / seconds

    def report(rows: int, _: float | None) -> None:
        if advance:
            advance(rows, min(spent(), 1))

    best, tried, finished = start, 0, False
    with TrialPool(len(texts), 4 * _FOLDS, threads) as workers, suppress(TimeoutError):

        def validate(recipes: list[Recipe]) -> Iterator[Outcomes]:
            return search.validate(recipes, workers, report, (1 - spent()) * seconds)

        for progress in _climb(start, validate):
            best, tried = progress
        finished = True

    trials = [split._replace(recipe=recipe) for recipe in dict.fromkeys([start, best])]
    with TrialPool(len(texts), len(trials), threads) as workers:
        scored = [
            Outcomes.of(gold[held_out].tolist(), names, everything.levels, confidence)
            for names, confidence in workers.run(trials)
        ]
    return Tuning(start, best, tried, finished, scored[0], scored[-1])
