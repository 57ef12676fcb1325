"""Cross-validation: every row is labelled by a model that was trained without it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.evaluation.outcomes import Advance, Outcomes, at_levels, shared_levels
from polaridad.evaluation.trials import Trial, TrialPool
from polaridad.recipes import DEFAULT, Recipe, RecipeLike, get_recipe


def assign_folds(texts: Iterable[str], labels: Sequence[str], folds: int, seed: int) -> ndarray:
    """Each row's fold. Labels are spread evenly, and copies of a text stay together."""
    first_rows: dict[str, int] = {}
    originals = [
        first_rows.setdefault(" ".join(text.casefold().split()), row)
        for row, text in enumerate(texts)
    ]
    if not 2 <= folds <= len(first_rows):
        raise PolaridadError(
            f"cannot cut {len(first_rows):,} different texts into {folds:,} folds: "
            "use from 2 folds to as many as there are texts"
        )
    shuffled = np.random.default_rng(seed).permutation(list(first_rows.values())).tolist()
    fold_of = np.empty(len(originals), np.intp)
    fold_of[sorted(shuffled, key=labels.__getitem__)] = np.arange(len(shuffled)) % folds
    return fold_of[originals]


class Folds:
    """Labelled rows, cut into folds once so that recipes can be compared on them."""

    def __init__(
        self, texts: Iterable[str], labels: list[str], count: int, levels: int | None, seed: int
    ) -> None:
        self.count, self.levels = count, shared_levels(labels, wanted=levels)
        self.labels = at_levels(labels, self.levels)
        self.texts = np.array(list(texts), object)
        if len(self.texts) != len(labels):
            raise PolaridadError(f"there are {len(self.texts):,} texts but {len(labels):,} labels")
        if len(set(self.labels)) < 2:
            raise PolaridadError("training needs at least two different labels, not 1")
        self.fold_of = assign_folds(self.texts, self.labels, count, seed)

    def validate(
        self,
        recipes: Sequence[Recipe],
        workers: TrialPool,
        advance: Advance | None = None,
        seconds: float | None = None,
    ) -> Iterator[Outcomes]:
        """Each recipe's outcomes on all the rows, in order. Raises TimeoutError after `seconds`."""
        labels = np.array(self.labels, object)
        trials = [
            Trial.holding_out(self.fold_of == fold, recipe, self.texts, labels)
            for recipe in recipes
            for fold in range(self.count)
        ]
        predicted, confidence = np.empty(labels.size, object), np.empty(labels.size)
        for place, answers in enumerate(workers.run(trials, seconds)):
            fold = place % self.count
            predicted[self.fold_of == fold], confidence[self.fold_of == fold] = answers
            if advance:
                advance(len(answers.labels), (place + 1) / len(trials))
            if fold == self.count - 1:
                yield Outcomes.of(self.labels, predicted.tolist(), self.levels, confidence.copy())


def cross_validate(
    texts: Iterable[str],
    labels: Iterable[object],
    recipe: RecipeLike = DEFAULT,
    folds: int = 5,
    levels: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    advance: Advance | None = None,
) -> Outcomes:
    """Stratified cross-validation. With `levels`, labels are merged before training."""
    rows = Folds(texts, [str(label) for label in labels], folds, levels, seed)
    with TrialPool(len(rows.labels), folds, threads) as workers:
        return next(rows.validate([get_recipe(recipe)], workers, advance))
