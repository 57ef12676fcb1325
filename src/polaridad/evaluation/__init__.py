"""Judging models: metrics, significance, cross-validation, tuning and the paper's experiments."""

from polaridad.evaluation.outcomes import Outcomes, judge
from polaridad.evaluation.summary import contrast, summarize
from polaridad.evaluation.tuning import tune
from polaridad.evaluation.validation import cross_validate

__all__ = ["Outcomes", "contrast", "cross_validate", "judge", "summarize", "tune"]
