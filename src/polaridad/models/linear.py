"""The linear scorer: a row of weights for each term."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy import ndarray

from polaridad.features.columns import Columns, Occurrences
from polaridad.features.products import PANEL, add_products, as_panels
from polaridad.features.topics import lda_shares
from polaridad.models.heads import MAIN
from polaridad.models.scorers import Job, Outputs, add_product
from polaridad.recipes import Block, Recipe
from polaridad.runtime.arrays import inside, require_array
from polaridad.runtime.batches import BATCH_CHARACTERS
from polaridad.runtime.hashing import build_index, find_all
from polaridad.runtime.texts import RawTexts
from polaridad.text.constants import Constants
from polaridad.text.language import Language
from polaridad.text.normalizer import Normalized, Normalizer


@dataclass(frozen=True, eq=False)
class BlockWeights:
    """A row of weights for each term, with any LSI folded in; for LDA, for each of `topics`."""

    columns: Columns
    weights: ndarray
    topics: ndarray | None = None

    @cached_property
    def _panels(self) -> ndarray:
        return as_panels(self.weights)

    def add_terms(self, found: Occurrences, outputs: ndarray) -> None:
        add_products(found.columns, found.values, found.ends, self._panels, outputs)

    def add_outputs(self, texts: Normalized, outputs: ndarray) -> None:
        if self.topics is None:
            self.add_terms(self.columns.occurrences(texts), outputs)
        else:
            shares = lda_shares(self.columns.matrix([texts]), self.topics)
            add_product(shares, self.weights, outputs)

    def plus(self, other: "BlockWeights") -> "BlockWeights | None":
        """One block that does the work of both, if their values do not depend on vocabulary."""
        block = self.columns.block
        terms = [
            (b.representation, b.words, b.pairs, b.qgrams) for b in (block, other.columns.block)
        ]
        if terms[0] != terms[1] or block.representation not in ("counts", "lexicon"):
            return None
        places = find_all(build_index(self.columns.keys), other.columns.keys)
        new = places < 0
        weights = np.concatenate([self.weights, other.weights[new]])
        weights[places[~new]] += other.weights[~new]
        keys = np.concatenate([self.columns.keys, other.columns.keys[new]])
        return BlockWeights(Columns(block, keys, np.ones(keys.size, np.float32)), weights)

    def to_arrays(self) -> dict[str, ndarray]:
        arrays = {"keys": self.columns.keys, "idf": self.columns.idf, "weights": self.weights}
        return arrays if self.topics is None else arrays | {"topics": self.topics}

    @staticmethod
    def from_arrays(block: Block, arrays: dict[str, ndarray], width: int) -> "BlockWeights":
        columns, topics = Columns(block, arrays["keys"], arrays["idf"]), arrays.get("topics")
        if topics is not None:
            require_array(topics, np.float32, (max(len(topics), 1), columns.keys.size))
        rows = len(columns.keys if topics is None else topics)
        require_array(arrays["weights"], np.float32, (rows, width))
        return BlockWeights(columns, arrays["weights"], topics)


@dataclass(frozen=True, eq=False)
class LinearScorer:
    """A normaliser and the blocks that read its tokens, for the main head."""

    kind: ClassVar[str] = "linear.v1"
    batch_characters: ClassVar[int] = BATCH_CHARACTERS

    normalizer: Normalizer
    blocks: tuple[BlockWeights, ...]
    projection: ndarray | None = None
    """From the blocks' few outputs to a head's many, which spares each term a long row."""

    def widths(self) -> dict[str, int]:
        last = self.blocks[0].weights if self.projection is None else self.projection
        return {MAIN: last.shape[1]}

    def add_outputs(self, texts: RawTexts, outputs: Outputs, job: Job) -> ndarray:
        normalized, own = self.normalizer(texts), outputs.of_texts[MAIN]
        if self.projection is not None:
            own = np.zeros((len(own), len(self.projection)), np.float32)
        for block in self.blocks:
            block.add_outputs(normalized, own)
        if self.projection is not None:
            add_product(own, self.projection, outputs.of_texts[MAIN])
        return normalized.blank

    def mixed(self, mix: ndarray) -> "LinearScorer":
        mix = (mix if self.projection is None else self.projection @ mix).astype(np.float32)
        if mix.shape[1] > max(len(mix), PANEL):
            return LinearScorer(self.normalizer, self.blocks, mix)
        blocks = (dataclasses.replace(b, weights=b.weights @ mix) for b in self.blocks)
        return LinearScorer(self.normalizer, tuple(blocks))

    def plus(self, other: "LinearScorer") -> "tuple[LinearScorer, ...]":
        """Scorers for the sum of the two, doing no work twice where that can be helped."""
        reads_alike = self.normalizer.settings == other.normalizer.settings
        if not reads_alike or self.projection is not None or other.projection is not None:
            return self, other
        blocks = list(self.blocks)
        for added in other.blocks:
            for place, block in enumerate(blocks):
                if both := block.plus(added):
                    blocks[place] = both
                    break
            else:
                blocks.append(added)
        return (LinearScorer(self.normalizer, tuple(blocks)),)

    def to_parts(self) -> tuple[dict[str, Any], dict[str, ndarray]]:
        settings = {
            "steps": vars(self.normalizer.steps),
            "blocks": [vars(block.columns.block) for block in self.blocks],
            "constants": dataclasses.asdict(self.normalizer.constants),
        }
        arrays = {} if self.projection is None else {"projection": self.projection}
        for number, block in enumerate(self.blocks):
            arrays |= {f"{number}/{name}": array for name, array in block.to_arrays().items()}
        return settings, arrays

    @staticmethod
    def from_parts(
        settings: dict[str, Any], arrays: dict[str, ndarray], language: Language
    ) -> "LinearScorer":
        recipe = Recipe.from_dict({name: settings[name] for name in ("steps", "blocks")})
        told = settings["constants"]
        constants = Constants(**told | {"emphasis": tuple(told["emphasis"])})
        width, projection = arrays["0/weights"].shape[1], arrays.get("projection")
        if projection is not None:
            require_array(projection, np.float32, (width, projection.shape[1]))
        blocks = tuple(
            BlockWeights.from_arrays(block, inside(f"{number}/", arrays), width)
            for number, block in enumerate(recipe.blocks)
        )
        return LinearScorer(Normalizer(language, recipe.steps, constants), blocks, projection)
