"""One period against an earlier one: overall, by group and by aspect."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.labels import ASPECTS
from polaridad.report.columns import Coded
from polaridad.report.differences import compare, compare_within_groups, verdicts
from polaridad.report.periods import FEWEST_TEXTS, Period
from polaridad.report.rows import AssessedRows
from polaridad.report.tallies import Tally, points

# The mix is worth a warning when it moves the balance this far, and by this part of its change.
_LEAST_MIX, _LEAST_PART = 0.05, 1 / 3


class Change(NamedTuple):
    name: str
    before: Tally
    after: Tally
    verdict: int = 0


class Mix(NamedTuple):
    """A change in which groups the texts come from, large enough to mislead."""

    column: str
    group: str
    """The one that did most."""
    shares: tuple[float, float]
    """Its part of the texts, before and after."""
    balances: tuple[int, int] | None
    """Before and after, of the groups that both periods have, at the same weights in both."""
    verdict: int


class Comparison(NamedTuple):
    before: Period
    after: Period
    overall: Change
    groups: list[Change]
    aspects: list[Change]
    """Of the texts that criticise each."""
    mixes: list[Mix]


def comparison(
    rows: AssessedRows,
    numbers: ndarray,
    periods: tuple[Period, Period],
    groups: list[tuple[str, ndarray]],
    aspects: list[str],
    false_alarms: float,
) -> Comparison:
    """`numbers` has each row's period, and `groups` each main group's name and mask."""
    before, after = (period.holds(numbers) for period in periods)
    overall = Change("", rows.tally(before)[0], rows.tally(after)[0])
    in_groups = [
        Change(name, rows.tally(before & members)[0], rows.tally(after & members)[0])
        for name, members in groups
    ]
    in_aspects = [
        Change(name, _complaints(rows, name, before), _complaints(rows, name, after))
        for name in aspects
    ]
    in_groups, in_aspects = _full_enough(in_groups), _full_enough(in_aspects)
    parts = _judged([*in_groups, *in_aspects], false_alarms / 4)
    (overall,) = _judged([overall], false_alarms / 2)
    mixes = [
        _mix(rows, by, before, after, overall, false_alarms / 4 / len(rows.groupings))
        for by in rows.groupings
    ]
    split = len(in_groups)
    return Comparison(*periods, overall, parts[:split], parts[split:], [*filter(None, mixes)])


def _complaints(rows: AssessedRows, aspect: str, period: ndarray) -> Tally:
    texts = rows.opinions.criticised[period[rows.opinions.rows], ASPECTS.index(aspect)]
    return Tally.of_complaints(texts.sum(), texts.size)


def _full_enough(changes: list[Change]) -> list[Change]:
    return [c for c in changes if min(c.before.total, c.after.total) >= FEWEST_TEXTS]


def _judged(changes: list[Change], false_alarms: float) -> list[Change]:
    found = verdicts([compare(change.after, change.before) for change in changes], false_alarms)
    return [c._replace(verdict=v) for c, v in zip(changes, found.tolist(), strict=True)]


def _mix(
    rows: AssessedRows,
    by: Coded,
    before: ndarray,
    after: ndarray,
    overall: Change,
    false_alarms: float,
) -> Mix | None:
    earlier, later = (rows.tally(held, by.codes[held], len(by.names)) for held in (before, after))
    balances, within, verdict = None, 0.0, 0
    if same_groups := compare_within_groups(later, earlier):
        second, first, score = same_groups
        balances, within = (points(first), points(second)), second - first
        verdict = int(verdicts(score, false_alarms))
    change = overall.after.mean - overall.before.mean
    moved = change - within
    if not (overall.verdict or verdict) or abs(moved) < max(_LEAST_MIX, _LEAST_PART * abs(change)):
        return None

    sizes = [Tally.of_complaints(side.total, side.total.sum()) for side in (earlier, later)]
    shifted = verdicts(compare(*sizes), false_alarms) != 0
    shares = earlier.total / overall.before.total, later.total / overall.after.total
    # Against the other groups, so that a newcomer outweighs those that it merely dilutes.
    both = earlier + later
    pull = (shares[1] - shares[0]) * (both.mean - (both.together() - both).mean) * np.sign(moved)
    growth = np.abs(np.log((later.total + 1) / (earlier.total + 1)))
    leaders = shifted & (pull > 0) & (pull >= 0.9 * (pull * shifted).max())
    if not leaders.any():
        return None
    at = int(np.where(leaders, growth, -1).argmax())
    return Mix(by.column, by.names[at], (shares[0][at], shares[1][at]), balances, verdict)
