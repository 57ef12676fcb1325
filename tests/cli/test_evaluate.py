import csv
import json
from pathlib import Path

import pytest
from sklearn.metrics import f1_score

import polaridad
from polaridad import PolaridadError
from polaridad.evaluation.validation import cross_validate
from polaridad.recipes import PAPER
from polaridad.tables import read_labelled

ROWS = [
    ("Me encanta, es maravilloso", "P"),
    ("Es horrible, qué asco", "N"),
    ("Abre a las nueve", "NONE"),
    ("Excelente, lo mejor, me encanta", "N"),
    ("Está bien", "NEU"),
    ("Pésimo servicio", "N"),
]


@pytest.fixture
def evaluate(command):
    lines = [json.dumps({"id": n, "text": t, "label": label}) for n, (t, label) in enumerate(ROWS)]
    Path("a.jsonl").write_text("\n".join(lines))
    Path("gold.qrel").write_text("".join(f"{n}\t{row[1]}\n" for n, row in enumerate(ROWS)))
    return lambda arguments: json.loads(command("evaluate", "--json", *arguments.split()).stdout)


def test_json_at_the_levels_that_model_and_file_share(evaluate):
    figures = evaluate("-i a.jsonl")

    texts, gold = zip(*ROWS, strict=True)
    predicted = polaridad.load().predict(texts, levels=4)
    assert (figures["rows"], figures["levels"]) == (6, 4)
    assert figures["macro_f1"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    assert figures["labels"] == list(figures["per_class"]) == ["P", "NEU", "N", "NONE"]
    assert figures["confusion"][2] == [1, 0, 2, 0]
    assert figures["per_class"]["N"]["support"] == 3
    low, high = figures["intervals"]["accuracy"]
    assert low < figures["accuracy"] <= high and 0 < figures["calibration_error"] < 1
    assert evaluate("-i a.jsonl --levels 3")["labels"] == ["P", "NEU", "N"]


def test_the_table_has_the_same_figures(evaluate, command):
    figures, table = evaluate("-i a.jsonl"), command("evaluate", "-i", "a.jsonl").stdout
    lines = [line.split() for line in table.splitlines()]
    assert ["macro-F1", f"{figures['macro_f1']:.3f}"] in [line[:2] for line in lines]
    assert ["N", "1", "0", "2", "0"] in lines


def test_mistakes_come_most_confident_first(evaluate):
    figures = evaluate("-i a.jsonl --errors mistakes.csv")
    rows = list(csv.DictReader(Path("mistakes.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == round(6 * (1 - figures["accuracy"]))
    assert [rows[0][name] for name in ("id", "label", "predicted")] == ["3", "N", "P"]
    assert rows == sorted(rows, key=lambda row: -float(row["confidence"]))


@pytest.mark.parametrize("truth", ["--qrel gold.qrel", "-i gold.qrel", "-i a.jsonl"])
def test_a_run_file_is_joined_by_id(evaluate, truth):
    Path("a.run").write_text("5\tN+\n4\tNEU\n3\tP\n2\tNONE\n1\tN\n0\tP+\n")
    figures = evaluate(f"{truth} --predictions a.run")
    assert (figures["levels"], figures["accuracy"]) == (4, pytest.approx(5 / 6))
    assert figures["calibration_error"] is None


def test_one_odd_answer_is_one_mistake(evaluate):
    Path("a.run").write_text("5\tN+\n4\terror\n3\tN\n2\tNONE\n1\tN\n0\tP+\n")
    figures = evaluate("--qrel gold.qrel --predictions a.run")
    assert (figures["levels"], figures["accuracy"]) == (4, pytest.approx(5 / 6))


def test_our_own_run_file_scores_as_the_model_does(evaluate, command):
    command("predict", "-i", "a.jsonl", "-o", "a.run")
    run = evaluate("--qrel gold.qrel --predictions a.run --levels 4")
    assert run["confusion"] == evaluate("-i a.jsonl")["confusion"]


def test_skipping_rows_does_not_help_a_run(evaluate, command):
    Path("a.run").write_text("0\tP\n1\tN\n2\tNONE\n77\tP\n")
    arguments = "--qrel gold.qrel --predictions a.run"
    assert evaluate(arguments)["accuracy"] == 0.5
    told = command("evaluate", *arguments.split()).stderr
    assert "counted as mistakes: 3 of 6" in told and "left out: 1" in told


def test_cross_validation(evaluate, labelled):
    Path("b.csv").write_bytes(labelled.read_bytes())
    figures = evaluate("-i b.csv --cv 3 --recipe paper --seed 1")
    rows = read_labelled(labelled)
    expected = cross_validate(rows.texts, rows.labels, PAPER.replace(seed=1), 3, seed=1)
    assert figures["confusion"] == expected.confusion.tolist()


def test_labels_cannot_steer_the_terminal(command):
    Path("gold.qrel").write_text("".join(f"{n}\ttema\x1b[2J{n}\n" for n in range(20)))
    Path("a.run").write_text("".join(f"{n}\ttema\x1b[2J{n // 2}\n" for n in range(20)))
    table = command("evaluate", "--qrel", "gold.qrel", "--predictions", "a.run").stdout
    assert "\x1b" not in table and "commonest mistakes" in table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-i a.jsonl --levels 6", "true labels have 4 levels"),
        ("-i a.jsonl --label-column id", "are not polarities"),
        ("-i a.jsonl --recipe paper", "add --cv"),
        ("-i a.jsonl --cv 2 --model fast", "judge one thing"),
        ("-i a.jsonl --cv 7", "6 different texts into 7 folds"),
        ("-i a.jsonl --errors a.jsonl", "also an input"),
        ("-i a.jsonl --errors a.pdf", "cannot write"),
        ("-i a.jsonl --errors a.run", "cannot hold the mistakes"),
        ("--qrel gold.qrel", "a qrel has no texts"),
        ("--qrel gold.qrel --predictions other.run", "other.run: its ids"),
    ],
)
def test_refusals(evaluate, arguments, message):
    Path("other.run").write_text("99\tP\n")
    with pytest.raises(PolaridadError, match=message):
        evaluate(arguments)
