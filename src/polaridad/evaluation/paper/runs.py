"""Training each experiment on each split, and keeping the answers so that a run can resume."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy import ndarray

import polaridad
from polaridad.errors import PolaridadError
from polaridad.evaluation.outcomes import Advance, Outcomes, at_levels, shared_levels
from polaridad.evaluation.paper import experiments
from polaridad.evaluation.paper.experiments import FOLDS, Plan
from polaridad.evaluation.trials import Trial, TrialPool
from polaridad.recipes import Recipe
from polaridad.runtime.atomic import replacing
from polaridad.tables import Labelled

TEST_FILE = -1
"""In place of a fold: train on every row, and label the test file."""

_FEWEST_ROWS = 5 * FOLDS
_CODE = ("runtime", "text", "features", "models", "learning")
_PIPELINE = (*(f"{part}/*.py" for part in _CODE), "data/rules/*", "data/dictionary.npz")


class Run(NamedTuple):
    recipe: Recipe
    levels: int
    fold: int


def _pipeline_digest() -> str:
    package = Path(polaridad.__file__).parent
    files = sorted(file for pattern in _PIPELINE for file in package.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _unseen(test: Labelled, corpus: Labelled) -> list[int]:
    """The test rows that are not training rows: the General 1k set has 22 that are."""

    def rows(labelled: Labelled) -> Iterable[tuple[str, ...]]:
        pairs = zip(labelled.ids, labelled.texts, strict=True)
        return ((key, *text.split()) for key, text in pairs)

    seen = set(rows(corpus))
    return [place for place, row in enumerate(rows(test)) if row not in seen]


class Study:
    """A corpus shuffled into ten folds, each of which is one of the paper's 90/10 splits."""

    def __init__(
        self, corpus: Labelled, test: Labelled | None, plan: Plan, seed: int, folder: Path
    ) -> None:
        self.plan, self.seed, self._folder = plan, seed, folder
        self.rows = len(corpus.texts)
        if shared_levels(corpus.labels) != 6 or self.rows < _FEWEST_ROWS:
            raise PolaridadError(
                f"the experiments need at least {_FEWEST_ROWS} texts labelled at six levels: "
                "give the TASS General corpus, general-tweets-train-tagged.xml"
            )
        if test and shared_levels(test.labels) not in (4, 6):
            raise PolaridadError("the test file needs the four labels P, NEU, N and NONE")
        kept = _unseen(test, corpus) if test else []
        if test and not kept:
            raise PolaridadError("every row of the test file is a training row: give another file")
        self.test_rows = len(kept)
        texts = corpus.texts + [test.texts[row] for row in kept if test]
        labels = corpus.labels + [test.labels[row] for row in kept if test]
        self._texts = np.array(texts, object)
        self._labels = {levels: np.array(at_levels(labels, levels), object) for levels in (6, 4)}
        shuffled = np.random.default_rng(seed).permutation(self.rows)
        self._fold_of = np.concatenate([shuffled % FOLDS, np.full(len(kept), TEST_FILE)])
        self._context = _pipeline_digest(), seed

    def runs(self) -> list[Run]:
        """Every training that the plan needs, each once."""
        folds = range(self.plan.splits)
        submitted = [*folds, TEST_FILE] if self.test_rows else folds
        strategies = experiments.STRATEGIES.values()
        runs = [Run(recipe, 6, fold) for recipe in strategies for fold in folds]
        runs += [Run(recipe, 4, fold) for recipe in strategies for fold in submitted]
        others = [recipe for recipe, _ in experiments.TABLE_1.values()]
        others += experiments.WITHOUT_STEP.values()
        runs += [Run(recipe, 6, fold) for recipe in others for fold in folds]
        for recipe in experiments.figure_1(self.plan).values():
            runs += [Run(recipe, 6, fold) for fold in range(self.plan.figure_splits)]
        return list(dict.fromkeys(runs))

    def _trial(self, run: Run) -> Trial:
        asked = self._fold_of == run.fold
        learnt = ~asked & (self._fold_of != TEST_FILE)
        texts, labels = self._texts, self._labels[run.levels]
        return Trial(
            run.recipe.replace(seed=self.seed), texts[learnt], labels[learnt], texts[asked]
        )

    def _path(self, run: Run) -> Path:
        """Named after all that decides the answers, so that stale ones are never read."""
        recipe, *rows = self._trial(run)
        key = json.dumps([self._context, recipe.to_dict(), *(part.tolist() for part in rows)])
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.txt"

    def _answers(self, run: Run) -> list[str]:
        return self._path(run).read_text(encoding="utf-8").split()

    def pending(self) -> list[Run]:
        return [run for run in self.runs() if not self._path(run).exists()]

    def complete(self, runs: list[Run], threads: int | None, advance: Advance) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with TrialPool(self.rows, len(runs), threads) as workers:
            for place, answers in enumerate(workers.run([*map(self._trial, runs)])):
                with replacing(self._path(runs[place])) as scratch:
                    scratch.write_text("\n".join(answers.labels) + "\n", encoding="utf-8")
                advance(len(answers.labels), (place + 1) / len(runs))

    def outcomes(
        self, recipe: Recipe, folds: Iterable[int], levels: int = 6, trained_at: int | None = None
    ) -> Outcomes:
        """The answers on these folds, pooled."""
        gold: list[ndarray] = []
        predicted: list[str] = []
        for fold in folds:
            gold.append(self._labels[levels][self._fold_of == fold])
            predicted += self._answers(Run(recipe, trained_at or levels, fold))
        return Outcomes.of(np.concatenate(gold).tolist(), predicted, levels)
