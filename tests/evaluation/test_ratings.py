"""Ratings from 1 to 5, as true labels and as a model's labels."""

import json
import subprocess
import sys

import pytest

import polaridad
from polaridad.errors import PolaridadError
from polaridad.evaluation.outcomes import judge, shared_levels
from polaridad.labels import parse_rating, parse_ratings

STARS = {"N+": 1, "N": 2, "NEU": 3, "NONE": 3, "P": 4, "P+": 5}
TEXTS = ["Excelente, me encanta", "Pésimo, horrible", "Una maravilla"]


@pytest.fixture(scope="module")
def rated(written):
    texts, labels = written
    return polaridad.train(texts, [STARS[label] for label in labels], "fast")


@pytest.mark.parametrize(
    "spelling", [4, 4.0, "4,0", " 4/5", "4 Estrellas", "4 de 5", "★★★★☆", "⭐️" * 4]
)
def test_spellings(spelling):
    assert parse_rating(spelling) == 4


@pytest.mark.parametrize(
    "labels", [["1", "2", "3"], ["0", "5"], ["5", "10"], ["4.5", "5"], ["5", "P"]]
)
def test_other_scales_are_not_taken_for_stars(labels):
    assert parse_ratings(labels) is None


def test_stars_judge_a_polarity_model(fast):
    outcomes = judge(fast, TEXTS, [5, 1, 2], levels=3)
    assert (outcomes.labels, outcomes.confusion.tolist()) == (("P", "N"), [[1, 0], [1, 1]])
    assert judge(fast, TEXTS, [5, 1, 2]).labels == ("P+", "N", "N+")
    with pytest.raises(PolaridadError, match="1 to 5, with a 5 among them"):
        judge(fast, TEXTS, [3, 1, 2])


def test_ratings_on_both_sides_keep_their_names(rated):
    assert shared_levels(["1", "5"], rated.labels) is None
    assert judge(rated, TEXTS, [5, 1, 5]).labels == ("1", "5")
    assert judge(rated, TEXTS, ["positivo", "negativo", "positivo"]).right.all()


def test_a_model_of_ratings_answers_with_them_and_has_a_score(rated, tmp_path):
    rated.save(tmp_path / "stars.model")
    results = polaridad.load(tmp_path / "stars.model").assess(TEXTS[:2])
    assert results.names() == ["5", "1"]
    assert results.score == pytest.approx(results.probabilities @ [-1, -0.5, 0, 0.5, 1])
    assert results.score[0] > 0.7 > -0.7 > results.score[1]
    assert rated.predict(TEXTS[:2], levels=3) == ["P", "N"]


def test_compare_takes_stars_with_models_of_either_kind(rated, tmp_path):
    rated.save(model := tmp_path / "stars.model")
    (rows := tmp_path / "rows.tsv").write_text(
        f"texto\tstars\n{TEXTS[0]}\t5\n{TEXTS[1]}\t1\n", "utf-8"
    )
    options = ["-i", rows, "--label-column", "stars", "-m", "fast", "-m", model, "--json"]
    command = [sys.executable, "-m", "polaridad", "compare", *options]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (found["levels"], found["rows"], found["accuracy"]["difference"]) == (6, 2, 0)
