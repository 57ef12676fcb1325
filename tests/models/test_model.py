import dataclasses
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import polaridad
from polaridad.labels import LEVELS, coarsen


def test_a_bare_string_gives_one_label(fast):
    assert fast.predict("Pésimo servicio", levels=3) == "N"
    assert fast.predict(["No está nada mal", "El tren sale a las ocho"], levels=3) == ["P", "NEU"]
    assert fast.predict([]) == []


@pytest.mark.parametrize("name", ["fast", "paper"])
def test_empty_and_missing_texts(name, request):
    model = request.getfixturevalue(name)
    assert model.predict(["", " \n", None, float("nan")]) == ["NONE", "NONE", None, None]
    results = model.assess(["", None], levels=3)
    assert results.names() == ["NEU", None]
    np.testing.assert_array_equal(results.score, [0, np.nan])
    np.testing.assert_array_equal(results.confidence, [1, np.nan])


@pytest.mark.parametrize("name", ["fast", "paper"])
@pytest.mark.parametrize("levels", [6, 4, 3])
def test_levels_agree(name, levels, written, request):
    model, texts = request.getfixturevalue(name), written[0]
    results = model.assess(texts, levels)
    assert results.names() == [coarsen(label, levels) for label in model.predict(texts)]
    probabilities = model.predict_proba(texts, levels)
    assert probabilities.labels == LEVELS[levels]
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    chosen = [probabilities[label][row] for row, label in enumerate(results.names())]
    np.testing.assert_allclose(results.confidence, chosen)
    assert np.abs(results.score).max() <= 1


def test_the_score_follows_the_strength_of_a_text(fast):
    texts = [
        "Es horrible, lo odio, un asco",
        "No me gustó mucho",
        "Es martes",
        "Está bien",
        "¡Maravilloso, me encanta!",
    ]
    assert (np.diff(fast.assess(texts).score) > 0).all()
    assert fast.predict([texts[0], texts[-1]]) == ["N+", "P+"]


def test_one_missing_cell_gives_none(fast):
    assert [fast.predict(cell) for cell in (None, float("nan"))] == [None, None]


def test_probabilities_keep_their_labels(fast):
    probabilities = fast.predict_proba(["genial", "fatal"])
    for same in (probabilities.copy(), pickle.loads(pickle.dumps(probabilities))):
        np.testing.assert_array_equal(same["N"], probabilities[:, 3])


def test_wrong_levels_are_refused(fast):
    with pytest.raises(polaridad.PolaridadError, match="6 or 4 or 3"):
        fast.predict("hola", levels=5)


@pytest.mark.parametrize("name", ["fast", "paper"])
def test_results_do_not_depend_on_batch_or_threads(name, written, request):
    model, texts = request.getfixturevalue(name), written[0]
    alone = np.array([model.predict_proba(text) for text in texts])
    for threads in (1, 3):
        together = model.predict_proba(texts * 12, threads=threads)
        np.testing.assert_array_equal(together, np.tile(alone, (12, 1)))


def test_one_model_serves_many_threads(fast, written):
    texts = written[0] * 6
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fast.predict, [texts] * 16)) == [fast.predict(texts)] * 16


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_a_model_survives_a_new_process(method, fast, written):
    texts = written[0] * 6
    expected = fast.predict(texts)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(fast.predict, [texts]).get(60) == expected


def test_a_model_can_be_pickled(paper, written):
    assert pickle.loads(pickle.dumps(paper)).predict(written[0]) == paper.predict(written[0])


def test_a_model_may_have_only_an_encoder(tmp_path):
    whole = polaridad.load("accurate").pipeline
    polaridad.Model(dataclasses.replace(whole, scorers=(whole.encoder,))).save(tmp_path / "m")
    model = polaridad.load(tmp_path / "m")
    assert model.pipeline.language is None
    assert model.predict(["Pésimo", "Genial", "@ana http://a.es"], 4) == ["N", "P", "NONE"]
    assert [part.text for part in model.explain("muy mal").parts] == ["muy", "mal"]
