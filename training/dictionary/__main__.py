"""Build the dictionary: `python -m training.dictionary DATA_FOLDER`."""

import dataclasses
import sys
from pathlib import Path

import numpy as np

from polaridad.recipes import Steps
from polaridad.runtime.texts import RawTexts
from polaridad.text import records
from polaridad.text.language import DICTIONARY_FILE, Language
from polaridad.text.normalizer import get_normalizer
from polaridad.text.tagging import tag_in_context
from training import corpus
from training.dictionary.tagger import train_tagger
from training.dictionary.treebanks import Sentence, read_conllu, read_xlime, tokens_with_tags
from training.dictionary.words import collect_words

_SURE_COUNT, _SURE_SHARE = 30, 0.995


def with_function_words(language: Language, tagged: list[Sentence]) -> Language:
    tokens, _, gold = tokens_with_tags(tagged, get_normalizer(language, Steps(lemmas=False)))
    size = len(language.tags)
    known = (tokens["word"] >= 0) & (tokens["word"] < size)
    closed = known & (gold > records.ADVERB) & (gold < records.OTHER)
    seen, seen_closed = (
        np.bincount(tokens["word"][rows], minlength=size) for rows in (known, closed)
    )
    flags = records.FUNCTION_WORD * (seen_closed >= np.maximum(2, seen / 20))
    return dataclasses.replace(language, profiles=language.profiles | flags.astype(np.uint16))


def with_usual_tags(language: Language, tweets: list[str]) -> Language:
    """Count the tagger's answers over the tweets, and over each word in a sentence of its own."""
    normalizer = get_normalizer(language, Steps())
    words = language.words.tobytes().decode().split("\n")[:-1]
    text = normalizer.vocabulary.to_letters(RawTexts.of(tweets + [f"y {word} ," for word in words]))
    tokens = normalizer.read_words(text)
    tag_in_context(tokens, text.letters, normalizer.vocabulary.entries, language.tagger)
    tokens = tokens[(tokens["word"] >= 0) & (tokens["word"] < len(words))]
    counts = np.zeros((len(words), len(records.TAGS)), int)
    np.add.at(counts, (tokens["word"], tokens["tag"]), 1)
    tags = counts.argmax(axis=1)
    sure = counts.max(axis=1) >= np.maximum(_SURE_COUNT, _SURE_SHARE * counts.sum(axis=1))
    # Without context, `cansada` and `cansado` must share a lemma, whichever tag each has.
    participle = language.profiles & records.PARTICIPLE > 0
    slots = np.where(participle & (tags != records.NOUN), 2, np.minimum(tags, 2))
    lemmas = language.lemmas.copy()
    lemmas[:, -1] = lemmas[np.arange(len(words)), slots]
    # `me` and `se` say more than `yo` and `él` would.
    pronouns = np.flatnonzero(tags == records.PRONOUN)
    lemmas[pronouns, -1] = pronouns
    profiles = language.profiles | (records.ONE_TAG * sure).astype(np.uint16)
    return dataclasses.replace(
        language, tags=tags.astype(np.uint8), lemmas=lemmas, profiles=profiles
    )


def main(data: Path) -> None:
    treebank = [s for path in sorted(data.glob("raw/ud_gsd/*.conllu")) for s in read_conllu(path)]
    tweets = [example.text for example in corpus.tweets(data)]
    language = collect_words(treebank, tweets)
    # The treebank counts twice: its tags are more consistent than the tweets'.
    tagged = 2 * treebank + read_xlime(data / "raw/xlime/spanish_pos.txt")
    language = with_function_words(language, tagged)
    tagger = train_tagger(tagged, get_normalizer(language, Steps()))
    language = with_usual_tags(dataclasses.replace(language, tagger=tagger), tweets)
    tables = {name: table for name, table in vars(language).items() if name != "rules"}
    np.savez_compressed(DICTIONARY_FILE, **tables)
    print(f"{len(language.tags):,} words, {DICTIONARY_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
