"""The training matrix of a recipe's blocks, and the way back from its coefficients."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray
from scipy import sparse

from polaridad.features.columns import Columns
from polaridad.features.topics import fit_lda, fit_lsi, lda_shares
from polaridad.models.scorers import BlockWeights, TermScorer
from polaridad.recipes import Block, Recipe
from polaridad.runtime.batches import Texts, map_batches
from polaridad.text.language import Language
from polaridad.text.normalizer import Normalized, get_normalizer


class _FittedBlock:
    def __init__(self, block: Block, batches: Sequence[Normalized], seed: int) -> None:
        self.block, self.columns = block, Columns.fit(block, batches)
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
        self, texts: Texts, recipe: Recipe, language: Language, threads: int | None = None
    ) -> None:
        self._normalizer = get_normalizer(language, recipe.steps)
        batches, _ = map_batches(self._normalizer, texts, threads)
        self._blocks = [_FittedBlock(block, batches, recipe.seed) for block in recipe.blocks]
        del batches
        self.matrix = sparse.hstack([vars(block).pop("matrix") for block in self._blocks], "csr")

    def scorer(self, coefficients: ndarray) -> TermScorer:
        """The scorer whose outputs for a text are its row of `matrix` times these coefficients."""
        cuts = np.cumsum([block.width for block in self._blocks])[:-1]
        pieces = zip(self._blocks, np.split(coefficients, cuts), strict=True)
        return TermScorer(self._normalizer, tuple(block.fold(piece) for block, piece in pieces))
