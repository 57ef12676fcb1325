"""The steps, in order."""

import functools
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.recipes import Steps
from polaridad.runtime.texts import RawTexts
from polaridad.text import output
from polaridad.text.abbreviations import add_later_words, expand_first_words
from polaridad.text.characters import Letters, as_strings
from polaridad.text.constants import CONSTANTS, Constants
from polaridad.text.discourse import mark_discourse
from polaridad.text.language import Language
from polaridad.text.negation import mark_negation
from polaridad.text.phonetics import match_sound_alikes
from polaridad.text.phrases import compile_phrases, match_phrases
from polaridad.text.spelling import correct_spelling
from polaridad.text.suffixes import compile_suffixes, strip_suffixes
from polaridad.text.tagging import choose_lemmas, describe_words, tag_in_context
from polaridad.text.tokens import look_up_words, split_tokens
from polaridad.text.vocabulary import Vocabulary


class Normalized(NamedTuple):
    """Some texts' final tokens, with what is needed to spell them and to trace them back."""

    tokens: ndarray
    text: Letters
    spellings: output.Spellings
    constants: Constants

    @property
    def blank(self) -> ndarray:
        """For each text: was there nothing in it but space, mentions and links?"""
        return self.text.blank

    def written(self) -> tuple[ndarray, ndarray]:
        return output.write_out(self.tokens, self.text.letters, self.spellings)

    def strings(self) -> list[str]:
        return as_strings(self.written()[0])


class Normalizer:
    """Runs the chosen steps over many texts at a time. It keeps no state between calls."""

    def __init__(self, language: Language, steps: Steps, constants: Constants) -> None:
        self.language, self.steps, self.constants = self.settings = language, steps, constants
        self.vocabulary = words = Vocabulary(language, steps, constants)
        self._suffixes = compile_suffixes(language.rows("suffixes"))
        phrases, roles, scores = zip(*words.phrases, strict=True)
        tokens = self.read_words(words.to_letters(RawTexts.of(phrases)))
        tokens["lemma"][tokens["lemma"] == words.name_mask] = -1  # or any name would match
        self._phrases = compile_phrases(
            tokens,
            np.array(roles, np.uint8),
            np.clip(scores, -3, 3).astype(np.int8),
        )

    def read_words(self, text: Letters) -> ndarray:
        """The steps that look at one word at a time."""
        steps, words, letters = self.steps, self.vocabulary, text.letters
        tokens = split_tokens(text, words.emoticons, steps.drop_links, words.hashtags)
        unknown = look_up_words(tokens, words.index, words.entries)
        if steps.spelling:
            correct_spelling(tokens, unknown, letters, words.plain_index, words.costs, words.laugh)
        later = (
            expand_first_words(tokens, words.entries, words.expansions)
            if steps.abbreviations
            else 0
        )
        if steps.lemmas:
            strip_suffixes(
                tokens,
                unknown,
                letters,
                words.plain_index,
                words.entries,
                words.costs,
                words.lemmas,
                *self._suffixes,
            )
        if steps.sound_alikes:
            match_sound_alikes(tokens, unknown, letters, words.sound_index, words.phonetics)
        tokens = add_later_words(tokens, later, words.expansions)  # last, as it moves the tokens
        describe_words(tokens, words.entries)
        return tokens

    def read_sentences(self, text: Letters) -> ndarray:
        """Every step that comes before any token is dropped."""
        steps, words, constants = self.steps, self.vocabulary, self.constants
        tokens = self.read_words(text)
        match_phrases(tokens, *self._phrases)
        if steps.tagging:
            tag_in_context(tokens, text.letters, words.entries, self.language.tagger)
        if steps.tagging and steps.lemmas:
            choose_lemmas(tokens, words.lemmas, words.spellings.keys)
        if steps.negation:
            mark_negation(tokens, constants.negation_reach)
        if steps.discourse:
            mark_discourse(tokens, constants.longest_answer, constants.recent_tokens)
        return tokens

    def finish(self, tokens: ndarray, text: Letters) -> Normalized:
        """Drop the tokens that do not count, and respell the rest."""
        steps, words = self.steps, self.vocabulary
        if steps.content_filter or steps.drop_punctuation:
            tokens = output.filter_tokens(tokens, steps.content_filter, steps.drop_punctuation)
        if steps.phonetics or not steps.ignore_accents:
            output.respell_unknown(tokens, text.letters, steps.phonetics, *words.phonetics)
        return Normalized(tokens, text, words.spellings, self.constants)

    def __call__(self, texts: RawTexts) -> Normalized:
        text = self.vocabulary.to_letters(texts)
        return self.finish(self.read_sentences(text), text)


@functools.lru_cache(maxsize=16)
def get_normalizer(
    language: Language, steps: Steps, constants: Constants = CONSTANTS
) -> Normalizer:
    """A shared normaliser: building its indexes takes longer than a thousand tweets do."""
    return Normalizer(language, steps, constants)
