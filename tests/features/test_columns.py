"""The compiled features against plain scikit-learn on the normalised strings."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from polaridad.features.columns import Columns
from polaridad.recipes import FAST, PAPER, Block
from polaridad.runtime.texts import RawTexts
from polaridad.text.language import spanish
from polaridad.text.normalizer import get_normalizer

SEEN = [
    "no me gusta el queso, queso malo",
    "me gusta mucho la casa :)",
    "",
    "qué casa tan fea",
    "ya",
]
UNSEEN = ["el queso de la casa no gusta", "zzz", "mucho queso fresco, mucho"]


def normalized(texts, recipe=PAPER):
    return get_normalizer(spanish(), recipe.steps)(RawTexts.of(texts))


@pytest.mark.parametrize(
    "block", [Block(), Block(qgrams=4), Block(words=False, qgrams=5), Block(pairs=True)]
)
def test_tfidf_is_scikit_learns(block):
    def terms(text):
        words, q = text.split(), block.qgrams
        grams = [("gram", text[at : at + q]) for at in range(len(text) - q + 1)] if q else []
        pairs = list(zip(["", *words], words, strict=False)) if block.pairs else []
        return [*map(str, grams + pairs), *words * block.words]

    reference = TfidfVectorizer(analyzer=terms).fit(normalized(SEEN).strings())
    theirs = reference.transform(normalized(SEEN + UNSEEN).strings()).toarray()
    columns = Columns.fit(block, [normalized(SEEN[:2]), normalized(SEEN[2:])])
    ours = columns.matrix([normalized(SEEN + UNSEEN)]).toarray()
    assert ours.shape == theirs.shape
    # Columns come in another order, which products of rows do not see.
    np.testing.assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-6)


def test_rare_terms_can_be_left_out():
    assert Columns.fit(Block(min_texts=2), [normalized(SEEN)]).keys.size == 1  # `casa`


def test_lexicon_columns_see_negation_and_contrast_but_not_the_word():
    texts = ["es horrible", "es espantoso", "no es horrible", "es horrible pero", "es una mesa"]
    batch = normalized(texts, FAST)
    plain, synonym, negated, conceded, none = (
        Columns.fit(Block("lexicon"), [batch]).matrix([batch]).toarray()
    )
    assert plain.any()
    assert (plain == synonym).all()
    assert (plain != negated).any()
    assert (plain != conceded).any()
    assert not none.any()
