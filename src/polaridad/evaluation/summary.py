"""What `evaluate` and `compare` report, as plain dictionaries. Programs rely on these names."""

from typing import Any

from polaridad.evaluation.metrics import calibration_error, overall, per_class
from polaridad.evaluation.outcomes import Outcomes
from polaridad.evaluation.significance import SIGNIFICANCE_LEVEL, intervals, paired_test

HEADLINE = ("accuracy", "macro_f1", "tass_f1")


def summarize(outcomes: Outcomes, seed: int = 0) -> dict[str, Any]:
    classes, confidence = per_class(outcomes.confusion), outcomes.confidence
    return {
        "rows": outcomes.gold.size,
        "levels": outcomes.levels,
        "labels": list(outcomes.labels),
        **{name: float(value) for name, value in overall(outcomes.confusion).items()},
        "intervals": {name: list(ends) for name, ends in intervals(outcomes, seed).items()},
        "calibration_error": (
            None if confidence is None else calibration_error(confidence, outcomes.right)
        ),
        "per_class": {
            label: {name: values[code].item() for name, values in classes.items()}
            for code, label in enumerate(outcomes.labels)
        },
        "confusion": outcomes.confusion.tolist(),
    }


def contrast(first: Outcomes, second: Outcomes, seed: int = 0) -> dict[str, Any]:
    """`better` is "first" or "second" if their macro-F1 differs significantly, else None."""
    differences = paired_test(first, second, seed)
    deciding = differences["macro_f1"]
    significant = deciding.p_value < SIGNIFICANCE_LEVEL
    leader = "first" if deciding.difference > 0 else "second"
    return {
        "rows": first.gold.size,
        "levels": first.levels,
        "significant": significant,
        "better": leader if significant else None,
        "p_value": deciding.p_value,
        **{name: differences[name]._asdict() for name in HEADLINE},
        "only_first_right": int((first.right & ~second.right).sum()),
        "only_second_right": int((second.right & ~first.right).sum()),
    }
