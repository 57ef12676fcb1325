"""Topic models over a block's columns: LSI and online LDA."""

import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_LDA_PASSES = 2
_LDA_BATCH = 512


def fit_lsi(tfidf: "csr_matrix", topics: int, seed: int) -> ndarray:
    """The leading right singular vectors, a row each; no more than the data can give."""
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # or the rounding, and so the model, would depend on the cores
        return randomized_svd(tfidf, min(topics, *tfidf.shape), n_iter=4, random_state=seed)[2]


def fit_lda(counts: "csr_matrix", topics: int, seed: int) -> ndarray:
    """For each topic, exp(E[log P(term)]): all that inference needs."""
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        topics,
        learning_method="online",
        learning_offset=1.0,
        batch_size=_LDA_BATCH,
        total_samples=counts.shape[0],
        random_state=seed,
    )
    order = np.random.default_rng(seed)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for _ in range(_LDA_PASSES):  # `fit` would end with a slow pass for the perplexity
            model.partial_fit(counts[order.permutation(counts.shape[0])].astype(np.float64))
    return model.exp_dirichlet_component_.astype(np.float32)


def lda_shares(counts: "csr_matrix", topics: ndarray) -> ndarray:
    """Each text's share of each topic."""
    from sklearn.decomposition import LatentDirichletAllocation

    if not counts.shape[0]:
        return np.zeros((0, len(topics)), np.float32)
    model = LatentDirichletAllocation(len(topics))
    model.components_ = model.exp_dirichlet_component_ = topics
    model.doc_topic_prior_ = 1 / len(topics)
    return model.transform(counts)
