"""Tagged sentences, as they are written: `del` and `decirlo` are one word each."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polaridad.runtime.texts import RawTexts
from polaridad.text.normalizer import Normalizer
from polaridad.text.records import END_OF_TEXT, TAGS

_MERGED = {"PROPN": "NOUN", "AUX": "VERB", "CCONJ": "CONJ", "SCONJ": "CONJ", "PART": "ADV"}
_MERGED |= {"DETERMINER": "DET", "INTERJECTION": "INTJ"}


class Word(NamedTuple):
    form: str
    tag: str
    lemma: str | None


Sentence = list[Word]


def _tag(name: str) -> str:
    name = _MERGED.get(name, name)
    return name if name in TAGS else "X"


def _blocks(path: Path) -> Iterator[list[list[str]]]:
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        if block.strip():
            yield [line.split("\t") for line in block.strip("\n").split("\n")]


def read_conllu(path: Path) -> list[Sentence]:
    """A contraction takes the tag and lemma of its first part."""
    sentences = []
    for rows in _blocks(path):
        sentence, covered = [], 0
        rows = [row for row in rows if len(row) == 10 and "." not in row[0]]
        for at, row in enumerate(rows):
            first, _, last = row[0].partition("-")
            if int(first) > covered:
                head = rows[at + 1] if last else row
                sentence.append(Word(row[1], _tag(head[3]), head[2].lower()))
                covered = int(last or first)
        sentences.append(sentence)
    return sentences


def read_xlime(path: Path) -> list[Sentence]:
    """Tweets without their mentions, links and retweet marks, which we drop before tagging."""
    sentences = []
    for rows in _blocks(path):
        pairs = [row[0].rpartition(" ") for row in rows]
        words = [
            Word(form, _tag(tag), None) for form, _, tag in pairs if tag not in ("@", "U", "~")
        ]
        if (
            words
            and sum(word.tag == "X" and word.form.isalpha() for word in words) < len(words) / 3
        ):
            sentences.append(words)
    return sentences


def as_texts(sentences: list[Sentence]) -> RawTexts:
    return RawTexts.of([" ".join(word.form for word in sentence) for sentence in sentences])


def first_tokens(sentences: list[Sentence], tokens: np.ndarray, origins: np.ndarray) -> np.ndarray:
    """For each gold word, the index of our token that starts with it, or -1."""
    starts, at = [], 0
    for sentence in sentences:
        for word in sentence:
            starts.append(at)
            at += len(word.form) + 1
        at -= 1
    places = {
        int(origins[token["start"]]): number
        for number, token in enumerate(tokens)
        if token["kind"] != END_OF_TEXT
    }
    return np.array([places.get(start, -1) for start in starts])


def tokens_with_tags(
    sentences: list[Sentence], normalizer: Normalizer
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Our tokens, their letters, and each token's gold tag or -1."""
    text = normalizer.vocabulary.to_letters(as_texts(sentences), traced=True)
    tokens = normalizer.read_words(text)
    places = first_tokens(sentences, tokens, text.origins)
    tags = np.array([TAGS.index(word.tag) for sentence in sentences for word in sentence])
    gold = np.full(tokens.size, -1)
    gold[places[places >= 0]] = tags[places >= 0]
    return tokens, text.letters, gold
