import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_limits

from polaridad.features.topics import fit_lda, fit_lsi, lda_shares


def two_subjects():
    """Even rows use the first twenty terms, and odd rows the other twenty."""
    rates = np.tile(np.kron(np.eye(2), np.ones(20)), (100, 1))
    return sparse.csr_matrix(np.random.default_rng(0).poisson(rates).astype(np.float32))


def test_lsi_finds_the_leading_singular_vectors():
    counts = two_subjects()
    exact = np.linalg.svd(counts.toarray())[2][:2]
    assert np.abs(fit_lsi(counts, 2, 0) @ exact.T) == pytest.approx(np.eye(2), abs=1e-3)


def test_lsi_gives_no_more_topics_than_rows():
    assert fit_lsi(two_subjects()[:5], 400, 0).shape == (5, 40)


def test_lsi_is_the_same_on_any_number_of_cores():
    matrix = sparse.random(600, 3000, 0.02, "csr", np.float32, random_state=0)
    with threadpool_limits(1):
        alone = fit_lsi(matrix, 200, 0)
    assert (alone == fit_lsi(matrix, 200, 0)).all()


def test_lda_tells_subjects_apart_text_by_text():
    counts = two_subjects()
    topics = fit_lda(counts, 2, 0)

    shares = lda_shares(counts, topics)

    assert np.allclose(shares.sum(axis=1), 1)
    assert (np.diff(shares.argmax(axis=1)) != 0).all()
    assert (lda_shares(counts[7:8], topics) == shares[7]).all()
