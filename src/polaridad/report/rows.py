"""A file's rows with all that one pass of the model says of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.labels import coarsen
from polaridad.models.model import Model, load
from polaridad.models.results import Results
from polaridad.report.columns import Choices, Coded, Dated, Truth, read_columns
from polaridad.report.opinions import SIGNS, Opinions
from polaridad.report.own_labels import OwnLabel, offered_labels
from polaridad.report.sieve import may_be_foreign
from polaridad.report.tallies import Tally
from polaridad.report.wording import Problem
from polaridad.tables import Batch
from polaridad.text.foreign import SPANISH, languages_of

Advance = Callable[[int, float | None], None]
"""Hears of progress: so many more rows are done, and that share of the whole."""

UNNAMED = -2
"""A target's sign in a text that does not name it."""
COUNTED, NON_ANSWER, FOREIGN = range(3)

_MOST_SIDES = 4
_ROWS_A_STEP, _ROWS_AN_ENCODER_STEP = 32_768, 1_024
# Telling a language takes many times as long as a linear model does.
_MOST_FULLY_IDENTIFIED = 5_000
# What `accurate` reads for a model that finds no opinions: a second or two, and more in a long job.
_FEWEST_LENT, _MOST_LENT, _ROWS_FOR_EACH_LENT, _CHARACTERS_A_LENT_TEXT = 300, 1_500, 800, 200


@dataclass(frozen=True)
class Source:
    """The rows before any were left out for what they say."""

    without_text: int
    with_text: int
    texts: pa.ChunkedArray
    """Those that the model read: all, or a sample."""
    fates: ndarray
    """For each of `texts`: COUNTED, NON_ANSWER or FOREIGN."""
    groupings: list[Coded]
    doubts: dict[str, PolaridadError]


@dataclass(frozen=True)
class AssessedRows:
    """Only the rows that count: those with a Spanish text that says something."""

    model: Model
    source: Source
    places: ndarray
    """Each one's place among all the rows that were read, from zero."""
    texts: pa.ChunkedArray
    labels: tuple[str, ...]
    codes: ndarray
    confidence: ndarray
    """At three levels, since a doubt between `P` and `P+` is no doubt that a text is praise."""
    score: ndarray
    chances: ndarray
    """The probabilities of the labels that a user can check the model on."""
    own_labels: list[OwnLabel]
    groupings: list[Coded]
    dates: Dated | None
    truth: Truth | None
    opinions: Opinions
    targets: dict[str, ndarray]
    """For each target, each text's sign towards it, or UNNAMED."""

    @property
    def polar(self) -> bool:
        return self.model.levels is not None

    @cached_property
    def counts(self) -> ndarray:
        return np.bincount(self.codes, minlength=len(self.labels))

    @cached_property
    def sides(self) -> list[str]:
        """What the report follows: positive and negative, or the commonest of other labels."""
        commonest = np.argsort(-self.counts, kind="stable")[:_MOST_SIDES]
        return ["P", "N"] if self.polar else [self.labels[code] for code in commonest]

    def side_of(self, label: str) -> int:
        """Its place in `sides`, or one past them."""
        name = coarsen(label, 3) if self.polar else label
        return [*self.sides, name].index(name)

    @cached_property
    def side(self) -> ndarray:
        return np.array([self.side_of(label) for label in self.labels])[self.codes]

    def tally(self, rows: Any = slice(None), sets: Any = 0, size: int = 1) -> Tally:
        """A tally for each of `size` sets; `sets` has the set of each of `rows`."""
        return Tally.of(self.side[rows], len(self.sides) + 1, sets, size)


