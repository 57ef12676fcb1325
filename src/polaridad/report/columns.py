"""The texts of a file and the columns that a report needs, checked before the model's long work."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.evaluation.outcomes import shared_levels
from polaridad.labels import parse_ratings, usual_spellings
from polaridad.report.own_labels import OwnLabel, offered_labels, read_own_labels
from polaridad.report.wording import Problem
from polaridad.tables import LABEL, Batch, as_text, find_column, guess_column
from polaridad.tables.columns import DATE, GROUP, Role, candidates, without_predictions
from polaridad.tables.dates import Order, guess_dates, read_dates

_STARS = Role(
    "label",
    (r"stars?|estrellas?|star rating", r"rating|valoracion|puntuacion|calificacion|nota|score"),
)


@dataclass(frozen=True)
class Choices:
    """Date and label columns left as None are looked for; "" means that there is none."""

    date_column: str | None = None
    by: Sequence[str] = ()
    label_column: str | None = None
    date_order: Order | None = None
    levels: int | None = None
    targets: dict[str, list[str]] = field(default_factory=dict)
    sample: int | None = None


@dataclass(frozen=True)
class Coded:
    """A column as its distinct values, and each row's place among them. A blank cell is ""."""

    column: str
    names: list[str]
    codes: ndarray

    def __getitem__(self, rows: ndarray) -> "Coded":
        """Those rows, and only the names that they have."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Coded(self.column, [self.names[at] for at in used.tolist()], codes)


@dataclass(frozen=True)
class Truth:
    """The file's own labels or ratings."""

    cells: Coded
    stars: ndarray | None
    """If they are ratings, each row's, or zero."""

    def __getitem__(self, rows: ndarray) -> "Truth":
        return Truth(self.cells[rows], None if self.stars is None else self.stars[rows])


@dataclass(frozen=True)
class Dated:
    column: str
    hours: ndarray
    order: Order | None

    def __getitem__(self, rows: ndarray) -> "Dated":
        return Dated(self.column, self.hours[rows], self.order)


@dataclass
class Columns:
    """Every row of the file. With several text columns, each answer is a row."""

    texts: pa.ChunkedArray
    groupings: list[Coded]
    dates: Dated | None = None
    truth: Truth | None = None
    doubts: dict[str, PolaridadError] = field(default_factory=dict)
    """Why columns that we found by ourselves could not be used."""
    own_labels: list[OwnLabel] = field(default_factory=list)


def read_columns(batches: Iterable[Batch], choices: Choices, labels: Sequence[str]) -> Columns:
    """`labels` are the model's, which the file's must be comparable with."""
    wanted = [(DATE, choices.date_column), (LABEL, choices.label_column)]
    wanted += [(GROUP, name) for name in choices.by]
    names: list[str | None] = [None] * len(wanted)
    pieces: list[list[pa.ChunkedArray]] = []
    own_labels: list[OwnLabel] = []
    for batch in batches:
        start = sum(len(texts) for texts, *_ in pieces)
        own_labels += read_own_labels(batch, start, offered_labels(labels))
        # Another file, or a later part of a JSON one, may bring other columns.
        found = [
            name if name in batch.table.column_names else _find(batch.table, *asked, not pieces)
            for name, asked in zip(names, wanted, strict=True)
        ]
        names = [earlier or name for earlier, name in zip(names, found, strict=True)]
        blank = pa.nulls(len(batch.table))
        cells = [as_text(batch.table[name] if name else blank) for name in found]
        for question, texts in (batch.each_text or {"": batch.texts}).items():
            pieces.append([texts, pa.repeat(question, len(texts)), *cells])
    if not any(texts.null_count < len(texts) for texts, *_ in pieces):
        raise Problem("no_texts")

    texts, questions, dates, truth, *groups = (
        pa.chunked_array(chunks, pa.string()) for chunks in zip(*pieces, strict=True)
    )
    date_column, label_column, *group_columns = names
    groupings = dict(zip(group_columns, groups, strict=True))
    if batch.each_text:
        groupings = {"": questions, **groupings}
    columns = Columns(texts, [_coded(name or "", cells) for name, cells in groupings.items()])
    columns.own_labels = own_labels
    try:
        columns.dates = _dated(date_column, dates, choices.date_order) if date_column else None
    except PolaridadError as error:
        if choices.date_column:
            raise
        columns.doubts[date_column or ""] = error
    try:
        columns.truth = _comparable(_coded(label_column, truth), labels) if label_column else None
    except PolaridadError as error:
        if choices.label_column:
            raise
        columns.doubts[label_column or ""] = error
    return columns


def _find(table: pa.Table, role: Role, wanted: str | None, strict: bool) -> str | None:
    if wanted is None:
        return guess_dates(table) if role is DATE else guess_labels(table)
    find = find_column if strict else guess_column
    return find(table.column_names, role, wanted) if wanted else None


def guess_labels(table: pa.Table) -> str | None:
    """A column that is named for labels; failing that, one that is named for stars and has them."""
    names = without_predictions(table.column_names)
    if name := guess_column(names, LABEL):
        return name
    for name in candidates(names, _STARS):
        cells = {cell.strip() for cell in as_text(table[name]).drop_null().unique().to_pylist()}
        if parse_ratings(cells - {""}):
            return name
    return None


def _coded(column: str, cells: pa.ChunkedArray) -> Coded:
    """`Queja` and `queja` are one value, under the commoner spelling."""
    coded = cells.fill_null("").combine_chunks().dictionary_encode()
    places, spellings = coded.indices.to_numpy(), coded.dictionary.to_pylist()
    usual = usual_spellings(dict(zip(spellings, np.bincount(places).tolist(), strict=True)))
    merged = pa.array([usual[spelling] for spelling in spellings]).dictionary_encode()
    return Coded(column, merged.dictionary.to_pylist(), merged.indices.to_numpy()[places])


def _dated(column: str, cells: pa.ChunkedArray, order: Order | None) -> Dated:
    dates = read_dates(cells.combine_chunks(), order)
    if np.isnat(dates.hours).all():
        filled = cells.filter(pc.match_substring_regex(cells, r"\S"))
        raise Problem("no_dates", one="".join(filled[:1].to_pylist())[:40])
    return Dated(column, dates.hours, dates.order)


def _comparable(truth: Coded, labels: Sequence[str]) -> Truth | None:
    if not (given := set(truth.names) - {""}):
        return None
    try:
        shared_levels(given, labels)
    except PolaridadError as error:
        raise Problem("other_labels", english=str(error)) from None
    ratings = parse_ratings(given)
    stars = (
        np.array([ratings.get(name, 0) for name in truth.names])[truth.codes] if ratings else None
    )
    return Truth(truth, stars)
