import io

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier
from sklearn.svm import LinearSVC

import polaridad
from polaridad import PolaridadError
from polaridad.labels import coarsen
from polaridad.learning.logistic import fit_logistic
from polaridad.learning.matrix import FeatureMatrix
from polaridad.models.heads import ChoiceHead
from polaridad.models.scorers import Job, Outputs
from polaridad.models.storage import write_model
from polaridad.recipes import FAST, PAPER, Block
from polaridad.runtime.texts import RawTexts
from polaridad.text.language import spanish
from polaridad.text.normalizer import get_normalizer

SMALL_LSI = Block("lsi", qgrams=4, topics=30)
RECIPES = {
    "paper": PAPER,
    "fast": FAST,
    "accurate": FAST.replace(start_from="accurate"),
    "from scratch": FAST.replace(start_from=""),
    "other steps": FAST.replace(phonetics=True),
    "one against one": PAPER.replace(strategy="ovo"),
    "lda": PAPER.replace(blocks=(Block("lda", topics=40), Block())),
}
FEW = ["me encanta", "genial, gracias", "qué horror", "muy malo", "el paquete va mañana"]


def test_scores_are_those_of_a_plain_scikit_learn_pipeline(written):
    texts, labels = written
    recipe = PAPER.replace(blocks=(Block(qgrams=5),))
    model = polaridad.train(texts[:300], labels[:300], recipe)
    strings = [polaridad.normalize(text, recipe) for text in texts]
    terms = TfidfVectorizer(
        analyzer=lambda s: s.split() + [f"<{s[at : at + 5]}>" for at in range(len(s) - 4)]
    )
    codes = [model.labels.index(label) for label in labels[:300]]
    svm = LinearSVC(class_weight="balanced").fit(terms.fit_transform(strings[:300]), codes)
    expected = svm.decision_function(terms.transform(strings[300:]))
    np.testing.assert_allclose(model.pipeline.outputs(texts[300:]), expected, atol=0.01)


@pytest.mark.parametrize(
    "blocks", [(SMALL_LSI, Block(qgrams=5)), FAST.blocks, (Block("lda", topics=5),)]
)
@pytest.mark.parametrize("width", [2, 15])
def test_folded_weights_give_the_training_matrix_times_the_coefficients(blocks, width, written):
    normalizer = get_normalizer(spanish(), FAST.steps)
    design = FeatureMatrix(written[0], FAST.replace(blocks=blocks), normalizer, width)
    coefficients = np.random.default_rng(0).normal(size=(design.matrix.shape[1], width))
    outputs = np.zeros((len(written[0]), width), np.float32)
    design.scorer(coefficients).add_outputs(
        design.cleaner(RawTexts.of(written[0])), Outputs({"polarity": outputs}, {}), Job(1, {})
    )
    np.testing.assert_allclose(outputs, design.matrix @ coefficients, atol=1e-3)


def test_one_against_one_votes_as_scikit_learn_does():
    random = np.random.default_rng(0)
    rows, codes = random.normal(size=(200, 5)), random.integers(0, 4, 200)
    reference = OneVsOneClassifier(LinearSVC()).fit(rows, codes)
    outputs = np.column_stack([svm.decision_function(rows) for svm in reference.estimators_])
    head = ChoiceHead(tuple("abcd"), ((0,), (1,), (2,), (3,)), "pairwise")
    np.testing.assert_allclose(head.group_logits(outputs), reference.decision_function(rows))


def test_logistic_regression_is_scikit_learns():
    random = np.random.default_rng(0)
    rows = random.normal(size=(300, 4)).astype(np.float32)
    codes = (rows[:, :3] + random.normal(size=(300, 3)) + [1, 0, 0]).argmax(axis=1)
    weights, _ = fit_logistic(
        sparse.csr_matrix(rows), np.eye(3)[codes], ChoiceHead.flat("abc"), 2.0
    )
    reference = LogisticRegression(C=2.0, class_weight="balanced").fit(rows, codes)
    np.testing.assert_allclose(weights, reference.coef_.T, atol=0.03)


