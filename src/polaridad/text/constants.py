"""The numbers by which words are read and weighed. A model file holds its own copy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polaridad.runtime.arrays import require_array
from polaridad.text.records import REMOTE


@dataclass(frozen=True)
class Constants:
    """Costs are in the dictionary's unit, a tenth of a power of ten of a word's rarity."""

    common_words: int
    """How many words of the dictionary a hashtag or a misspelling may be matched to."""
    cost_of_a_rule_word: int
    cost_of_a_cut: int
    highest_cost_per_letter: int
    """A dearer split of a hashtag is a name chopped into scraps."""
    negation_reach: int
    """How far past a plain negated word a scored one is negated too: `no me trataron mal`."""
    longest_answer: int
    """Words in an answer that can settle the question before it."""
    recent_tokens: int
    """What lies further from a text's end is in the zone REMOTE."""
    emphasis: tuple[float, ...]
    """By zone (stated, conceded, stressed, asked, remote), then the same in the last sentence."""
    terms_of_a_short_text: int
    terms_of_a_long_text: int

    def __post_init__(self) -> None:
        counts = [value for name, value in vars(self).items() if name != "emphasis"]
        if not all(isinstance(count, int) and 0 < count < 2**31 for count in counts):
            raise ValueError("a constant is out of range")
        require_array(self.emphasis_array, np.float32, (2 * (REMOTE + 1),))

    @cached_property
    def emphasis_array(self) -> np.ndarray:
        return np.array(self.emphasis, np.float32)


# In real reviews the ending says no more than the rest.
CONSTANTS = Constants(
    common_words=40_000,
    cost_of_a_rule_word=62,
    cost_of_a_cut=5,
    highest_cost_per_letter=13,
    negation_reach=4,
    longest_answer=3,
    recent_tokens=2**30,
    emphasis=(1.0, 0.4, 1.4, 0.8, 1.0) * 2,
    terms_of_a_short_text=6,
    terms_of_a_long_text=150,
)
