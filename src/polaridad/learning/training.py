"""Training a model from texts and labels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy import ndarray
from scipy import sparse

from polaridad.errors import PolaridadError
from polaridad.labels import LEVELS, label_names
from polaridad.learning.logistic import fit_logistic
from polaridad.learning.matrix import FeatureMatrix
from polaridad.learning.transfer import carry_over, guess_polarities
from polaridad.models.heads import Head
from polaridad.models.model import Model, load
from polaridad.models.parameters import Parameters
from polaridad.recipes import Recipe, RecipeLike, get_recipe
from polaridad.runtime.batches import Texts, as_sequence
from polaridad.text.language import spanish

# How freely a user's model may reweigh its base model's outputs, against the recipe's c.
_REWEIGHING_SCALE = 0.1


def _encode(labels: Iterable[Any]) -> tuple[tuple[str, ...], ndarray]:
    named = label_names(labels)
    present = set(named)
    if len(present) < 2:
        raise PolaridadError(f"training needs at least two different labels, not {len(present)}")
    polar = present <= set(LEVELS[6])
    names = tuple(sorted(present, key=LEVELS[6].index if polar else None))
    place = {name: code for code, name in enumerate(names)}
    return names, np.array([place[name] for name in named])


def _from_scratch(
    texts: Texts, names: tuple[str, ...], codes: ndarray, recipe: Recipe, threads: int | None
) -> Parameters:
    design = FeatureMatrix(texts, recipe, spanish(), threads)
    if not design.matrix.nnz:
        raise PolaridadError("the texts hold no words to learn from: check the text column")
    if recipe.classifier == "svm":
        from polaridad.learning.svm import fit_svm

        head, weights, bias = fit_svm(design.matrix, codes, names, recipe)
    else:
        head = Head.flat(names)
        weights, bias = fit_logistic(design.matrix, np.eye(len(names))[codes], head, recipe.c)
    return Parameters(recipe, head, bias.astype(np.float32), (design.scorer(weights),))


def _from_bundled(
    texts: Texts, names: tuple[str, ...], codes: ndarray, recipe: Recipe, threads: int | None
) -> Parameters:
    """Learn only a correction to the bundled model, which few rows keep small."""
    base = load(recipe.start_from).parameters
    known = base.outputs(texts, threads)[0]
    head = Head.flat(names)
    polarities = names if head.levels else guess_polarities(base.head, known, codes, len(names))
    mix = (
        carry_over(base.head, polarities) if polarities else np.zeros((base.head.width, len(names)))
    )
    design = FeatureMatrix(texts, recipe, base.language, threads)
    matrix = sparse.hstack([sparse.csr_matrix(known * _REWEIGHING_SCALE), design.matrix], "csr")
    weights, bias = fit_logistic(matrix, np.eye(len(names))[codes], head, recipe.c, known @ mix)
    mix = mix + weights[: len(mix)] * _REWEIGHING_SCALE
    (scorer,) = base.scorers
    return Parameters(
        recipe,
        head,
        (bias + base.bias @ mix).astype(np.float32),
        scorer.mixed(mix).plus(design.scorer(weights[len(mix) :])),
        base.encoder.mixed(mix) if base.encoder else None,
    )


def train(
    texts: Texts, labels: Iterable[Any], recipe: RecipeLike = "fast", threads: int | None = None
) -> Model:
    """A model for any set of labels. The same texts, labels and recipe give the same model."""
    settings, texts = get_recipe(recipe), as_sequence(texts)
    names, codes = _encode(labels)
    if len(texts) != len(codes):
        raise PolaridadError(f"there are {len(texts):,} texts but {len(codes):,} labels")
    fit = _from_bundled if settings.start_from else _from_scratch
    return Model(fit(texts, names, codes, settings, threads))
