import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polaridad
from polaridad.errors import MissingHead, UnknownAddition
from polaridad.labels import ASPECTS, EMOTIONS
from polaridad.models.targets import as_targets

MEAL = "La paella riquísima, pero tardaron una hora"
RIVALS = "Movistar funciona de maravilla, pero Vodafone es un desastre"
WORDS = [
    *'la paella PÉSIMA camarero amable , . pero y <b> </b> * " caf&eacute; baÃ±o sucio'.split(),
    *["@ana", "#Asco", "😡", "\n", "Estados Unidos", "cafe\u0301", "\ud800", "http://a.es"],
]


@pytest.fixture(scope="module")
def model():
    return polaridad.load()


def test_opinions_name_or_hint_at_their_thing(model):
    found = [(o.text, o.aspect, o.polarity, o.clause, o.implied) for o in model.opinions(MEAL)]
    assert found == [
        ("paella", "food", "P", "La paella riquísima", False),
        ("tardaron", "time", "N", "tardaron una hora", True),
    ]
    assert model.opinions([MEAL, "", None, "ninguno"]) == [model.opinions(MEAL), [], [], []]


def test_the_items_of_a_list_share_their_clause(model):
    text = "La comida y el vino estaban excelentes, el camarero fue un grosero."
    assert [opinion.clause for opinion in model.opinions(text)] == [
        *["La comida y el vino estaban excelentes"] * 2,
        "el camarero fue un grosero.",
    ]


def test_offsets_are_into_the_original(model):
    (opinion,) = model.opinions("<p>😡 El <b>baÃ±o</b> estaba sucio</p>")
    assert (opinion.text, opinion.start, opinion.aspect) == ("baÃ±o", 11, "cleanliness")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=25).map(" ".join))
def test_opinions_are_whole_words_in_order_within_their_clauses(model, text):
    end = 0
    for opinion in model.opinions(text):
        assert end <= opinion.start < opinion.end
        end = opinion.end
        assert opinion.text == text[opinion.start : end]
        assert opinion.text in opinion.clause in text
        assert not text[end : end + 1].isalpha()
        assert opinion.aspect in ASPECTS
        assert 0 < opinion.confidence <= 1


@pytest.mark.parametrize("filler", ["Llegamos el martes por la tarde. ", MEAL + ". "])
def test_a_long_text_is_read_whole(model, filler):
    text = f"{MEAL}. {filler * 150}{MEAL}. "
    starts = [opinion.start for opinion in model.opinions(text) if opinion.text == "paella"]
    assert (starts[0], starts[-1]) == (3, text.rindex("paella"))


def test_each_target_gets_its_own_polarity(model):
    texts = [RIVALS, "Hoy llueve", None]
    assert model.predict(texts, levels=3, target="movistar") == ["P", None, None]
    assert model.predict(RIVALS, target=["Orange", "Vodafone"]) == "N"


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("@ana eres lo mejor @luis eres lo peor", "ana", "luis"),
        ("@movistar @vodafone Vodafone es un asco y Movistar genial", "Movistar", "Vodafone"),
        ("@movistar @vodafone Movistar genial y Vodafone un asco", "Movistar", "Vodafone"),
        ("Pedro fue muy amable, pero Juan fue un grosero", "Pedro", "Juan"),
        ("Chile jugó genial y Perú jugó fatal", "Chile", "Peru"),
    ],
)
def test_names_that_are_read_alike_keep_their_own_answers(model, text, good, bad):
    assert model.assess(text, targets=[good, bad]).targets == {good: ["P"], bad: ["N"]}


@pytest.mark.parametrize(
    ("name", "found", "not_found"),
    [
        (
            "Sánchez",
            "SANCHEZ|#sánchez|@Sanchez,|sa\u0301nchez",
            "Sanchezismo|@sanchez_x|a@sanchez.es",
        ),
        ("Real Madrid", "real  madrid|#RealMadrid|@real_madrid", "real|surreal madrid"),
        ("Peña", "PEÑA|pen\u0303a", "pena"),
        ("@once", "@ONCE|#once", "once"),
        ("C++ (beta)", "c++ (beta)", "c (beta)"),
    ],
)
def test_how_a_target_is_found(name, found, not_found):
    (target,) = as_targets(name)
    assert all(target.mention.search(f"y {text} y") for text in found.split("|"))
    assert not any(target.mention.search(f"y {text} y") for text in not_found.split("|"))


