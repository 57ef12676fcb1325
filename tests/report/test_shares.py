from datetime import datetime, timedelta

import numpy as np
import pytest
from scipy.stats import binomtest

from polaridad.report.shares import MOST_GROUPS, breakdown, share, trend

GOOD, BAD = "Excelente, me encanta", "Pésimo, horrible"


@pytest.mark.parametrize(("count", "total"), [(0, 1), (3, 10), (10, 10), (400, 10**6)])
def test_intervals_are_wilsons(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert share(count, total) == pytest.approx((count / total, *expected), abs=1e-4)


def test_small_groups_are_merged_and_no_row_is_lost(assessed):
    names = ["big"] * 5 + [None] * 2 + [f"g{n}" for n in range(100)]
    groups = breakdown(assessed({"texto": [GOOD] * 4 + [BAD] * 103, "g": names}, by="g"))
    assert [(g.name, g.total) for g in groups[:2]] == [("big", 5), ("", 2)]
    assert [side.value for side in groups[0].sides] == [0.8, 0.2]
    assert groups[-1].merged == 102 - MOST_GROUPS
    assert sum(group.counts.sum() for group in groups) == 107


@pytest.mark.parametrize(
    ("minutes", "unit"), [(1, "hour"), (60, "day"), (400, "week"), (3000, "month"), (2e4, "year")]
)
def test_periods_suit_the_span(assessed, minutes, unit):
    dates = [datetime(2001, 1, 3) + timedelta(minutes=minutes * n) for n in range(1000)]
    found = trend(assessed({"texto": [GOOD] * 1000, "fecha": dates}))
    assert (found.unit, found.totals.sum()) == (unit, 1000)
    assert found.starts[0] <= dates[0] < found.starts[1]
    assert unit != "week" or found.starts[0].weekday() == 0


def test_gaps_show_and_stray_dates_are_counted_apart(assessed):
    dates = ["2025-01-02"] * 40 + ["2025-01-04"] * 40 + ["1970-01-01", "pronto"]
    found = trend(assessed({"texto": [GOOD] * 40 + [BAD] * 42, "fecha": dates}))
    assert (found.totals.tolist(), found.stray, found.undated) == ([40, 0, 40], 1, 1)
    np.testing.assert_equal(found.sides[0].value, [1, np.nan, 0])
