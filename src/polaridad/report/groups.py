"""Groups ranked by balance, and what each is criticised for."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.labels import ASPECTS
from polaridad.report.columns import Coded
from polaridad.report.differences import compare, verdicts
from polaridad.report.rows import AssessedRows
from polaridad.report.tallies import Tally

SMALL = 30
"""A group with fewer texts is marked as small."""
MOST_GROUPS = 60


class Complaints(NamedTuple):
    """Of one group on one aspect."""

    texts: int
    read: int
    verdict: int


class Group(NamedTuple):
    name: str
    tally: Tally
    verdict: int
    """Against all the other texts."""
    stars: float | None
    complaints: list[Complaints]
    """For each compared aspect; empty if too few of its texts were read for opinions."""

    @property
    def small(self) -> bool:
        return self.tally.total < SMALL


class Ranking(NamedTuple):
    column: str
    """Empty when the groups are the file's several text columns."""
    groups: list[Group]
    """The lowest balance first; the largest first if the labels are not polarities."""
    folded: int
    """How many more groups there are, none of them among the worst, the best or the largest."""
    rest: Tally
    aspects: list[str]


def ranking(rows: AssessedRows, by: Coded, aspects: list[str], false_alarms: float) -> Ranking:
    tally = rows.tally(sets=by.codes, size=len(by.names))
    found = np.zeros(len(by.names), int)
    if rows.polar:
        found = _against_the_rest(tally, false_alarms * (0.75 if aspects else 1))
    complaints = _complaints(rows, by, aspects, false_alarms / 4)
    stars = _mean_stars(rows, by)
    shown = _shown(tally, found) if rows.polar else _lowest(-tally.total, MOST_GROUPS)
    groups = [
        Group(
            by.names[at],
            tally[at],
            int(found[at]),
            None if np.isnan(stars[at]) else float(stars[at]),
            complaints.get(at, []),
        )
        for at in shown.tolist()
    ]
    groups.sort(key=lambda g: (g.tally.balance.value if rows.polar else 0, -g.tally.total))
    if sum(bool(group.complaints) for group in groups) < 2:
        aspects = []
    rest = tally.together() - tally[shown].together()
    return Ranking(by.column, groups, len(by.names) - len(groups), rest, aspects)


def _against_the_rest(groups: Tally, false_alarms: float) -> ndarray:
    """With two groups, each against the rest is the same comparison."""
    scores = compare(groups, groups.together() - groups)
    if len(scores) == 2:
        return np.array([found := verdicts(scores[0], false_alarms), -found])
    return verdicts(scores, false_alarms)


def _shown(groups: Tally, found: ndarray) -> ndarray:
    """Of many: the worst by each way of seeing it, the best, and then the largest."""
    low, high = groups.bounds
    few = MOST_GROUPS // 6
    orders = [
        np.lexsort((-groups.total, groups.mean))[:few],
        np.lexsort((groups.mean, groups.total < SMALL))[:few],
        np.lexsort((groups.mean, found >= 0))[:few],
        _lowest(high, 2 * few),
        _lowest(-low, few),
        _lowest(-groups.total, MOST_GROUPS),
    ]
    return np.array(list(dict.fromkeys(np.concatenate(orders).tolist()))[:MOST_GROUPS])


def _lowest(values: ndarray, count: int) -> ndarray:
    return np.argsort(values, kind="stable")[:count]


def _complaints(
    rows: AssessedRows, by: Coded, aspects: list[str], false_alarms: float
) -> dict[int, list[Complaints]]:
    """By the code of each group that is not small."""
    members = by.codes[rows.opinions.rows]
    read = np.bincount(members)
    large = np.flatnonzero(read >= SMALL)
    criticised = rows.opinions.criticised[:, [ASPECTS.index(name) for name in aspects]]
    counts = np.zeros((large.size, len(aspects)), int)
    for at, texts in enumerate(criticised.T):
        counts[:, at] = np.bincount(members[texts], minlength=read.size)[large]
    own = Tally.of_complaints(counts, read[large, None])
    everyone = Tally.of_complaints(criticised.sum(axis=0), members.size)
    found = verdicts(compare(own, everyone - own), false_alarms)
    return {
        group: [Complaints(n, int(read[group]), v) for n, v in zip(texts, signs, strict=True)]
        for group, texts, signs in zip(large.tolist(), counts.tolist(), found.tolist(), strict=True)
    }


def _mean_stars(rows: AssessedRows, by: Coded) -> ndarray:
    """NaN for a group without ratings."""
    stars = rows.truth.stars if rows.truth else None
    if stars is None:
        return np.full(len(by.names), np.nan)
    rated = np.bincount(by.codes, stars > 0)
    return np.bincount(by.codes, stars) / np.where(rated > 0, rated, np.nan)
