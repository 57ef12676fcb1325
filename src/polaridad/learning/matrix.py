"""The training matrix of a recipe's blocks, and the way back from its coefficients."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray
from scipy import sparse

from polaridad.features.columns import Columns
from polaridad.features.topics import fit_lda, fit_lsi, lda_shares
from polaridad.models.linear import BlockWeights, LinearScorer
from polaridad.recipes import Block, Recipe
from polaridad.runtime.batches import Texts, map_batches
from polaridad.text.cleaning import cleaner_for
from polaridad.text.normalizer import Normalized, Normalizer

# In each block. With many labels only the commonest terms get weights, which bounds the memory
# that training takes and the size of the file.
_MOST_WEIGHTS = 6_000_000


class _FittedBlock:
    def __init__(self, block: Block, batches: Sequence[Normalized], seed: int, most: int) -> None:
        self.block, self.columns = block, Columns.fit(block, batches, most)
        self.matrix = self.columns.matrix(batches)
        self.lsi = self.lda = None
        if block.representation == "lsi" and self.matrix.nnz:
            self.lsi = fit_lsi(self.matrix, block.topics, seed)
            self.matrix = sparse.csr_matrix(self.matrix @ self.lsi.T)
        elif block.representation == "lda" and self.matrix.nnz:
            self.lda = fit_lda(self.matrix, block.topics, seed)
            self.matrix = sparse.csr_matrix(lda_shares(self.matrix, self.lda))
        self.matrix.data *= block.scale
        self.width = self.matrix.shape[1]

    def fold(self, coefficients: ndarray) -> BlockWeights:
        weights = coefficients * self.block.scale
        if self.lsi is not None:
            weights = self.lsi.T @ weights
        return BlockWeights(self.columns, np.ascontiguousarray(weights, np.float32), self.lda)


class FeatureMatrix:
    """Fits vocabularies, IDF and topics to the texts; `matrix` joins the blocks' columns."""

    def __init__(
        self,
        texts: Texts,
        recipe: Recipe,
        normalizer: Normalizer,
        outputs: int,
        threads: int | None = None,
    ) -> None:
        self._normalizer, self.cleaner = normalizer, cleaner_for(recipe.steps)
        batches, _ = map_batches(lambda batch: normalizer(self.cleaner(batch)), texts, threads)
        most = _MOST_WEIGHTS // outputs
        self._blocks = [_FittedBlock(block, batches, recipe.seed, most) for block in recipe.blocks]
        del batches
        self.matrix = sparse.hstack([vars(block).pop("matrix") for block in self._blocks], "csr")

    def scorer(self, coefficients: ndarray) -> LinearScorer:
        """The scorer whose outputs for a text are its row of `matrix` times these coefficients."""
        cuts = np.cumsum([block.width for block in self._blocks])[:-1]
        pieces = zip(self._blocks, np.split(coefficients, cuts), strict=True)
        return LinearScorer(self._normalizer, tuple(block.fold(piece) for block, piece in pieces))
