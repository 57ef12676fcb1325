import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polaridad
from polaridad.recipes import FAST, PAPER

WORDS = "no me gustó nada , pero ¿ ? 😊 👍🏽 #MuyBueno tqm &amp; @ana :( de lujo pésimo".split()


@pytest.mark.parametrize("name", ["fast", "paper"])
@settings(max_examples=60, derandomize=True, deadline=None)
@given(words=st.lists(st.sampled_from(WORDS) | st.text(max_size=4)))
def test_weights_and_bias_add_up_to_the_score(name, words, fast, paper):
    model, text = {"fast": fast, "paper": paper}[name], " ".join(words)
    explanation = model.explain(text)
    assert explanation.additive
    assert explanation.total == pytest.approx(model.assess(text).score[0], abs=1e-4)
    assert explanation.label == model.predict(text)
    assert all(part.text == text[part.start : part.end] for part in explanation.parts)
    assert "".join(piece for piece, _ in explanation.shaded()) == text


def test_parts_are_words_phrases_and_emoji_of_the_original(fast):
    text = "@ana NO es bonito &amp; es horribleee. El trato de lujo 👍🏽"
    weights = {part.text: part.weight for part in fast.explain(text).parts}
    assert (
        max(weights["NO es bonito"], weights["horribleee"])
        < 0
        < min(weights["de lujo"], weights["👍🏽"])
    )


def test_without_polarities_they_add_up_to_the_confidence():
    model = polaridad.train(
        ["la factura", "el envío"], ["cobro", "reparto"], FAST.replace(phonetics=True)
    )
    explanation = model.explain("otra factura")
    assert (explanation.label, explanation.score) == ("cobro", None)
    assert explanation.total == pytest.approx(explanation.confidence, abs=1e-5)


def test_other_models_leave_each_word_out(written):
    model = polaridad.train(*written, PAPER.replace(strategy="ovo"))
    explanation = model.explain("servicio excelente")
    whole, without = model.assess(["servicio excelente", "servicio"]).score
    assert not explanation.additive
    assert explanation.parts[1] == (9, 18, "excelente", pytest.approx(whole - without))


def test_a_long_text_costs_a_few_readings_of_it(monkeypatch):
    model, pieces = polaridad.load(), []
    encoder = model.pipeline.encoder.encoder
    run = encoder._run
    monkeypatch.setattr(encoder, "_run", lambda window: pieces.extend(window) or run(window))
    text = " ".join(f"Llegamos el día {n} por la tarde, y nos dieron la {n}." for n in range(40))
    text = text.replace("dieron la 17", "trataron fatal")
    parts = model.explain(text).parts
    assert min(parts, key=lambda part: part.weight).text == "fatal."
    assert len(pieces) < 10 * len(encoder._splitter(text))


def test_a_notebook_shows_markup_as_text(fast):
    page = fast.explain("<script>alert(1)</script> genial")._repr_html_()
    assert "<script" not in page
    assert "&lt;" in page