def test_a_name_inside_a_link_does_not_hide_its_handle(model):
    assert model.predict("@booking sois un desastre http://a.es/booking", target="booking") == "N"


def test_names_that_the_cleaner_or_the_tokenizer_changes_are_found(model):
    texts = ["Booking.com es una estafa", 'El menú "Luna" es horrible', "Mal http://a.es/booking"]
    found = model.assess(texts, targets=["Booking", 'menú "Luna"']).targets
    assert list(found.values()) == [["N", None, None], [None, "N", None]]


@pytest.mark.parametrize("target", ["", [], "@", [3], "a" * 300])
def test_a_bad_target_is_refused(model, target):
    with pytest.raises(polaridad.PolaridadError, match="a target's name"):
        model.predict("hola", target=target)


def test_emotions(model):
    found = model.emotions(["Qué rabia, estoy furioso", "Tengo mucho miedo", "Es martes", None])
    assert found.labels == EMOTIONS
    assert (found["anger"][:3] > 0.5).tolist() == [True, False, False]
    assert (found["fear"][:3] > 0.5).tolist() == [False, True, False]
    assert np.isnan(found[3]).all()
    assert model.emotions("Tengo mucho miedo")["fear"] == found["fear"][1]


def test_asking_for_more_changes_no_answer_and_takes_one_pass(model, monkeypatch):
    encoder, read = model.pipeline.encoder.encoder, []
    texts, run = [MEAL, RIVALS], encoder._run
    alone = model.predict_proba(texts)
    monkeypatch.setattr(encoder, "_run", lambda window: read.append(window) or run(window))
    results = model.assess(texts, add="opinions,emotions,language", targets=["paella", "Movistar"])
    assert len(read) == len(texts)
    np.testing.assert_array_equal(results.probabilities, alone)


def test_a_repeated_text_is_read_once_and_threads_change_no_long_one(model, monkeypatch):
    long = " ".join(f"{MEAL} el día {day}." for day in range(40))
    one, three = (model.assess(long, threads=count, add="opinions") for count in (1, 3))
    assert (one.score, one.opinions) == (three.score, three.opinions)
    encoder, read = model.pipeline.encoder.encoder, []
    run = encoder._run
    monkeypatch.setattr(encoder, "_run", lambda window: read.append(window) or run(window))
    assert model.opinions([MEAL, RIVALS] * 200, threads=1)[-2:] == model.opinions([MEAL, RIVALS])
    assert len(read) == 4


def test_annotate_adds_what_is_asked_for(model):
    frame = pd.DataFrame({"t": [MEAL, None, "This is the worst thing that I ever bought"]})
    add = ["aspects", "emotions", "probabilities", "language"]
    rows = model.annotate(frame, "t", levels=3, add=add, targets={"arroz": "paella"})
    assert rows.loc[0, ["target_arroz", "aspect_food", "aspect_time"]].tolist() == ["P", "P", "N"]
    assert rows["language"].fillna("-").tolist() == ["es", "-", "en"]
    assert rows.filter(like="probability_").loc[0].sum() == pytest.approx(1)
    assert rows.loc[1].isna().all()
    assert len(rows.columns) == 1 + 3 + 1 + len(ASPECTS) + 1 + len(EMOTIONS) + 3 + 1


def test_a_model_without_a_head_says_which_has_it(fast):
    for ask in fast.opinions, fast.emotions, lambda text: fast.predict(text, target="paella"):
        with pytest.raises(MissingHead, match="accurate") as raised:
            ask(MEAL)
        assert pickle.loads(pickle.dumps(raised.value)).choices == ["accurate"]
    with pytest.raises(UnknownAddition, match="emotions"):
        fast.assess(MEAL, add="colours")
    assert fast.assess(MEAL, add="language").languages == ["es"]


def test_a_users_model_keeps_its_bases_other_heads(model, tmp_path):
    texts = ["el paquete llegó tarde", "me cobraron dos veces"] * 5
    polaridad.train(texts, ["envío", "cobro"] * 5).save(tmp_path / "m")
    own = polaridad.load(tmp_path / "m")
    assert own.opinions(MEAL) == model.opinions(MEAL)
    np.testing.assert_array_equal(own.emotions(MEAL), model.emotions(MEAL))