def assess_rows(
    model: Model,
    batches: Iterable[Batch],
    choices: Choices,
    threads: int | None = None,
    advance: Advance = lambda rows, fraction: None,
    expect: Callable[[pa.Array, float], None] = lambda texts, fraction: None,
) -> AssessedRows:
    """`expect` hears of the texts that the model reads next, and `advance` once it has."""
    # A model trained on ratings answers with them, and the report needs their polarities.
    levels = model.levels if choices.levels is None else choices.levels
    labels = model.labels_at(levels)
    columns = read_columns(batches, choices, labels)
    with_text = np.flatnonzero(columns.texts.is_valid().to_numpy())
    read = np.sort(_shuffled(with_text)[: choices.sample]) if choices.sample else with_text
    texts = _taken(columns.texts, read)

    finds_opinions = "opinions" in model.heads
    add = ("opinions", "emotions") if finds_opinions else ()
    is_hurried = not finds_opinions and len(texts) > _MOST_FULLY_IDENTIFIED
    step = _ROWS_AN_ENCODER_STEP if finds_opinions else _ROWS_A_STEP
    parts: dict[str, list[ndarray]] = defaultdict(list)
    signs: dict[str, list[ndarray]] = defaultdict(list)
    opinions, counted = [], 0
    for start in range(0, len(texts), step):
        some = texts.slice(start, step).combine_chunks()
        expect(some, done := (start + len(some)) / len(texts))
        results = model.assess(some, levels, threads, add=add, targets=choices.targets)
        parts["fates"].append(fates := _fates(some, results, is_hurried))
        kept = np.flatnonzero(fates == COUNTED)
        coarse = results.at(3) if levels else results
        confidence = coarse.confidence
        parts["codes"].append(results.codes[kept])
        parts["confidence"].append(confidence[kept])
        parts["score"].append((confidence if results.score is None else results.score)[kept])
        parts["chances"].append(coarse.probabilities[kept, : len(offered_labels(labels))])
        for name in choices.targets:
            towards = [SIGNS[label] if label else UNNAMED for label in results.targets[name]]
            signs[name].append(np.array(towards, np.int8)[kept])
        if finds_opinions:
            opinions.append(Opinions.of(results, kept, counted + np.arange(kept.size)))
        counted += kept.size
        advance(len(some), done)
    if not counted:
        raise Problem("nothing_counts")

    fates, codes, confidence, score, chances = map(np.concatenate, parts.values())
    places = read[fates == COUNTED]
    counted_texts = _taken(columns.texts, places)
    return AssessedRows(
        model=model,
        source=Source(
            without_text=len(columns.texts) - with_text.size,
            with_text=with_text.size,
            texts=texts,
            fates=fates,
            groupings=[grouping[read] for grouping in columns.groupings],
            doubts=columns.doubts,
        ),
        places=places,
        texts=counted_texts,
        labels=labels,
        codes=codes,
        confidence=confidence,
        score=score,
        chances=chances,
        own_labels=columns.own_labels,
        groupings=[grouping[places] for grouping in columns.groupings],
        dates=columns.dates and columns.dates[places],
        truth=columns.truth and columns.truth[places],
        opinions=Opinions.joined(opinions or [_lent_opinions(counted_texts, threads)]),
        targets={name: np.concatenate(pieces) for name, pieces in signs.items()},
    )


def _shuffled(rows: ndarray) -> ndarray:
    return np.random.default_rng(0).permutation(rows)


def _taken(texts: pa.ChunkedArray, rows: ndarray) -> pa.ChunkedArray:
    """Filtering goes chunk by chunk, where `take` would first copy all the texts into one."""
    wanted = np.zeros(len(texts), bool)
    wanted[rows] = True
    return texts if wanted.all() else texts.filter(wanted)


def _fates(texts: pa.Array, results: Results, is_hurried: bool) -> ndarray:
    foreign = may_be_foreign(texts) if is_hurried else np.ones(len(texts), bool)
    foreign[foreign] = [code != SPANISH for code in languages_of(texts.filter(foreign))]
    return np.select([results.non_answers, foreign], [NON_ANSWER, FOREIGN], COUNTED)


def _lent_opinions(texts: pa.ChunkedArray, threads: int | None) -> Opinions:
    """From `accurate`, on a seeded sample that is smaller if the texts are long."""
    size = min(_FEWEST_LENT + len(texts) // _ROWS_FOR_EACH_LENT, _MOST_LENT)
    drawn = _shuffled(np.arange(len(texts)))[:size]
    lengths, budget = pc.binary_length(texts).to_numpy(), size * _CHARACTERS_A_LENT_TEXT
    drawn = drawn[lengths[drawn] <= budget // 4]  # or one huge text would be the whole sample
    rows = np.sort(drawn[lengths[drawn].cumsum() <= budget])
    sample = _taken(texts, rows).to_pylist()
    results = load("accurate").assess(sample, threads=threads, add=("opinions", "emotions"))
    return Opinions.of(results, np.arange(rows.size), rows)
