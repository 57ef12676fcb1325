"""What the normaliser knows of Spanish: built tables and editable rule files.

Every model carries its own copy, so that later releases cannot change its answers.
"""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy import ndarray

from polaridad.runtime.arrays import inside, require_array, text_array
from polaridad.text.characters import END, INVISIBLE, KIND_SHIFT, LETTER_MASK, TABLE_SIZE
from polaridad.text.records import TAGS
from polaridad.text.tagging import TAG_COUNT, WEIGHT_ROWS

DATA = Path(__file__).parent.parent / "data"
DICTIONARY_FILE = DATA / "dictionary.npz"
_RULE_PREFIX = "rules."


@dataclass(frozen=True, eq=False)
class Language:
    """The tables that `training/dictionary` builds, and the text of each rule file."""

    words: ndarray  # UTF-8, one word a line, commonest first
    lemmas: ndarray  # for each word: as a noun, as a verb, as anything else, and the usual one
    tags: ndarray  # the usual one
    profiles: ndarray
    costs: ndarray  # ten times the negative decimal logarithm of its frequency
    characters: ndarray
    tagger: ndarray
    rules: Mapping[str, str]

    def __post_init__(self) -> None:
        require_array(self.words, np.uint8, (self.words.size,))
        count = int(np.count_nonzero(self.words == ord("\n")))
        require_array(self.lemmas, np.int32, (count, 4), below=count)
        require_array(self.tags, np.uint8, (count,), below=len(TAGS))
        require_array(self.profiles, np.uint16, (count,))
        require_array(self.costs, np.uint8, (count,))
        require_array(self.tagger, np.int16, (WEIGHT_ROWS, TAG_COUNT))
        require_array(self.characters, np.uint32, (TABLE_SIZE,), below=INVISIBLE + 1 << KIND_SHIFT)
        # Kernels stop at the zero that ends a text, so no character may turn into one.
        letters = self.characters & LETTER_MASK
        require_array(letters - 1, np.uint32, (TABLE_SIZE,), below=0x10FFFF)
        ends_early = (self.characters >> KIND_SHIFT == END).any() or not self.words.all()
        if ends_early or not 0 < count < 2**22 or self.words[-1] != ord("\n"):
            raise ValueError("the language tables are inconsistent")

    def rows(self, name: str) -> list[list[str]]:
        """The rows of a rule file, without its header."""
        return [line.split("\t") for line in self.rules[name].split("\n")[1:] if line]

    def to_arrays(self) -> dict[str, ndarray]:
        tables = {name: table for name, table in vars(self).items() if name != "rules"}
        return tables | {_RULE_PREFIX + name: text_array(text) for name, text in self.rules.items()}

    @staticmethod
    def from_arrays(arrays: dict[str, ndarray]) -> "Language":
        rules = {
            name: text.tobytes().decode() for name, text in inside(_RULE_PREFIX, arrays).items()
        }
        tables = {name: arrays[name] for name in Language.__annotations__ if name != "rules"}
        return Language(**tables, rules=rules)


def read_rules() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8-sig") for path in sorted(DATA.glob("rules/*.tsv"))}


@functools.cache
def spanish() -> Language:
    """The language as this release knows it."""
    with np.load(DICTIONARY_FILE) as tables:
        return Language(**tables, rules=read_rules())
