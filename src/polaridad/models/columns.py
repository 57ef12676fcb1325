"""A model's results as columns. Every interface takes their names and values from here."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy import ndarray

from polaridad.labels import ASPECTS, LEVELS
from polaridad.models.opinions import Opinion
from polaridad.tables.arrays import numbers, strings

if TYPE_CHECKING:
    from polaridad.models.results import Results

FILE_DECIMALS = 4
_FELT = 0.5


def _chosen(labels: Sequence[str], codes: ndarray) -> pa.Array:
    return strings(labels).take(numbers(codes, codes >= 0))


def _figures(values: ndarray, decimals: int | None) -> pa.Array:
    # Adding zero turns -0.0 into 0.0.
    values = values if decimals is None else np.round(values, decimals) + 0.0
    return numbers(values, ~np.isnan(values))


def _aspect_codes(opinions: list[list[Opinion]]) -> ndarray:
    """For each aspect and text, P or N; NEU if it is both praised and criticised, or only named."""
    said = np.zeros((3, len(ASPECTS), len(opinions)), np.bool_)
    for row, own in enumerate(opinions):
        for opinion in own:
            said[LEVELS[3].index(opinion.polarity), ASPECTS.index(opinion.aspect), row] = True
    praised, _, criticised = said
    return np.where(said.any(axis=0), 1 - praised + criticised, -1)


class Maker(NamedTuple):
    """Makes a column from labels and codes, from figures, or from names."""

    chosen: Callable[[Sequence[str], ndarray], Any]
    figures: Callable[[ndarray, int | None], Any]
    names: Callable[[Sequence[str | None]], Any]


AS_ARROW = Maker(_chosen, _figures, strings)
# Unrounded, with NaN where missing. For one text, Arrow would take longer than a linear model.
AS_LISTS = Maker(
    lambda labels, codes: np.array([*labels, None], object)[codes].tolist(),
    lambda values, decimals: values.tolist(),
    list,
)


def result_columns(
    results: "Results", add: Sequence[str], decimals: int | None, make: Maker = AS_ARROW
) -> dict[str, Any]:
    columns = {"polarity": make.chosen(results.labels, results.codes)}
    columns["confidence"] = make.figures(results.confidence, decimals)
    if results.score is not None:
        columns["score"] = make.figures(results.score, decimals)
    columns |= {f"target_{name}": make.names(labels) for name, labels in results.targets.items()}
    if "aspects" in add:
        for aspect, codes in zip(ASPECTS, _aspect_codes(results.opinions), strict=True):
            columns[f"aspect_{aspect}"] = make.chosen(LEVELS[3], codes)
    if "emotions" in add:
        emotions, table = results.emotions, np.asarray(results.emotions)
        main = np.where(table.max(axis=1) >= _FELT, table.argmax(axis=1), -1)
        columns["emotion"] = make.chosen(emotions.labels, main)
        columns |= {f"emotion_{e}": make.figures(emotions[e], decimals) for e in emotions.labels}
    if "probabilities" in add:
        for label, values in zip(results.labels, results.probabilities.T, strict=True):
            columns[f"probability_{label}"] = make.figures(values, decimals)
    if "language" in add:
        columns["language"] = make.names(results.languages)
    return columns


def opinion_columns(opinions: list[list[Opinion]], decimals: int | None) -> dict[str, pa.Array]:
    """A column of lists for each field of `Opinion`. Rows have a `text`, so ours is `opinion`."""
    flat = [opinion for own in opinions for opinion in own]
    every = np.ones(len(flat), np.bool_)
    fields = {
        "opinion": strings([opinion.text for opinion in flat]),
        "start": numbers(np.array([opinion.start for opinion in flat], np.int64), every),
        "end": numbers(np.array([opinion.end for opinion in flat], np.int64), every),
        "aspect": strings([opinion.aspect for opinion in flat]),
        "polarity": strings([opinion.polarity for opinion in flat]),
        "confidence": _figures(np.array([opinion.confidence for opinion in flat]), decimals),
        "clause": strings([opinion.clause for opinion in flat]),
        "implied": numbers(np.array([o.implied for o in flat], np.int8), every).cast(pa.bool_()),
    }
    ends = np.cumsum([0, *map(len, opinions)], dtype=np.int32)
    offsets = pa.Array.from_buffers(pa.int32(), ends.size, [None, pa.py_buffer(ends)])
    return {name: pa.ListArray.from_arrays(offsets, cells) for name, cells in fields.items()}
