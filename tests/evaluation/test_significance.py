import numpy as np
import pytest
from scipy import stats

from polaridad import PolaridadError
from polaridad.evaluation.metrics import confusion_matrix, overall
from polaridad.evaluation.outcomes import Outcomes
from polaridad.evaluation.significance import holm, intervals, paired_test

GOLD = np.random.default_rng(0).choice(3, 300, p=[0.6, 0.3, 0.1])


def system(noise, seed):
    random = np.random.default_rng(seed)
    guesses = random.integers(3, size=GOLD.size)
    predicted = np.where(random.random(GOLD.size) < noise, guesses, GOLD)
    return Outcomes(("a", "b", "c"), None, GOLD, predicted)


def macro_f1(gold, predicted):
    return overall(confusion_matrix(gold, predicted, 3))["macro_f1"]


def test_the_interval_is_that_of_drawing_rows():
    outcomes = system(0.5, 1)
    draws = np.random.default_rng(2).integers(GOLD.size, size=(3000, GOLD.size))
    scores = [macro_f1(GOLD[rows], outcomes.predicted[rows]) for rows in draws]
    expected = np.quantile(scores, [0.025, 0.975])
    assert intervals(outcomes)["macro_f1"] == pytest.approx(expected, abs=0.006)


def test_the_paired_test_is_that_of_drawing_and_swapping_rows():
    first, second = system(0.4, 1), system(0.55, 2)
    one, two, random = first.predicted, second.predicted, np.random.default_rng(3)
    gaps = [
        macro_f1(GOLD[rows], one[rows]) - macro_f1(GOLD[rows], two[rows])
        for rows in random.integers(GOLD.size, size=(3000, GOLD.size))
    ]
    swapped = [
        macro_f1(GOLD, np.where(swap, two, one)) - macro_f1(GOLD, np.where(swap, one, two))
        for swap in random.random((3000, GOLD.size)) < 0.5
    ]

    found = paired_test(first, second)["macro_f1"]

    assert found.difference == pytest.approx(macro_f1(GOLD, one) - macro_f1(GOLD, two))
    assert found.interval == pytest.approx(np.quantile(gaps, [0.025, 0.975]), abs=0.01)
    assert found.p_value == pytest.approx(
        np.mean(np.abs(swapped) >= abs(found.difference)), abs=0.03
    )


def test_for_accuracy_it_is_mcnemars_exact_test():
    first, second = system(0.4, 1), system(0.5, 2)
    wins, losses = (first.right & ~second.right).sum(), (second.right & ~first.right).sum()
    exact = stats.binomtest(wins, wins + losses).pvalue
    assert paired_test(first, second)["accuracy"].p_value == pytest.approx(exact, abs=0.02)


def test_a_system_does_not_differ_from_itself():
    found = paired_test(system(0.5, 1), system(0.5, 1))["macro_f1"]
    assert (found.difference, found.interval, found.p_value) == (0, (0, 0), 1)


def test_systems_may_give_different_labels():
    first, second = (Outcomes.of(["P", "N"], given, 3) for given in (["P", "N"], ["NEU", "N"]))
    assert paired_test(first, second)["accuracy"].difference == 0.5


def test_different_rows_are_refused():
    with pytest.raises(PolaridadError, match="same rows"):
        paired_test(*(Outcomes.of(gold, ["P", "N"], 3) for gold in (["P", "N"], ["N", "P"])))


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
