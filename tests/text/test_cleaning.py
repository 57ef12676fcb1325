from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polaridad
from polaridad.runtime.texts import RawTexts
from polaridad.text.cleaning import get_cleaner

CASES = [
    line.replace("⏎", "\n").split("\t")
    for line in Path(__file__).with_name("read_alike.tsv").read_text("utf-8").split("\n")[1:-1]
]
RELEASED = sorted(Path(__file__).parents[1].glob("models/released/v1_*.model"))
PIECES = [
    *"a no b' ' \" * _ ~ < > <b> </p> [i] & amp;".split(),
    *"&#233; \\x c3 \\n Ã © ð <U+00E9> F A . 4 $ @u".split(),
    *"    \n\r\0\ud800😡",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join)


def cleaned(*texts):
    return get_cleaner()(RawTexts.of(texts)).strings()


@pytest.mark.parametrize("name", ["fast", "accurate"])
@pytest.mark.parametrize(("kind", "text", "same"), CASES)
def test_the_bundled_models_read_alike(name, kind, text, same):
    np.testing.assert_array_equal(*polaridad.load(name).predict_proba([text, same]))


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_saved_models_are_spared_the_faults_too(path):
    faults = [case[1:] for case in CASES if case[0] in ("entity", "garbled", "markup", "line")]
    np.testing.assert_array_equal(
        *map(polaridad.load(path).predict_proba, zip(*faults, strict=True))
    )


@pytest.mark.parametrize(
    "text",
    [
        "AT&T, 3 < 4 y 5 > 2 <3",
        "es <malo> [sic]",
        "*-* @a_b_ #x_y_ 5* d'Artagnan",
        "SÃO PAULO, ¿él?… ÁÑ",
        "la ps4, A y B, y a él",
        "http://t.co/a1b4c",
    ],
)
def test_what_only_looks_faulty_stays(text):
    assert cleaned(text) == [text]


def test_lines_of_mentions_stay_blank(fast):
    assert fast.predict_proba("@ana\n@luis\n")["NONE"] == 1


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(texts, max_size=4))
def test_tracing_agrees_with_a_batch_and_leads_back_in_order(batch):
    for text, expected in zip(batch, cleaned(*batch), strict=True):
        traced = get_cleaner().trace(text)
        assert traced.text == expected
        assert len(traced.starts) == len(expected)
        assert (np.diff(traced.starts) >= 0).all()
        assert (
            (traced.starts >= 0) & (traced.starts < traced.ends) & (traced.ends <= len(text))
        ).all()


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_non_answers_are_none_and_told_apart(name):
    silent = [
        "ninguno",
        "NO",
        "Sin comentarios.",
        "nada que anadir",
        " Sin contenido\n",
        "N/A",
        "-",
    ]
    others = ["no 😡", "ninguno funciona", "El tren sale a las ocho", "-_-", "", None]
    results = polaridad.load(name).assess(silent + others)
    assert results.names()[:7] == ["NONE"] * 7
    assert results.at(3).names()[7:9] == ["N", "N"]
    assert results.non_answers.tolist() == [True] * len(silent) + [False] * len(others)


def test_a_users_labels_overrule_a_non_answer():
    rows = {"Nada": "P", "todo bien": "P", "fatal": "N", "es martes": "NEU"}
    model = polaridad.train(list(rows) * 9, list(rows.values()) * 9, "fast")
    assert model.predict(["nada.", "sin comentarios"]) == ["P", "NEU"]
