import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polaridad
from polaridad.models.pieces import Splitter

WORDS = [
    *"Pedro (@ana) #RealMadrid PÉSIMOOOOO,caro cafe\u0301 ½ … !!!!! 👍🏽 🇲🇽".split(),
    *"漢字 ▁ <s> a.com".split(),
    *["Costa Rica", "costa", "http://t.co/x", "\t", "\u200b", "\0"],
]


@pytest.fixture(scope="module")
def splitter():
    return Splitter(polaridad.load().pipeline.encoder.encoder.tokenizer)


def sources(splitter, text):
    return [text[a:b] for a, b in zip(*splitter.places(text, splitter(text)), strict=True)]


def test_pieces_lead_back_past_what_the_tokenizer_rewrites(splitter):
    text = "@ana: Pedro http://t.co/x fue a Costa Rica y MAAAAAAL,caro😡"
    expected = ["@ana", ":", "Pedro", "fue", "a", "Costa Rica", "y", "MAAAAAAL", ",", "caro", "😡"]
    assert list(dict.fromkeys(sources(splitter, text))) == expected


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join))
def test_nothing_before_a_word_makes_it_lose_its_place(splitter, before):
    text = f"{before} hotel"
    starts, ends = splitter.places(text, splitter(text))
    assert (starts[-1], ends[-1]) == (len(before) + 1, len(text))
    assert sorted(starts) == list(starts)
    assert (starts <= ends).all()
