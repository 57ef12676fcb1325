import pytest

import polaridad
from polaridad import PolaridadError
from polaridad.evaluation.outcomes import Outcomes, judge, shared_levels
from polaridad.labels import LEVELS


@pytest.mark.parametrize(
    ("gold", "offered", "wanted", "levels"),
    [
        (LEVELS[6], LEVELS[6], None, 6),
        (LEVELS[4], LEVELS[6], None, 4),
        (LEVELS[6], LEVELS[3], None, 3),
        (["Positivo", "negativo"], LEVELS[6], None, 3),
        (LEVELS[6], LEVELS[6], 4, 4),
        (["queja", "duda"], ["Queja", "elogio"], None, None),
        (LEVELS[6], ["positivo", "negativo", "spam"], None, 3),
        (["positivo", "spam"], ["positivo", "negativo", "spam"], None, None),
    ],
)
def test_shared_levels(gold, offered, wanted, levels):
    assert shared_levels(gold, offered, wanted=wanted) == levels


@pytest.mark.parametrize(
    ("gold", "offered", "wanted", "message"),
    [
        (["positivo", "negatibo"], LEVELS[6], None, "labels 'negatibo' are not polarities"),
        (LEVELS[3], ["1", "2"], None, "predictions are '1', '2' but"),
        (LEVELS[3], LEVELS[6], 6, "true labels have 3 levels"),
        (LEVELS[6], LEVELS[4], 6, "predictions have 4 levels"),
        (LEVELS[6], LEVELS[6], 5, "must be 6, 4 or 3"),
        (["a"], ["a", "b"], 3, "not polarities"),
        (list(map(str, range(1001))), ["1"], None, "1,001 different labels"),
    ],
)
def test_labels_that_cannot_be_compared(gold, offered, wanted, message):
    with pytest.raises(PolaridadError, match=message):
        shared_levels(gold, offered, wanted=wanted)


def test_both_sides_are_merged():
    outcomes = Outcomes.of(["P+", "NONE", "negativo"], ["P", "NEU", "P+"], 3)
    assert outcomes.labels == ("P", "NEU", "N")
    assert outcomes.right.tolist() == [True, True, False]


def test_other_labels_match_whatever_their_spelling():
    outcomes = Outcomes.of(["P", "queja", "queja"], ["positivo", "Queja", "spam"], None)
    assert outcomes.labels == ("P", "queja", "spam")
    assert outcomes.right.tolist() == [True, True, False]


def test_spellings_among_the_true_labels_are_one_label():
    outcomes = Outcomes.of(["a", "A", "a"], ["A", "a", "b"], None)
    assert (outcomes.labels, outcomes.right.tolist()) == (("a", "b"), [True, True, False])


def test_numbers_match_as_spreadsheets_write_them_and_are_in_order():
    assert Outcomes.of(["5.0", "1.5"], ["5", "1"], None).right.tolist() == [True, False]
    assert Outcomes.of(["10", "9"], ["2", "9"], None).labels == ("2", "9", "10")


def test_judging_in_steps_changes_nothing():
    model, heard = polaridad.load(), []
    texts = [f"{text} {n}" for n in range(600) for text in ("Me encanta", "Qué asco")]

    outcomes = judge(model, texts, ["N", "P"] * 600, advance=lambda *step: heard.append(step))

    results = model.assess(texts, 3)
    assert [outcomes.labels[code] for code in outcomes.predicted] == results.names()
    assert (outcomes.confidence == results.confidence).all()
    assert sum(rows for rows, _ in heard) == 1200 and heard[-1][1] == 1


def test_a_missing_text_is_refused():
    with pytest.raises(PolaridadError, match="text 2 is missing"):
        judge(polaridad.load(), ["bien", None], ["P", "N"])


def test_a_model_that_also_has_a_label_of_its_own():
    texts = ["Me encanta", "Qué asco", "Compra ya en mi tienda"]
    model = polaridad.train(texts * 5, ["positivo", "negativo", "spam"] * 5, "paper")
    outcomes = judge(model, texts, ["P+", "N+", "NONE"])
    assert outcomes.labels == ("P", "NEU", "N", "spam")
    assert outcomes.right.tolist() == [True, True, False]
