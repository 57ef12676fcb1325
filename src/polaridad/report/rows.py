"""A file's rows, labelled, with the columns that a report needs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy import ndarray

from polaridad.errors import PolaridadError
from polaridad.evaluation.outcomes import Outcomes, shared_levels
from polaridad.labels import coarsen
from polaridad.models.model import Model
from polaridad.report.wording import Problem
from polaridad.tables import LABEL, Batch, as_text, find_column, guess_column
from polaridad.tables.columns import DATE, GROUP, Role, without_predictions
from polaridad.tables.dates import Dates, Order, guess_dates, read_dates

_FROM_BEST_TO_WORST = ("P+", "P", "NEU", "NONE", "N", "N+")
_MOST_SIDES, COLOURS = 4, 7


@dataclass(frozen=True)
class Choices:
    """Date and label columns left as None are found by name; "" means that there is none."""

    date_column: str | None = None
    by: str | None = None
    label_column: str | None = None
    date_order: Order | None = None
    levels: int | None = None


class Side(NamedTuple):
    """Rows that the report follows: the positive, the negative, or those of a user's label."""

    label: str
    rows: ndarray


@dataclass
class AssessedRows:
    """Only the rows that have a text."""

    model: Model
    levels: int | None
    labels: tuple[str, ...]
    texts: pa.ChunkedArray
    codes: ndarray
    confidence: ndarray
    score: ndarray
    without_text: int
    columns: dict[Role, str]
    groups: pa.DictionaryArray | None = None
    dates: Dates | None = None
    outcomes: Outcomes | None = None
    doubts: dict[str, PolaridadError] = field(default_factory=dict)
    """Why columns that we found by ourselves could not be used."""

    def __post_init__(self) -> None:
        self.polar = self.model.levels is not None
        self.counts = np.bincount(self.codes, minlength=len(self.labels))
        if self.polar:
            self.order = [self.labels.index(x) for x in _FROM_BEST_TO_WORST if x in self.labels]
            coarse = np.array([coarsen(label, 3) for label in self.labels])
            self.sides = [Side(label, (coarse == label)[self.codes]) for label in ("P", "N")]
        else:
            self.order = np.argsort(-self.counts, kind="stable").tolist()
            followed = self.order[:_MOST_SIDES]
            self.sides = [Side(self.labels[code], self.codes == code) for code in followed]

    def tone(self, label: str) -> str:
        """The name of a label's colour in the style sheet."""
        if self.polar:
            return label.lower().replace("+", "-strong")
        rank = self.order.index(self.labels.index(label))
        return f"c{rank}" if rank < COLOURS else "none"


def assess_rows(
    model: Model,
    batches: Iterable[Batch],
    choices: Choices,
    threads: int | None = None,
    advance: Callable[[int], None] = lambda rows: None,
) -> AssessedRows:
    labels = model.labels_at(choices.levels)
    wanted = {DATE: choices.date_column, GROUP: choices.by, LABEL: choices.label_column}
    columns: dict[Role, str] = {}
    pieces: list[pa.Table] = []
    for batch in batches:
        table, results = batch.table, model.assess(batch.texts, choices.levels, threads)
        # Another file, or a later part of a JSON one, may bring other columns.
        found = _find_columns(table.column_names, wanted, strict=not pieces)
        if wanted[DATE] is None:
            known = columns.get(DATE) in table.column_names
            if dated := columns[DATE] if known else guess_dates(table):
                found[DATE] = dated
        columns = found | columns
        cells = {
            role.noun: as_text(table[found[role]] if role in found else pa.nulls(len(table)))
            for role in wanted
        }
        score = results.confidence if results.score is None else results.score
        figures = {"code": results.codes, "confidence": results.confidence, "score": score}
        pieces.append(pa.table({"text": batch.texts, **figures, **cells}))
        advance(len(table))
    total = sum(map(len, pieces))
    pieces = [piece.filter(piece["text"].is_valid()) for piece in pieces]
    if not any(map(len, pieces)):
        raise Problem("no_texts")
    rows = pa.concat_tables(pieces)
    codes, confidence, score = (rows[name].to_numpy() for name in figures)
    skipped = total - len(rows)
    result = AssessedRows(
        model, choices.levels, labels, rows["text"], codes, confidence, score, skipped, columns
    )
    for role, name in columns.items():
        try:
            _add(result, role, rows[role.noun].combine_chunks(), choices.date_order)
        except PolaridadError as error:
            if wanted[role]:
                raise
            result.doubts[name] = error
    return result


def _find_columns(
    names: list[str], wanted: dict[Role, str | None], strict: bool
) -> dict[Role, str]:
    found = {
        role: (find_column if strict and name else guess_column)(names, role, name)
        for role, name in wanted.items()
        if name
    }
    if wanted[LABEL] is None:
        found[LABEL] = guess_labels(names)
    return {role: name for role, name in found.items() if name}


def guess_labels(names: list[str]) -> str | None:
    return guess_column(without_predictions(names), LABEL)


def _add(result: AssessedRows, role: Role, cells: pa.Array, order: Order | None) -> None:
    cells = pc.utf8_trim_whitespace(cells.fill_null(""))
    filled = pc.not_equal(cells, "")
    if role is GROUP:
        result.groups = cells.dictionary_encode()
    elif role is DATE:
        dates = read_dates(cells, order)
        if np.isnat(dates.hours).all():
            raise Problem("no_dates", one="".join(cells.filter(filled)[:1].to_pylist())[:40])
        result.dates = dates
    elif gold := cells.filter(filled).to_pylist():
        given = np.array(result.labels, object)[result.codes[np.asarray(filled)]].tolist()
        try:
            levels = shared_levels(gold, result.labels)
        except PolaridadError as error:
            raise Problem("other_labels", english=str(error)) from None
        result.outcomes = Outcomes.of(gold, given, levels)
