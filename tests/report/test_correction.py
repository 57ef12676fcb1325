import io

import numpy as np
import openpyxl
import pytest

import polaridad
from polaridad import tables
from polaridad.report.columns import Choices
from polaridad.report.correction import Checked, Population, correct
from polaridad.report.figures import compute_figures
from polaridad.report.own_labels import OwnLabel, own_columns, read_own_labels
from polaridad.report.rows import assess_rows
from polaridad.report.tallies import share
from polaridad.report.workbook import render_workbook

LABELS = ("P", "NEU", "N")


def judged(count, skill, random):
    """Texts that are 50% P, 20% NEU and 30% N, judged by a model that leans towards P."""
    truth = random.choice(3, count, p=[0.5, 0.2, 0.3])
    chances = np.exp(skill * np.eye(3)[truth] + random.normal(size=(count, 3)) + [1, 0, 0])
    chances /= chances.sum(axis=1, keepdims=True)
    said = chances.argmax(axis=1)
    rows = [Checked(LABELS[a], LABELS[b], c) for a, b, c in zip(truth, said, chances, strict=True)]
    return rows, Population(np.bincount(said), chances.mean(axis=0)), np.bincount(truth) / count


@pytest.mark.parametrize(("skill", "narrower"), [(0, 1.02), (2.5, 0.72), (9, 0.25)])
def test_intervals_cover_the_truth_and_narrow_as_the_model_improves(skill, narrower):
    random = np.random.default_rng(0)
    rows, population, truth = judged(5000, skill, random)
    samples = ([rows[at] for at in random.choice(5000, 100, replace=False)] for _ in range(500))
    found = [[x.corrected for x in correct(LABELS, population, one).shares] for one in samples]
    values, low, high = np.transpose(found, (2, 0, 1))
    assert values.mean(axis=0) == pytest.approx(truth, abs=0.01)
    assert ((low <= truth) & (truth <= high)).mean(axis=0).min() > 0.92
    alone = share(100 * truth, 100)
    assert ((high - low).mean(axis=0) / (alone.high - alone.low)).max() < narrower


def test_labelling_every_text_leaves_no_doubt():
    rows, population, truth = judged(40, 2, np.random.default_rng(0))
    found = correct(LABELS, population, rows)
    assert (
        pytest.approx(np.tile(truth, (3, 1)), abs=1e-4)
        == np.array([x.corrected for x in found.shares]).T
    )
    assert found.accuracy.value == pytest.approx(np.mean([row.label == row.said for row in rows]))
    assert sum(line.percent for line in found.shares) == 100


def read(content, *text_columns):
    options = tables.ReadOptions(text_columns[0], more_text_columns=text_columns[1:], header=True)
    (batch,) = tables.Reader(tables.in_memory("a.csv", content.encode()), options)
    return batch, list(read_own_labels(batch, 10, LABELS))


def test_labels_in_a_file_belong_to_their_text_column():
    content = "a,b,a_user_label,a_user_pick\nuno,dos,Muy positivo,random\ntres,cuatro,,\n"
    assert read(content, "a")[1] == [OwnLabel(10, "P", "random")]
    assert read(content, "b")[1] == read(content, "a", "b")[1] == []


def test_each_download_adds_its_own_columns_and_the_latest_count():
    batch, _ = read("a,b,a_user_label,a_user_pick\nuno,dos,P,random\ntres,cuatro,,\n", "a", "b")
    labels = [OwnLabel(11, "N", "chosen"), OwnLabel(12, "NEU", "random")]
    added = own_columns(batch, 10, [*labels, OwnLabel(14, "P", "random")])
    assert list(added) == ["new_a_user_label", "new_a_user_pick", "b_user_label", "b_user_pick"]
    file = tables.in_memory("a.csv")
    tables.write([tables.Batch.of(batch.table, results=added)], file)
    assert read(file.getvalue().decode("utf-8-sig"), "a", "b")[1] == labels


def test_only_the_random_labels_of_one_file_correct_a_report():
    lines = ["texto,texto_user_label,texto_user_pick"]
    lines += ["Me encanta este sitio,P,random"] * 15 + ["Me encanta este sitio,N,random"] * 5
    lines += ["Me encanta este sitio,NEU,chosen"] * 30
    reader = tables.Reader(tables.in_memory("a.csv", "\n".join(lines).encode()))
    rows = assess_rows(polaridad.load("fast"), reader, Choices())
    written = render_workbook(compute_figures(rows, reader.layouts), "en", None)
    sheet = openpyxl.load_workbook(io.BytesIO(written))["Corrected shares"]
    found = {row[0]: row[1:3] for row in sheet.values}
    assert (found["positive"], found["negative"]) == ((1, 0.75), (0, 0.25))
    assert found["The model’s accuracy"] == (None, 0.75)
    assert compute_figures(rows, reader.layouts * 2).correction is None
