import numpy as np
import pytest

from polaridad.report.differences import compare, compare_within_groups, verdicts
from polaridad.report.figures import compute_figures
from polaridad.report.tallies import Tally


def tally(*counts):
    return Tally(np.array(counts))


def claims(figures):
    found = [group.verdict for ranking in figures.rankings for group in ranking.groups]
    found += [x.verdict for r in figures.rankings for group in r.groups for x in group.complaints]
    for one in figures.trend.comparisons:
        found += [change.verdict for change in [one.overall, *one.groups, *one.aspects]]
        found += one.mixes
    return any(found)


def test_shuffled_rows_seldom_show_a_difference(banks, bank_rows, shuffled):
    assert claims(banks)
    assert sum(claims(compute_figures(shuffled(bank_rows, seed), [])) for seed in range(200)) <= 10


@pytest.mark.parametrize("chances", [(0.45, 0.45, 0.1), (0.02, 0.97, 0.01), (0.0, 0.03, 0.97)])
def test_many_uneven_groups_raise_few_false_alarms(chances):
    random, sizes, alarms = np.random.default_rng(0), np.geomspace(3, 900, 43).astype(int), 0
    for _ in range(1_000):
        groups = Tally(random.multinomial(sizes, chances))
        alarms += verdicts(compare(groups, groups.together() - groups), 0.05).any()
    assert alarms <= 50


def test_a_score_by_hand():
    # The gap is 0.6, less half a step of 2 × (1/50 + 1/50); the pooled variance is 1 − 0.3².
    assert compare(tally(40, 10, 0), tally(25, 25, 0)) == pytest.approx(0.56 / (0.91 * 0.04) ** 0.5)
    assert np.isnan(compare(tally(0, 9, 0), tally(500, 0, 0)))


def test_a_gap_that_rounding_hides_is_not_claimed():
    assert compare(tally(503_000, 497_000, 0), tally(500_000, 500_000, 0)) == 0


def test_each_comparison_raises_the_bar():
    assert verdicts([2.1], 0.05).tolist() == [1]
    assert verdicts([2.1, 0.3, np.nan], 0.05).tolist() == [0, 0, 0]
    assert verdicts([2.1, -4.0, np.nan], 0.05).tolist() == [1, -1, 0]


def test_groups_that_did_not_change_show_no_change_whatever_their_sizes():
    before, after = tally([90, 10, 0], [2, 18, 0]), tally([18, 2, 0], [10, 90, 0])
    assert compare_within_groups(before, after) == pytest.approx((0, 0, 0))
    assert compare_within_groups(tally([50, 0, 0], [0] * 3), tally([0] * 3, [0, 50, 0])) is None
