from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polaridad.report.periods import FEWEST_TEXTS, choose_unit, merged_periods
from polaridad.report.wording import Wording


def months(*sizes):
    return [f"2025-{month:02}-15" for month, size in enumerate(sizes, 1) for _ in range(size)]


@pytest.mark.parametrize(
    ("minutes", "unit"),
    [(1, "hour"), (40, "day"), (300, "week"), (1200, "month"), (4000, "quarter"), (2e4, "year")],
)
def test_periods_suit_the_span(minutes, unit):
    dates = [datetime(2001, 1, 3) + timedelta(minutes=minutes * n) for n in range(1000)]
    assert choose_unit(np.array(dates, "M8[h]")) == unit


@settings(derandomize=True)
@given(st.lists(st.integers(0, 45), min_size=1, max_size=12))
def test_no_period_is_thin_and_no_text_is_lost(sizes):
    numbers = np.repeat(np.arange(len(sizes)), sizes)
    held = [period.holds(numbers).sum() for period in merged_periods(numbers, "month")]
    assert all(count >= FEWEST_TEXTS for count in held)
    assert sum(held) == (numbers.size if numbers.size >= FEWEST_TEXTS else 0)


def test_thin_periods_are_merged_and_stray_dates_counted_apart(figures_of, texts):
    dates = [*months(1, 60, 60, 2), "1970-01-01", "pronto"]
    trend = figures_of({"texto": texts(61, 64), "fecha": dates}).trend
    assert [
        (Wording("en").period(p), t.total, t.balance.value) for p, t in trend.overall.points
    ] == [
        ("Jan – Feb 2025", 61, 100),
        ("Mar – Apr 2025", 62, -100),
    ]
    assert (trend.stray, trend.undated) == (1, 1)


def test_a_change_is_claimed_only_if_it_is_sure(figures_of, texts, said):
    dates = months(100, 100, 100)
    fell = figures_of({"texto": texts(70, 30) * 2 + texts(40, 60), "fecha": dates})
    assert said(fell)["trend"] == "The balance fell from +40 (Feb 2025) to −20 (Mar 2025)."
    level = figures_of({"texto": texts(70, 30) * 2 + texts(62, 38), "fecha": dates})
    assert said(level)["trend"] == (
        "The balance of +24 (Mar 2025) cannot be told apart from the earlier +40 (Feb 2025)."
    )


def test_a_newcomer_is_not_taken_for_an_improvement(figures_of, texts, said):
    columns = {
        "texto": texts(4, 96) * 2 + texts(7, 93) + texts(295, 5),
        "fecha": months(100, 100, 400),
        "firma": ["a", "b"] * 150 + ["nueva"] * 300,
    }
    assert said(figures_of(columns, by=["firma"]))["trend"] == (
        "The balance rose from −92 (Feb 2025) to +52 (Mar 2025), but beware, the mix by firma "
        "changed: “nueva” went from 0% to 75% of the texts, and within the same groups the balance "
        "goes from −92 to −86, which may be chance."
    )


def test_a_newcomer_does_not_hide_a_fall(figures_of, texts):
    columns = {
        "texto": texts(100, 100) * 2 + texts(40, 160) + texts(120),
        "fecha": months(200, 200, 320),
        "firma": ["vieja"] * 600 + ["nueva"] * 120,
    }
    (last,) = figures_of(columns, by=["firma"]).trend.comparisons
    assert last.overall.verdict == 0
    assert [(mix.group, mix.balances, mix.verdict) for mix in last.mixes] == [
        ("nueva", (0, -60), -1)
    ]


@pytest.mark.parametrize("groups", [["a", "b"] * 150, [f"autor {n}" for n in range(300)]])
def test_a_real_change_is_not_blamed_on_the_mix(figures_of, texts, groups):
    columns = {"texto": texts(20, 80) * 2 + texts(80, 20), "fecha": months(100, 100, 100)}
    (last,) = figures_of(columns | {"g": groups}, by=["g"]).trend.comparisons
    assert (last.overall.verdict, last.mixes) == (1, [])


def test_groups_and_aspects_are_compared_too(banks):
    last, halves = banks.trend.comparisons
    assert [mix.group for mix in last.mixes] == ["Prestaluna"]
    assert [change.name for change in halves.groups if change.verdict] == ["banco: Zenda"]
    app = next(change for change in halves.aspects if change.name == "app")
    assert app.after.shares[1].value > app.before.shares[1].value
