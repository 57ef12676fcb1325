"""A block's vocabulary: which column each term has, and the values that texts give them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.features.terms import list_terms
from polaridad.features.weighting import weigh_counts, weigh_roots, weigh_tfidf
from polaridad.recipes import Block
from polaridad.runtime.arrays import require_array
from polaridad.runtime.hashing import build_index, find_all
from polaridad.text.normalizer import Normalized

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

MOST_TERMS = 2_000_000


class Occurrences(NamedTuple):
    """`Terms` with columns for keys, and values. Column 0 takes the unknown terms."""

    columns: ndarray
    values: ndarray
    owners: ndarray
    ends: ndarray


def _count_texts(batch: Normalized, block: Block) -> tuple[ndarray, ndarray]:
    """The batch's distinct terms, and how many texts have each."""
    keys, _, ends = list_terms(batch, block)
    distinct, numbers = np.unique(keys, return_inverse=True)
    texts = np.repeat(np.arange(ends.size), np.diff(ends, prepend=0))
    cells = np.sort(numbers * ends.size + texts)
    firsts = cells[np.diff(cells, prepend=-1) > 0]
    return distinct, np.bincount(firsts // max(ends.size, 1), minlength=distinct.size)


class Columns:
    def __init__(self, block: Block, keys: ndarray, idf: ndarray) -> None:
        require_array(keys, uint64, (min(keys.size, 2 * MOST_TERMS),))
        require_array(idf, np.float32, keys.shape)
        self.block, self.keys, self.idf = block, keys, idf
        self._index = build_index(keys)
        self._padded_idf = np.concatenate([np.zeros(1, np.float32), idf])

    @staticmethod
    def fit(block: Block, batches: Sequence[Normalized], most: int = MOST_TERMS) -> "Columns":
        """Columns for the terms of these texts, commonest first, with scikit-learn's IDF."""
        counted = [_count_texts(batch, block) for batch in batches]
        keys, numbers = np.unique(
            np.concatenate([keys for keys, _ in counted]), return_inverse=True
        )
        counts = np.bincount(numbers, np.concatenate([counts for _, counts in counted]))
        kept = np.argsort(-counts, kind="stable")[: min(most, MOST_TERMS)]
        kept = kept[counts[kept] >= block.min_texts]
        total = sum(batch.blank.size for batch in batches)
        idf = np.log((1 + total) / (1 + counts[kept])) + 1
        return Columns(block, keys[kept], idf.astype(np.float32))

    def occurrences(self, texts: Normalized) -> Occurrences:
        keys, owners, ends = list_terms(texts, self.block)
        columns = find_all(self._index, keys, base=1).view(np.uint32)
        values = np.empty(keys.size, np.float32)
        match self.block.representation:
            case "counts":
                told = texts.constants
                sizes = told.terms_of_a_short_text, told.terms_of_a_long_text
                weigh_counts(texts.tokens, owners, ends, told.emphasis_array, *sizes, values)
            case "lexicon":
                weigh_roots(columns, ends, self._new_tally(), values)
            case "tfidf" | "lsi":
                weigh_tfidf(columns, ends, self._padded_idf, self._new_tally(), values)
            case "lda":
                values.fill(1)
        return Occurrences(columns, values, owners, ends)

    def _new_tally(self) -> ndarray:
        return np.zeros(self.keys.size + 1, np.float32)

    def matrix(self, batches: Sequence[Normalized]) -> "csr_matrix":
        """A row for each text and a column for each key."""
        from scipy import sparse

        rows = []
        for columns, values, _, ends in map(self.occurrences, batches):
            parts = values, columns.astype(np.int32), np.concatenate([[0], ends])
            rows.append(sparse.csr_matrix(parts, (ends.size, self.keys.size + 1))[:, 1:])
            rows[-1].sum_duplicates()
        return sparse.vstack(rows, format="csr")
