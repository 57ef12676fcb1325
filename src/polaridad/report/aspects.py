"""What the texts praise and criticise, and how they feel."""

from collections import defaultdict
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.labels import ASPECTS
from polaridad.report.quotes import Quote, clause_pieces, quote, unlike
from polaridad.report.rows import AssessedRows
from polaridad.report.subjects import head_word, stems, subject_name

VAGUE = ("general", "other")
"""Aspects that name nothing to act on."""

_FEWEST_TEXTS, _FEWEST_COMPLAINTS, _MOST_COMPARED = 3, 10, 10
_MOST_SUBJECTS, _QUOTED_SUBJECTS, _QUOTES, _MOST_CRITICISED = 10, 3, 2, 24
_QUOTABLE_LENGTHS, _CANDIDATES = (40, 150), 200
_FEWEST_WITH_AN_EMOTION, _FEWEST_WITH_ANY = 5, 20


class Subject(NamedTuple):
    name: str
    praised: int
    criticised: int
    quotes: list[Quote]


class Aspect(NamedTuple):
    """Counts are of texts. One text may both praise and criticise."""

    name: str
    praised: int
    criticised: int
    subjects: list[Subject]


def aspects(rows: AssessedRows, subjects: list[ndarray]) -> list[Aspect]:
    """The most criticised first, and the vague ones last."""
    opinions = rows.opinions
    praised, criticised = opinions.praised.sum(axis=0), opinions.criticised.sum(axis=0)
    # In a large file, a few stray opinions would bring in every aspect.
    enough = max(_FEWEST_TEXTS, opinions.rows.size // 200)
    found = [
        Aspect(name, int(praised[at]), int(criticised[at]), _subjects(rows, subjects, at))
        for at, name in enumerate(ASPECTS)
        if (opinions.praised[:, at] | opinions.criticised[:, at]).sum() >= enough
    ]
    return sorted(found, key=lambda one: (one.name in VAGUE, -one.criticised, -one.praised))


def compared_aspects(found: list[Aspect], read: int) -> list[str]:
    """Those with complaints enough to compare between groups or periods."""
    enough = [one.name for one in found if one.criticised >= max(_FEWEST_COMPLAINTS, read / 100)]
    return [name for name in enough if name not in VAGUE][:_MOST_COMPARED]


def mentions(rows: AssessedRows) -> list[ndarray]:
    """For each subject that recurs, the opinions that praise or criticise it."""
    opinions = rows.opinions
    phrases = opinions.table["words"].combine_chunks().dictionary_encode()
    heads = [head_word(phrase) for phrase in phrases.dictionary.to_pylist()]
    stem_of = dict(zip(distinct := set(heads), stems(distinct), strict=True))
    # Under a vague aspect, a word that only hints is an exclamation: `pésimo`, `recomiendo`.
    vague = np.isin(opinions["aspect"], [ASPECTS.index(name) for name in VAGUE])
    lines = np.flatnonzero((opinions["sign"] != 0) & ~(vague & opinions["implied"]))
    by_stem = defaultdict(list)
    for line, phrase in zip(lines.tolist(), phrases.indices.take(lines).to_pylist(), strict=True):
        by_stem[stem_of[heads[phrase]]].append(line)
    return [np.array(own) for stem, own in by_stem.items() if stem and len(own) >= _FEWEST_TEXTS]


def most_criticised(rows: AssessedRows, subjects: list[ndarray]) -> list[Subject]:
    """Under any aspect: a card may be dear, late and faulty, and lead none of those lists."""
    implied = rows.opinions["implied"]
    named = [lines for lines in subjects if implied[lines].mean() < 0.5]
    ranked = sorted(named, key=lambda lines: -_texts(rows, lines, -1))[:_MOST_CRITICISED]
    return [_subject(rows, lines) for lines in ranked if _texts(rows, lines, -1) >= _FEWEST_TEXTS]


def _subjects(rows: AssessedRows, subjects: list[ndarray], aspect: int) -> list[Subject]:
    """A complaint weighs double in their order, being what a reader can act on."""
    within = rows.opinions["aspect"] == aspect
    recurring = [
        own
        for lines in subjects
        if len(set(rows.opinions["row"][own := lines[within[lines]]])) >= _FEWEST_TEXTS
    ]
    recurring.sort(key=lambda lines: -2 * _texts(rows, lines, -1) - _texts(rows, lines, 1))
    return [
        _subject(rows, lines, quoted=rank < _QUOTED_SUBJECTS)
        for rank, lines in enumerate(recurring[:_MOST_SUBJECTS])
    ]


def _texts(rows: AssessedRows, lines: ndarray, sign: int) -> int:
    return np.unique(rows.opinions["row"][lines[rows.opinions["sign"][lines] == sign]]).size


def _subject(rows: AssessedRows, lines: ndarray, quoted: bool = False) -> Subject:
    signs = rows.opinions["sign"][lines]
    return Subject(
        subject_name(rows.opinions.table["words"].take(lines).to_pylist()),
        _texts(rows, lines, 1),
        _texts(rows, lines, -1),
        _quotes(rows, lines[signs < 0], lines[signs > 0]) if quoted else [],
    )


def _quotes(rows: AssessedRows, complaints: ndarray, praise: ndarray) -> list[Quote]:
    """One from each side, unless one side has nearly all the opinions."""
    fewer, more = sorted([praise, complaints], key=len)
    if 5 * fewer.size < more.size:
        return _surest(rows, more, _QUOTES)
    return _surest(rows, complaints, _QUOTES // 2) + _surest(rows, praise, _QUOTES // 2)


def _surest(rows: AssessedRows, lines: ndarray, count: int) -> list[Quote]:
    """A clause that is long enough to tell something, and short enough to read, goes first."""
    lines = lines[np.argsort(-rows.opinions["confidence"][lines], kind="stable")[:_CANDIDATES]]
    shortest, longest = _QUOTABLE_LENGTHS
    found = rows.opinions.table.take(lines).to_pylist()
    found.sort(key=lambda opinion: not shortest <= len(opinion["clause"]) <= longest)
    chosen = (found[at] for at in unlike(enumerate(opinion["clause"] for opinion in found)))
    return [
        quote(rows, one["row"], clause_pieces(one["clause"], one["words"], one["sign"]))
        for one in islice(chosen, count)
    ]


def emotions(rows: AssessedRows) -> list[tuple[str, int]]:
    """Each with the texts that show it, commonest first; none if there are too few."""
    shown = {name: chances >= 0.5 for name, chances in rows.opinions.emotions.items()}
    if np.any(list(shown.values()), axis=0).sum() < _FEWEST_WITH_ANY:
        return []
    counts = sorted(((name, int(x.sum())) for name, x in shown.items()), key=lambda x: -x[1])
    return [(name, count) for name, count in counts if count >= _FEWEST_WITH_AN_EMOTION]
