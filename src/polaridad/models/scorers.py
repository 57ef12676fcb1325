"""The parts of a model. Each adds its share to the outputs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import ndarray

from polaridad.features.columns import Columns
from polaridad.features.products import add_products, as_panels
from polaridad.features.topics import lda_shares
from polaridad.models.encoder import Encoder
from polaridad.runtime.hashing import build_index, find_all
from polaridad.runtime.texts import RawTexts
from polaridad.text.normalizer import Normalized, Normalizer

ENCODER_OUTPUTS = 6


@dataclass(frozen=True, eq=False)
class BlockWeights:
    """A row of weights for each term, with any LSI folded in; for LDA, for each of `topics`."""

    columns: Columns
    weights: ndarray
    topics: ndarray | None = None

    @cached_property
    def _panels(self) -> ndarray:
        return as_panels(self.weights)

    def add_outputs(self, texts: Normalized, outputs: ndarray) -> None:
        if self.topics is None:
            columns, values, _, ends = self.columns.occurrences(texts)
            add_products(columns, values, ends, self._panels, outputs)
        else:
            _add_mixed(lda_shares(self.columns.matrix([texts]), self.topics), self.weights, outputs)

    def mixed(self, mix: ndarray) -> "BlockWeights":
        return BlockWeights(self.columns, (self.weights @ mix).astype(np.float32), self.topics)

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


@dataclass(frozen=True, eq=False)
class TermScorer:
    """A normaliser and the blocks that read its tokens."""

    normalizer: Normalizer
    blocks: tuple[BlockWeights, ...]

    def add_outputs(self, texts: RawTexts, outputs: ndarray) -> ndarray:
        """Also tells which texts are blank."""
        normalized = self.normalizer(texts)
        for block in self.blocks:
            block.add_outputs(normalized, outputs)
        return normalized.blank

    def mixed(self, mix: ndarray) -> "TermScorer":
        """The scorer whose outputs are this one's times a matrix."""
        return TermScorer(self.normalizer, tuple(block.mixed(mix) for block in self.blocks))

    def plus(self, other: "TermScorer") -> "tuple[TermScorer, ...]":
        """Scorers for the sum of the two, doing no work twice."""
        if self.normalizer.steps != other.normalizer.steps:
            return self, other
        blocks = list(self.blocks)
        for added in other.blocks:
            for place, block in enumerate(blocks):
                if both := block.plus(added):
                    blocks[place] = both
                    break
            else:
                blocks.append(added)
        return (TermScorer(self.normalizer, tuple(blocks)),)


@dataclass(frozen=True, eq=False)
class EncoderScorer:
    """A transformer, and a row of weights for each of its outputs."""

    encoder: Encoder
    weights: ndarray

    def add_outputs(self, texts: RawTexts, outputs: ndarray) -> None:
        _add_mixed(self.encoder.logits(texts.strings()), self.weights, outputs)

    def mixed(self, mix: ndarray) -> "EncoderScorer":
        return EncoderScorer(self.encoder, (self.weights @ mix).astype(np.float32))


def _add_mixed(inputs: ndarray, weights: ndarray, outputs: ndarray) -> None:
    # BLAS would round a row differently in batches of different sizes.
    for column, row in zip(inputs.T, weights, strict=True):
        outputs += column[:, None] * row
