"""The scikit-learn face of training."""

import os
from typing import Any

import numpy as np
from numpy import ndarray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from polaridad.labels import label_names
from polaridad.learning.training import train
from polaridad.models.results import Results
from polaridad.recipes import DEFAULT, RecipeLike, get_recipe
from polaridad.runtime.batches import Texts


class PolarityClassifier(ClassifierMixin, BaseEstimator):
    """Trains a recipe on raw texts, and answers in the labels that it was given.

    `c` and `seed`, when set, take the place of the recipe's. To search other settings, put
    several recipes in the grid. After `fit`, `model_` is the `Model`.
    """

    def __init__(
        self,
        recipe: RecipeLike = DEFAULT,
        c: float | None = None,
        seed: int | None = None,
        threads: int | None = None,
    ) -> None:
        self.recipe, self.c, self.seed, self.threads = recipe, c, seed, threads

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def fit(self, X: Texts, y: Any, sample_weight: Any = None) -> "PolarityClassifier":
        recipe = get_recipe(self.recipe)
        recipe = recipe.replace(
            c=recipe.c if self.c is None else float(self.c),
            seed=recipe.seed if self.seed is None else int(self.seed),
        )
        labels = y if hasattr(y, "__len__") else list(y)
        named = label_names(labels)  # before NumPy, which would spell a NaN among names as "nan"
        self.model_ = train(X, named, recipe, self.threads, sample_weight=sample_weight)
        # Of several spellings of one label, the first stands for all.
        spellings, rows = np.unique(np.asarray(labels).ravel(), return_index=True)
        names = np.array(named)[rows]
        firsts = np.sort(np.unique(names, return_index=True)[1])
        firsts = firsts[np.isin(names[firsts], self.model_.labels)]  # some may have weighed nothing
        self.classes_ = spellings[firsts]
        self._columns = [self.model_.labels.index(name) for name in names[firsts]]
        return self

    def _assess(self, X: Texts) -> Results:
        check_is_fitted(self)
        return self.model_.assess(X, threads=self.threads)

    def predict(self, X: Texts) -> Any:
        codes = self._assess(X).codes
        labels = self.classes_[np.argsort(self._columns)][codes]
        if (codes < 0).any():
            labels = np.where(codes < 0, None, labels.astype(object))
        return labels[0] if isinstance(X, str) else labels

    def predict_proba(self, X: Texts) -> ndarray:
        """A column for each of `classes_`."""
        return self._assess(X).probabilities[:, self._columns]

    def score(self, X: Texts, y: Any, sample_weight: Any = None) -> float:
        """The share of right labels, however each is spelt."""
        codes, own = self._assess(X).codes, self.classes_[np.argsort(self._columns)]
        named = np.array(label_names([*own.tolist(), *np.asarray(y, object).ravel()]))
        found = np.append(named[: own.size], "")[codes]
        return float(accuracy_score(named[own.size :], found, sample_weight=sample_weight))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model, for `polaridad.load` and `--model`."""
        check_is_fitted(self)
        self.model_.save(path)