@pytest.mark.parametrize("name", RECIPES)
def test_five_rows_with_a_class_of_one_are_enough(name, tmp_path):
    labels = ["elogio", "elogio", "queja", "queja", "aviso"]
    model = polaridad.train(FEW, labels, RECIPES[name])
    assert model.predict(FEW) == labels
    assert model.levels is None
    assert model.assess(FEW).score is None
    model.save(tmp_path / "m.model")
    loaded = polaridad.load(tmp_path / "m.model")
    assert loaded.recipe == RECIPES[name]
    np.testing.assert_array_equal(loaded.predict_proba(FEW), model.predict_proba(FEW))


@pytest.mark.parametrize("recipe", ["fast", "paper"])
def test_the_same_data_give_the_same_file(recipe, written):
    files = [io.BytesIO(), io.BytesIO()]
    for threads, file in enumerate(files, 1):
        write_model(polaridad.train(*written, recipe, threads).pipeline, file)
    assert files[0].getvalue() == files[1].getvalue()


def test_spellings_of_polarities_are_merged():
    model = polaridad.train(FEW, ["Positivo", "POS", "neg", "negativo ", "Neutro"])
    assert (model.labels, model.levels) == (("P", "NEU", "N"), 3)


@pytest.mark.parametrize("names", [("P", "NEU", "N"), ("zeta", "alfa", "beta"), (5, 3, 1)])
@pytest.mark.parametrize("base", ["fast", "accurate"])
def test_a_few_rows_keep_what_the_bundled_model_knows(names, base, written):
    rename = dict(zip(("P", "NEU", "N"), map(str, names), strict=True))
    model = polaridad.train(FEW, [names[at] for at in (0, 0, 2, 2, 1)], base)
    theirs = [rename[label] for label in polaridad.load(base).predict(written[0], levels=3)]
    assert np.mean(np.array(model.predict(written[0])) == theirs) > 0.9


def test_many_rows_overrule_the_bundled_model(written):
    flipped = [{"P": "N", "N": "P"}.get(coarsen(label, 3), "NEU") for label in written[1]]
    assert polaridad.train(written[0], flipped).predict(["me encanta", "es horrible"]) == ["N", "P"]


def test_labels_that_are_topics_are_learnt():
    texts = [
        f"{mood} {thing}"
        for mood in ("me encanta", "odio", "ayer vi")
        for thing in ("la factura", "el envío")
    ]
    model = polaridad.train(texts, ["cobro", "reparto"] * 3)
    assert model.predict(["una factura horrible", "una factura genial", "envío horrible"]) == [
        "cobro",
        "cobro",
        "reparto",
    ]


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (FEW, ["P"] * 5, "two different labels"),
        ([], [], "two different labels"),
        (FEW, ["P", "N"], "5 texts but 2 labels"),
        (FEW, ["P", "N", None, "P", "N"], "text 3 has no label"),
        (["", "@ana"], ["P", "N"], "no words"),
    ],
)
def test_bad_training_data_is_refused(texts, labels, cause):
    with pytest.raises(PolaridadError, match=cause):
        polaridad.train(texts, labels, "paper")


def test_the_encoders_view_teaches_topics_that_share_no_word():
    sport = ["El delantero marcó dos goles", "Ganamos la liga de baloncesto", "Mañana juega Nadal"]
    food = ["Preparé lentejas con chorizo", "Me apetece una sopa", "La tarta lleva chocolate"]
    model = polaridad.train(sport + food, ["deporte"] * 3 + ["cocina"] * 3)
    unseen = [
        "árbitro, portero, estadio",
        "campeonato mundial",
        "arroz, cebolla, ajo",
        "pollo asado",
    ]
    assert model.predict(unseen) == ["deporte", "deporte", "cocina", "cocina"]


def test_many_labels_give_a_small_model_that_still_explains_itself(written, tmp_path):
    texts = written[0][:300]
    model = polaridad.train(texts, [f"tema {row // 2}" for row in range(300)], "fast")
    model.save(tmp_path / "m")
    assert (tmp_path / "m").stat().st_size < 15_000_000
    model = polaridad.load(tmp_path / "m")
    assert model.predict(texts[10]) == "tema 5"
    explanation = model.explain(texts[10])
    assert explanation.total == pytest.approx(model.assess(texts[10]).confidence[0], abs=1e-4)
