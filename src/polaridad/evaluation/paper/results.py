"""A finished study's figures, beside the published ones."""

from typing import Any

import numpy as np

from polaridad.evaluation.metrics import overall, per_class
from polaridad.evaluation.outcomes import Outcomes
from polaridad.evaluation.paper import experiments
from polaridad.evaluation.paper.experiments import TABLE_1_COLUMNS
from polaridad.evaluation.paper.runs import TEST_FILE, Study
from polaridad.evaluation.significance import SIGNIFICANCE_LEVEL, holm, paired_test
from polaridad.evaluation.summary import summarize
from polaridad.recipes import PAPER, Recipe

Rows = list[dict[str, Any]]


def _spread(values: list[float]) -> dict[str, float | None]:
    deviation = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return {"mean": float(np.mean(values)), "deviation": deviation}


def _over_splits(study: Study, recipe: Recipe, splits: int) -> dict[str, dict[str, float | None]]:
    """The mean and standard deviation of each overall figure and of each label's F1."""

    def figures(outcomes: Outcomes) -> dict[str, Any]:
        by_label = zip(outcomes.labels, per_class(outcomes.confusion)["f1"], strict=True)
        return dict.fromkeys(TABLE_1_COLUMNS[:-1], 0) | dict(by_label) | overall(outcomes.confusion)

    each = [figures(study.outcomes(recipe, [fold])) for fold in range(splits)]
    return {name: _spread([split[name] for split in each]) for name in each[0]}


def _table_1(study: Study) -> Rows:
    rows = []
    for (representation, terms), (recipe, published) in experiments.TABLE_1.items():
        ours = _over_splits(study, recipe, study.plan.splits)
        f1 = {
            name: {"published": thousandths / 1000, **ours[name]}
            for name, thousandths in zip(TABLE_1_COLUMNS, published, strict=True)
        }
        rows.append({"representation": representation, "terms": terms, "f1": f1})
    return rows


def _figure_1(study: Study) -> Rows:
    return [
        {"model": model, "terms": terms, "topics": topics}
        | _over_splits(study, recipe, study.plan.figure_splits)["macro_f1"]
        for (model, terms, topics), recipe in experiments.figure_1(study.plan).items()
    ]


def _submitted(study: Study) -> Rows:
    folds = range(study.plan.splits)
    settings = [("folds", folds, 6, 6), ("folds", folds, 4, 4), ("folds", folds, 4, 6)]
    if study.test_rows:
        settings.append(("test file", range(TEST_FILE, 0), 4, 4))
    return [
        {"scored_on": scored_on, "strategy": strategy, "trained_at": trained_at}
        | summarize(study.outcomes(recipe, own, levels, trained_at), study.seed)
        for scored_on, own, levels, trained_at in settings
        for strategy, recipe in experiments.STRATEGIES.items()
    ]


def _steps(study: Study) -> Rows:
    """Each step's gain: the submitted system's macro-F1 minus that of the same without the step."""
    folds = range(study.plan.splits)
    whole = study.outcomes(PAPER, folds)
    gains = {
        step: paired_test(whole, study.outcomes(recipe, folds), study.seed)["macro_f1"]
        for step, recipe in experiments.WITHOUT_STEP.items()
    }
    corrected = holm([gain.p_value for gain in gains.values()])
    return [
        {
            "step": step,
            "without": gain.second,
            "gain": gain.difference,
            "interval": gain.interval,
            "p_value": gain.p_value,
            "holm_p_value": p_value,
            "significant": p_value < SIGNIFICANCE_LEVEL,
        }
        for (step, gain), p_value in zip(gains.items(), corrected, strict=True)
    ]


def collect(study: Study) -> dict[str, Any]:
    return {
        "rows": study.rows,
        "seed": study.seed,
        "splits": study.plan.splits,
        "figure_splits": study.plan.figure_splits,
        "table_1": _table_1(study),
        "figure_1": _figure_1(study),
        "submitted": _submitted(study),
        "published": experiments.PUBLISHED,
        "steps": _steps(study),
    }
