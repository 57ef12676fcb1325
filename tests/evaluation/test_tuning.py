import numpy as np
import pytest

from polaridad import PolaridadError
from polaridad.evaluation import tuning
from polaridad.evaluation.trials import TrialPool
from polaridad.recipes import RECIPES, Block, Recipe

# Only the ending of a code tells its label, so whole words are of no use and q-grams are.
RANDOM = np.random.default_rng(0)
TEXTS = ["".join(RANDOM.choice(list("bdfmnpt"), 7)) + ending for ending in ["kelo", "rasi"] * 40]
LABELS = ["uno", "otro"] * 40
WORDS_ONLY = Recipe(blocks=(Block(),))


def test_it_finds_a_better_recipe_and_scores_it_on_rows_that_it_never_used(monkeypatch):
    batches, run = [], TrialPool.run

    def recording(self, trials, seconds=None):
        batches.append(trials)
        return run(self, trials, seconds)

    monkeypatch.setattr(TrialPool, "run", recording)
    monkeypatch.setattr(tuning, "_CHANGES", [tuning._strength, tuning._letters])

    search = tuning.tune(TEXTS, LABELS, WORDS_ONLY, threads=1)

    assert search.finished and list(search.changes()) == ["blocks"]
    assert search.before.right.mean() < 0.7 < 0.9 < search.after.right.mean()
    *searching, scoring = batches
    used = {text for trials in searching for t in trials for text in (*t.texts, *t.questions)}
    assert len(used) == 64 and set(scoring[0].questions) == set(TEXTS) - used


def test_out_of_time_it_keeps_the_recipe():
    search = tuning.tune(TEXTS, LABELS, WORDS_ONLY, minutes=1e-5)
    assert (search.finished, search.tried, search.recipe) == (False, 0, WORDS_ONLY)


@pytest.mark.parametrize("name", RECIPES)
def test_every_change_gives_other_valid_recipes(name):
    rivals = [rival for change in tuning._CHANGES for rival in change(RECIPES[name])]
    assert len({RECIPES[name], *rivals}) == len(rivals) + 1 > 20


@pytest.mark.parametrize(("rows", "minutes", "message"), [(9, 1, "20 diff"), (80, 0, "above zero")])
def test_refusals(rows, minutes, message):
    with pytest.raises(PolaridadError, match=message):
        tuning.tune(TEXTS[:rows], LABELS[:rows], minutes=minutes)
