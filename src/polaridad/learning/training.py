"""Training a model from texts and labels."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray
from scipy import sparse

from polaridad.errors import PolaridadError
from polaridad.labels import LEVELS, label_names
from polaridad.learning.logistic import fit_logistic
from polaridad.learning.matrix import FeatureMatrix
from polaridad.learning.transfer import carry_over, guess_polarities
from polaridad.models.heads import MAIN, ChoiceHead
from polaridad.models.model import Model, load
from polaridad.models.pipeline import Pipeline
from polaridad.models.scorers import Scorer, add_product
from polaridad.recipes import DEFAULT, Recipe, RecipeLike, get_recipe
from polaridad.runtime.batches import Texts, as_sequence, map_batches
from polaridad.runtime.texts import RawTexts
from polaridad.text.language import spanish
from polaridad.text.non_answers import NonAnswers
from polaridad.text.normalizer import get_normalizer

MOST_ROWS_TIMES_LABELS = 50_000_000
MOST_LABELS_ONE_AGAINST_ONE = 50
# How freely a user's model may reweigh its base model's outputs, against the recipe's c.
_REWEIGHING_SCALE = 0.1
# The same for the encoder's summary of a text. For polarities the base knows most of it already.
_SUMMARY_SCALE_FOR_POLARITIES, _SUMMARY_SCALE = 0.5, 3.0


class _Labelled(NamedTuple):
    names: tuple[str, ...]
    codes: ndarray
    weights: ndarray

    def targets(self) -> ndarray:
        return np.eye(len(self.names))[self.codes] * self.weights[:, None]


def _row_weights(given: Any, rows: int) -> ndarray:
    try:
        weights = np.broadcast_to(np.asarray(1 if given is None else given, np.float64), rows)
        if np.isfinite(weights).all() and (weights >= 0).all():
            return weights
    except (TypeError, ValueError):
        pass
    raise PolaridadError(f"sample_weight must have a number from 0 up for each of {rows:,} texts")


def _encode(named: list[str]) -> tuple[tuple[str, ...], ndarray]:
    present = set(named)
    if len(present) < 2:
        raise PolaridadError(f"training needs at least two different labels, not {len(present)}")
    polar = present <= set(LEVELS[6])
    names = tuple(sorted(present, key=LEVELS[6].index if polar else None))
    place = {name: code for code, name in enumerate(names)}
    return names, np.array([place[name] for name in named])


def _from_scratch(
    texts: Texts, labelled: _Labelled, recipe: Recipe, threads: int | None
) -> Pipeline:
    names, codes, row_weights = labelled
    head = ChoiceHead.flat(names, pairwise=recipe.strategy == "ovo")
    normalizer = get_normalizer(spanish(), recipe.steps)
    features = FeatureMatrix(texts, recipe, normalizer, head.width, threads)
    if not features.matrix.nnz:
        raise PolaridadError("the texts hold no words to learn from: check the text column")
    if recipe.classifier == "svm":
        from polaridad.learning.svm import fit_svm

        head, weights, bias = fit_svm(features.matrix, codes, row_weights, head, recipe)
    else:
        weights, bias = fit_logistic(features.matrix, labelled.targets(), head, recipe.c)
    scorers = (features.scorer(weights),)
    return Pipeline(recipe, features.cleaner, scorers, {MAIN: head}, bias.astype(np.float32))


def _read_with(base: Pipeline, texts: Texts, threads: int | None) -> tuple[ndarray, ndarray]:
    """The base's outputs, and its encoder's summary of each text, from one pass."""
    if not base.encoder:
        return base.outputs(texts, threads), np.empty((len(texts), 0), np.float32)
    encoder = base.encoder.encoder

    def read(batch: RawTexts) -> list[ndarray]:
        return [reading.view for reading in encoder.read(base.cleaner(batch).strings())]

    views = np.concatenate(map_batches(read, texts, threads, base.batch_characters)[0])
    linear = dataclasses.replace(base, scorers=(*base.linear,), heads={MAIN: base.head})
    outputs = linear.outputs(texts, threads)
    add_product(views, base.encoder.weights[MAIN], outputs)
    return outputs, views[:, encoder.constants.summary_start :]


def _uncontradicted(base: Pipeline, texts: Texts, head: ChoiceHead, codes: ndarray) -> NonAnswers:
    """To `¿qué falló?`, `nada` is praise; if the user's rows say so, the rule gives way."""
    batches, _ = map_batches(lambda batch: base.cleaner(batch).strings(), texts)
    rows = zip(itertools.chain(*batches), codes, strict=True)
    neutral = [head.labels.index(name) for name in ("NONE", "NEU") if name in head.labels]
    return base.non_answers.without([text for text, code in rows if code not in neutral])


