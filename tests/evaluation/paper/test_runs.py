import pytest

from polaridad import PolaridadError
from polaridad.evaluation.paper.experiments import FULL, QUICK
from polaridad.evaluation.paper.runs import TEST_FILE, Run, Study
from polaridad.labels import LEVELS
from polaridad.recipes import PAPER
from polaridad.tables import Labelled


def corpus(rows, levels=6, first=0):
    ids = [str(number) for number in range(first, first + rows)]
    labels = [LEVELS[levels][row % levels] for row in range(rows)]
    return Labelled([f"texto {key}" for key in ids], labels, ids)


def test_the_splits_are_the_papers_and_cover_the_corpus(tmp_path):
    study = Study(corpus(7218), corpus(30, 4, first=7210), FULL, 0, tmp_path)

    trials = [study._trial(Run(PAPER, 6, fold)) for fold in range(10)]

    assert (len(trials[0].texts), len(trials[0].questions)) == (6496, 722)
    everything = set(corpus(7218).texts)
    assert {text for trial in trials for text in trial.questions} == everything
    assert all(set(trial.texts) == everything - set(trial.questions) for trial in trials)
    final = study._trial(Run(PAPER, 4, TEST_FILE))
    assert set(final.texts) == everything and set(final.labels) == set(LEVELS[4])
    assert final.questions.tolist() == corpus(22, first=7218).texts


def test_kept_answers_serve_only_the_same_rows_and_seed(tmp_path):
    def pending(rows, plan, seed):
        return Study(corpus(rows), None, plan, seed, tmp_path).pending()

    study = Study(corpus(60), None, QUICK, 0, tmp_path)
    run = study.runs()[0]
    study.complete([run], 1, lambda rows, fraction: None)

    assert run not in pending(60, QUICK, 0) + pending(60, FULL, 0)
    assert run in pending(61, QUICK, 0) and run in pending(60, QUICK, 1)


@pytest.mark.parametrize(
    ("train", "test", "message"),
    [
        (corpus(60, 3), None, "six levels"),
        (corpus(12), None, "at least 50"),
        (corpus(60), corpus(9, 3, first=99), "four labels"),
        (corpus(60), corpus(60), "is a training row"),
    ],
)
def test_wrong_files(train, test, message, tmp_path):
    with pytest.raises(PolaridadError, match=message):
        Study(train, test, QUICK, 0, tmp_path)
