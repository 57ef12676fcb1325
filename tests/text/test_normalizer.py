import dataclasses
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polaridad
from polaridad.recipes import FAST, PAPER, Steps
from polaridad.runtime.texts import RawTexts
from polaridad.text.cleaning import cleaner_for
from polaridad.text.display import normalize_by_steps
from polaridad.text.language import spanish
from polaridad.text.normalizer import get_normalizer

NOTHING = PAPER.replace(**dict.fromkeys(Steps.__annotations__, False))
NEEDS = {
    "merge_genders": ["lemmas"],
    "lemmas": ["tagging", "spelling"],
    "content_filter": ["tagging"],
    "negation": ["tagging"],
}
CASES = [
    (path.stem, *line.split("\t"))
    for path in sorted(Path(__file__).with_name("cases").glob("*.tsv"))
    for line in path.read_text("utf-8").split("\n")[1:-1]
]
PIECES = [
    *"no ni pero aunque muy sí bueno PÉSIMO está jajaja holaaa decírselo tqm sin embargo".split(),
    *"#MeGusta #nomegusta @ana RT http://a.es :) :( xD &amp; &#233; 10:30 ¿ ? , . 😍 👍🏽".split(),
    *" \n\0\u200d\u0301\ud800",
]
tweets = st.lists(st.sampled_from(PIECES) | st.text(max_size=3) | st.just(" ")).map("".join)


@pytest.mark.parametrize(("step", "text", "expected"), CASES)
def test_each_step_alone(step, text, expected):
    wanted = [] if step == "clean_up" else [step, *NEEDS.get(step, [])]
    assert polaridad.normalize(text, NOTHING.replace(**dict.fromkeys(wanted, True))) == expected


def test_the_papers_steps_together():
    text = "RT @ana: No me gustaaa el QUESO de esa tienda :( http://t.co/x #asco"
    assert polaridad.normalize(text, "paper") == "no_gustar keso tienda _negativo asko"


def test_the_paper_neither_splits_hashtags_nor_spells_out_abbreviations():
    assert polaridad.normalize("#MuyBueno tqm", "paper") == "muybueno tqm"
    assert polaridad.normalize("#MuyBueno tqm", "fast") == "muy bueno te querer mucho"


def test_the_emoticon_table_has_512_text_emoticons_in_four_classes():
    faces = {face.lower(): kind for face, kind in spanish().rows("emoticons") if face.isascii()}
    assert len(faces) >= 512
    assert set(faces.values()) == {"P", "N", "NEU", "NONE"}


def test_every_listed_emoticon_is_found():
    faces = [face for face, _ in spanish().rows("emoticons")]
    found = get_normalizer(spanish(), PAPER.steps)(RawTexts.of(faces)).strings()
    tags = {"_positivo", "_negativo", "_neutro", "_ninguno"}
    assert [face for face, tag in zip(faces, found, strict=True) if tag not in tags] == []


@pytest.mark.parametrize("step", Steps.__annotations__)
def test_every_step_can_be_switched_by_itself(step):
    for recipe in (PAPER, FAST):
        steps = dataclasses.replace(recipe.steps, **{step: not getattr(recipe.steps, step)})
        assert "mundo" in polaridad.normalize(
            "@a no, #HolaMundo mundo :)", recipe.replace(steps=steps)
        )


def test_the_last_step_shown_is_the_result():
    text = "@ana No me gustaaa el queso :("
    shown = dict(normalize_by_steps(text, "paper"))
    assert shown["spelling"] == "no me gusta el queso _negativo"
    assert "queso/NOUN" in shown["tagging"]
    assert shown["phonetics"] == polaridad.normalize(text, "paper")


@pytest.mark.parametrize("recipe", [PAPER, FAST], ids=["paper", "fast"])
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(tweets, max_size=5))
def test_a_text_is_normalised_alike_in_any_company(recipe, texts):
    cleaned = cleaner_for(recipe.steps)(RawTexts.of(texts))
    together = get_normalizer(spanish(), recipe.steps)(cleaned).strings()
    assert together == [polaridad.normalize(text, recipe) for text in texts]
    assert all(text == " ".join(filter(None, text.split(" "))) for text in together)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("No está NADA mal pésimo año ¿Qué? pingüino :) café".split())))
def test_fast_ignores_case_accents_and_their_encoding(words):
    text = " ".join(words)
    bare = text.lower().translate(str.maketrans("áéíóúü", "aeiouu"))
    variants = [text.upper(), bare, unicodedata.normalize("NFD", text), f" {text}\r\n"]
    assert {polaridad.normalize(variant) for variant in variants} == {polaridad.normalize(text)}
