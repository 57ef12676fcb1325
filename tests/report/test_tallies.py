import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import polaridad
from polaridad.report.tallies import Tally, apportion, points, share


@pytest.mark.parametrize(("count", "total"), [(0, 1), (3, 10), (10, 10), (400, 10**6)])
def test_intervals_are_wilsons(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert share(count, total) == pytest.approx((count / total, *expected), abs=1e-4)


def test_the_balance_is_that_of_the_printed_shares():
    assert Tally(np.array([2, 1, 0])).balance.value == 67 - 33
    assert Tally(np.array([5, 3, 0])).balance.value == 62 - 38


@pytest.mark.parametrize("chances", [(0.4, 0.4, 0.2), (0.03, 0.95, 0.02), (0.1, 0.0, 0.9)])
@pytest.mark.parametrize("size", [10, 200])
def test_the_balances_interval_covers_the_truth(chances, size):
    low, high = Tally(np.random.default_rng(0).multinomial(size, chances, 5_000)).bounds
    truth = chances[0] - chances[1]
    assert ((low <= truth) & (truth <= high)).mean() > 0.93


@settings(derandomize=True)
@given(st.lists(st.integers(0, 400), min_size=1, max_size=3), st.integers(1, 400))
def test_parts_add_up_to_their_whole(counts, others):
    total = sum(counts) + others
    percents = apportion(counts, total, whole := points(sum(counts) / total))
    assert sum(percents) == whole
    assert all(abs(p - 100 * n / total) < 1 for p, n in zip(percents, counts, strict=True))


def test_a_label_without_texts_never_absorbs_the_rounding():
    assert apportion([0, 190], 200, 94) == [0, 94]
    assert apportion([0, 186], 200, 94) == [0, 94]


def test_printed_shares_add_up(figures_of, texts):
    figures = figures_of({"texto": texts(1, 1, 1)}, levels=3)
    assert [(x.label, x.percent) for x in figures.shares] == [("P", 33), ("NEU", 34), ("N", 33)]
    assert figures.overall.balance.value == 0


def test_a_model_of_two_polarities(figures_of, texts):
    model = polaridad.train(texts(3, 3), ["P"] * 3 + ["N"] * 3, "fast")
    shares = figures_of({"texto": texts(5, 3)}, model).shares
    assert [(x.label, x.percent) for x in shares] == [("P", 62), ("N", 38)]