def _from_bundled(
    texts: Texts, labelled: _Labelled, recipe: Recipe, threads: int | None
) -> Pipeline:
    """Learn only a correction to the bundled model, which few rows keep small."""
    names, codes, _ = labelled
    base, head = load(recipe.start_from).pipeline, ChoiceHead.flat(names)
    known, summaries = _read_with(base, texts, threads)
    # Labels from 1 to 5 may be codes for anything, so the texts must bear their order out.
    are_levels = head.polarities == names
    polarities = names if are_levels else guess_polarities(base.head, known, codes, len(names))
    mix = (
        carry_over(base.head, polarities) if polarities else np.zeros((known.shape[1], len(names)))
    )
    centre = summaries.mean(axis=0)
    summaries -= centre
    spread = np.sqrt(np.square(summaries).sum() / len(summaries))
    scale = (_SUMMARY_SCALE_FOR_POLARITIES if polarities else _SUMMARY_SCALE) / max(spread, 1)

    (linear,) = base.linear
    normalizer = get_normalizer(
        linear.normalizer.language, recipe.steps, linear.normalizer.constants
    )
    features = FeatureMatrix(texts, recipe, normalizer, head.width, threads)
    given = np.hstack([known * _REWEIGHING_SCALE, summaries * scale])
    matrix = sparse.hstack([sparse.csr_matrix(given), features.matrix], "csr")
    weights, bias = fit_logistic(matrix, labelled.targets(), head, recipe.c, known @ mix)
    of_outputs, of_summaries, of_terms = np.split(weights, [len(mix), given.shape[1]])

    mix = mix + of_outputs * _REWEIGHING_SCALE
    scorers: tuple[Scorer, ...] = linear.mixed(mix).plus(features.scorer(of_terms))
    if base.encoder:
        of_view = base.encoder.weights[MAIN] @ mix
        of_view[len(of_view) - len(of_summaries) :] += of_summaries * scale
        scorers += (base.encoder.with_weights(of_view),)
    return Pipeline(
        recipe,
        features.cleaner,
        scorers,
        base.heads | {MAIN: head},
        (bias + base.bias @ mix - centre @ of_summaries * scale).astype(np.float32),
        _uncontradicted(base, texts, head, codes) if are_levels else base.non_answers,
    )


def _check_size(rows: int, labels: int, recipe: Recipe) -> None:
    if rows * labels > MOST_ROWS_TIMES_LABELS:
        raise PolaridadError(
            f"{rows:,} texts times {labels:,} labels is over the limit of "
            f"{MOST_ROWS_TIMES_LABELS:,}: train on fewer of either"
        )
    if recipe.strategy == "ovo" and labels > MOST_LABELS_ONE_AGAINST_ONE:
        raise PolaridadError(
            f'strategy = "ovo" takes up to {MOST_LABELS_ONE_AGAINST_ONE} labels: use "ovr"'
        )


def train(
    texts: Texts,
    labels: Iterable[Any],
    recipe: RecipeLike = DEFAULT,
    threads: int | None = None,
    *,
    sample_weight: Any = None,
) -> Model:
    """A model for any set of labels. The same texts, labels and recipe give the same model.

    A row of weight 2 counts double among its label's rows, and one of weight 0 is left out.
    """
    settings, texts, named = get_recipe(recipe), as_sequence(texts), label_names(labels)
    if len(texts) != len(named):
        raise PolaridadError(f"there are {len(texts):,} texts but {len(named):,} labels")
    weights = _row_weights(sample_weight, len(named))
    if not (kept := weights > 0).all():
        texts = (
            list(itertools.compress(texts, kept)) if isinstance(texts, list) else texts.filter(kept)
        )
        named, weights = list(itertools.compress(named, kept)), weights[kept]
    labelled = _Labelled(*_encode(named), weights)
    _check_size(len(named), len(labelled.names), settings)
    fit = _from_bundled if settings.start_from else _from_scratch
    return Model(fit(texts, labelled, settings, threads))
