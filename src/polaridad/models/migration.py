"""Bringing the contents of an older model file up to the current format."""

from typing import Any

from numpy import ndarray

from polaridad.text.characters import KIND_SHIFT, SYMBOL

# Format 1 left these numbers in the code. They must never change.
_LINEAR_CONSTANTS = {
    "common_words": 40_000,
    "cost_of_a_rule_word": 62,
    "cost_of_a_cut": 5,
    "highest_cost_per_letter": 13,
    "negation_reach": 4,
    "longest_answer": 3,
    "recent_tokens": 30,
    "emphasis": [0.9, 0.45, 1.2, 0.7, 0.5, 1.1, 0.55, 1.4, 0.85, 0.5],
    "terms_of_a_short_text": 6,
    "terms_of_a_long_text": 150,
}
_ENCODER_CONSTANTS = {"window": 62, "opinion_power": 4, "ending_weight": 2.0, "summary_start": 6}
# Garbled text and markup misled these models too.
_REPAIRS = ["escapes", "entities", "encoding", "tags"]


def from_version_1(description: dict[str, Any], arrays: dict[str, ndarray]) -> None:
    """Changes both in place."""
    scorers = description["scorers"]
    for scorer in scorers:
        scorer |= {"kind": "linear.v1", "constants": _LINEAR_CONSTANTS}
    if "encoder/graph" in arrays:
        folder = f"scorers/{len(scorers)}"
        scorers.append({"kind": "encoder.v1", "constants": _ENCODER_CONSTANTS, "words_head": None})
        arrays[f"{folder}/graph"] = arrays.pop("encoder/graph")
        arrays[f"{folder}/tokenizer"] = arrays.pop("encoder/tokenizer")
        arrays[f"{folder}/weights/polarity"] = arrays.pop("encoder/weights")
    description["heads"] = {"polarity": description.pop("head") | {"kind": "choice.v1"}}
    description |= {"version": 2, "repairs": _REPAIRS, "non_answers": []}
    # It was a kind of its own while the kernels read entities, as the cleaner now does.
    arrays["language/characters"][ord("&")] = SYMBOL << KIND_SHIFT | ord("&")
