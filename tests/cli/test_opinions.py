import csv
import json
from pathlib import Path

import pytest

from polaridad import PolaridadError, __version__
from polaridad.cli import forecast

MEAL = "La paella riquísima, pero tardaron una hora"


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl"])
def test_a_row_for_each_opinion_with_its_rows_columns(command, name):
    texts = {"a": "Es martes por la tarde", "b": MEAL}
    Path("in.csv").write_text("id,texto\n" + "".join(f'{k},"{t}"\n' for k, t in texts.items()))
    lines = [json.dumps({"id": key, "texto": text}) + "\n" for key, text in texts.items()]
    Path("in.jsonl").write_text("".join(lines))
    command("opinions", "-i", name, "-o", "out.csv")
    written = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["id"], r["texto"], r["opinion"], r["start"], r["aspect"]) for r in written] == [
        ("b", MEAL, "paella", "3", "food"),
        ("b", MEAL, "tardaron", "26", "time"),
    ]


def test_no_opinion_at_all_is_no_error(command):
    assert command("opinions", "ninguno").stdout == ""


def test_targets_from_options_and_from_a_file(command):
    Path("t.toml").write_text('"el arroz" = ["paella"]\nvino = []\n')
    (row,) = rows(command("predict", MEAL, "--target", "t.toml", "--target", "plato=x, PAELLA"))
    assert list(row.items())[4:] == [
        ("target_el arroz", "P"),
        ("target_vino", None),
        ("target_plato", "P"),
    ]
    Path("t.toml").write_text("vino = tinto")
    with pytest.raises(PolaridadError, match=r"t\.toml.*line 1"):
        command("predict", MEAL, "--target", "t.toml")


def test_other_languages_are_counted_unless_that_would_slow_fast(command):
    texts = [MEAL, "Não gostei nada do atendimento, muito ruim mesmo"]
    usual = command("predict", *texts)
    assert "not Spanish" in usual.stderr
    assert "1 (pt 1)" in usual.stderr
    assert "language" not in rows(usual)[0]
    assert "Spanish" not in command("predict", "-m", "fast", *texts).stderr
    asked = command("predict", "-m", "fast", "--add", "language", *texts)
    assert [row["language"] for row in rows(asked)] == ["es", "pt"]


def test_fast_names_the_model_that_has_opinions(command):
    with pytest.raises(PolaridadError, match="--model accurate"):
        command("opinions", "-m", "fast", MEAL)


def test_a_long_job_is_announced(command, monkeypatch):
    assert "will take" not in command("predict", MEAL).stderr
    monkeypatch.setattr(forecast, "_LONG_SECONDS", 0)
    monkeypatch.setattr(forecast, "_CHARACTERS_OF_A_SHORT_JOB", 0)
    assert "--model fast" in command("predict", MEAL).stderr
    assert "will take" not in command("predict", "-m", "fast", MEAL).stderr


def test_the_version(command):
    assert command("--version").stdout == f"polaridad {__version__}\n"
