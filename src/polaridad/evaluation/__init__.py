"""Judging models: metrics, significance, cross-validation, tuning and the paper's experiments."""
