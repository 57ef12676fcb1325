"""Model-written cases of what users try first. `held_out.tsv` is for the model cards only."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import polaridad


def right_by_kind(name, file):
    with Path(__file__).with_name(file).open(encoding="utf-8", newline="") as lines:
        cases = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = [case["text"].replace("\\n", "\n") for case in cases]
    right = defaultdict(list)
    for case, label in zip(cases, polaridad.load(name).predict(texts, levels=3), strict=True):
        right[case["kind"]].append(label == case["label"])
    return right


# The model card lists these weaknesses. In `fast`, weighting endings harms real reviews.
@pytest.mark.parametrize(
    ("name", "least", "weak"),
    [("fast", 0.90, ["irony", "final_verdict"]), ("accurate", 0.93, ["irony"])],
)
def test_every_kind_is_mostly_right(name, least, weak):
    right = {k: v for k, v in right_by_kind(name, "development.tsv").items() if k not in weak}
    assert [kind for kind in right if np.mean(right[kind]) < 0.7] == []
    assert np.mean(np.concatenate(list(right.values()))) >= least


@pytest.mark.parametrize(("name", "least"), [("fast", 0.7), ("accurate", 0.9)])
def test_reported_cases(name, least):
    assert np.mean(np.concatenate(list(right_by_kind(name, "reported.tsv").values()))) >= least


@pytest.mark.parametrize("name", ["fast", "accurate"])
@pytest.mark.parametrize("times", [2, 10, 200])
def test_a_complaint_repeated_is_no_milder(name, times):
    complaints = ["El servicio es pésimo. ", "No me gustó nada. ", "Sigo esperando mi pedido. "]
    model = polaridad.load(name)
    repeated = model.assess([text * times for text in complaints], levels=3)
    assert repeated.names() == ["N"] * 3
    assert (repeated.score < model.assess(complaints).score + 0.05).all()


@pytest.mark.parametrize(
    ("message", "label", "names"),
    [
        ("me cobraron dos veces.", "N", ["fast", "accurate"]),
        ("la web no funciona.", "N", ["fast", "accurate"]),
        ("todo perfecto.", "P", ["fast", "accurate"]),
        ("¿abren el lunes?", "NEU", ["fast", "accurate"]),
    ],
)
def test_manners_do_not_hide_the_message(message, label, names):
    polite = f"Hola, buenos días, {message} Muchas gracias, un saludo"
    assert {polaridad.load(name).predict(polite, levels=3) for name in names} == {label}
