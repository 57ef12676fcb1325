"""The dictionary joined with the words of the rule files, indexed for one choice of steps."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy import ndarray

from polaridad.recipes import Steps
from polaridad.runtime.hashing import build_index, build_prefix_index, find_all, string_keys
from polaridad.runtime.texts import RawTexts, code_points
from polaridad.text import records
from polaridad.text.characters import EMOJI, KIND_SHIFT, remove_accents, to_letters, without_accents
from polaridad.text.constants import Constants
from polaridad.text.hashtags import HashtagWords
from polaridad.text.language import Language
from polaridad.text.output import Spellings
from polaridad.text.phonetics import compile_phonetics, respell_all

POLARITY_TAGS = {"P": "_positivo", "N": "_negativo", "NEU": "_neutro", "NONE": "_ninguno"}
NAME_MASK = "_nombre"
_MARKS = [*POLARITY_TAGS.values(), NAME_MASK]


def _every_emoji(table: ndarray) -> list[list[str]]:
    """Rows that give each emoji the class NONE, for the rule file's rows to override."""
    return [[chr(point), "NONE"] for point in np.flatnonzero(table >> KIND_SHIFT == EMOJI).tolist()]


class Vocabulary:
    """Words are numbered: the dictionary's, then the rule files', then the marks that we write."""

    def __init__(self, language: Language, steps: Steps, constants: Constants) -> None:
        def rows(name: str, wanted: bool) -> list[list[str]]:
            return language.rows(name) if wanted else []

        self._constants, table = constants, language.characters
        self.to_letters = partial(
            to_letters, without_accents(table) if steps.ignore_accents else table
        )
        self.phonetics = compile_phonetics(language.rows("phonetics"))
        roles = [
            (word, role)
            for role, recipes, words in language.rows("roles")
            if recipes == "all" or steps.lexicon
            for word in words.split("|")
        ]
        lexicon = [(entry, int(score)) for entry, score, _ in rows("lexicon", steps.lexicon)]
        emoticons = _every_emoji(table) + language.rows("emoticons") if steps.emoticons else []
        abbreviations = rows("abbreviations", steps.abbreviations)
        names = [name for name, *_ in rows("names", steps.mask_names)]
        scores = dict(lexicon)
        self.phrases = [
            (text, records.ROLES.index(role), scores.get(text, 0) if role == "courtesy" else 0)
            for text, role in roles
            if " " in text
        ]
        self.phrases += [(text, records.PLAIN, score) for text, score in lexicon if " " in text]
        lexicon = [(word, score) for word, score in lexicon if " " not in word]
        roles = [(word, role) for word, role in roles if " " not in word]

        spelt_out = " ".join(words for _, words in abbreviations).split()
        listed = [row[0] for rule in (lexicon, emoticons, abbreviations, roles) for row in rule]
        in_phrases = " ".join(phrase[0] for phrase in self.phrases).split()
        letters = self._index_words(
            language, steps, [*listed, *names, *spelt_out, *in_phrases, "ja"]
        )
        self._fill_entries(language)
        self._merge_genders(rows("genders", steps.merge_genders))
        self._add_scores(lexicon)
        self._add_roles(roles)
        is_name = self._are_names(names) & steps.mask_names
        if not steps.lemmas:
            self.entries["lemma"][:-1] = np.arange(len(self.spellings.keys))
        self.name_mask = len(self.spellings.keys) - 1
        self.entries["lemma"][is_name] = self.lemmas[is_name[: len(self.lemmas)]] = self.name_mask
        self._add_emoticons(emoticons)
        self._add_abbreviations(abbreviations)
        self.laugh = int(self.numbers(["ja"])[0])
        self.entries["key"][:-1] = self.spellings.keys[self.entries["lemma"][:-1]]
        self._index_common_words(letters, language, steps)

    def numbers(self, words: Sequence[str]) -> ndarray:
        """Each word's number, or -1."""
        return find_all(self.index, string_keys(self.to_letters(RawTexts.of(words)).letters))

    def _index_words(self, language: Language, steps: Steps, listed: list[str]) -> ndarray:
        """Number, index and spell every word; give their letters without accents."""
        known = code_points(language.words.tobytes().decode().replace("\n", "\0"))
        letters = np.concatenate([known, self.to_letters(RawTexts.of(listed)).letters])
        keys = None if steps.ignore_accents else string_keys(letters)
        remove_accents(letters)
        plain_keys = string_keys(letters)
        self.plain_index = build_index(plain_keys)
        self.index = self.plain_index if keys is None else build_index(keys)
        # Of words with one key, the commonest stands for all.
        self._stand_ins = find_all(self.index, plain_keys if keys is None else keys)
        written = respell_all(letters, self.phonetics) if steps.phonetics else letters
        marks = code_points("\0".join(_MARKS) + "\0")
        self.spellings = Spellings.of(np.concatenate([written, marks]))
        return letters

    def _fill_entries(self, language: Language) -> None:
        known = len(language.tags)
        self.entries = np.zeros(len(self.spellings.keys) + 1, records.ENTRY)
        self.entries["lemma"][:-1] = np.arange(len(self.spellings.keys))
        self.entries["lemma"][-1] = -1
        self.lemmas = self._stand_ins[language.lemmas]
        self.entries["lemma"][:known] = self.lemmas[:, -1]
        self.entries["tag"][:known] = language.tags
        self.entries["profile"][:known] = language.profiles
        self.costs = np.full(len(self.entries), self._constants.cost_of_a_rule_word, np.uint8)
        self.costs[:known] = language.costs

    def _merge_genders(self, pairs: list[list[str]]) -> None:
        """Give words for a woman and for a man, such as `jefa` and `jefe`, one lemma."""
        numbers = self.numbers([word for pair in pairs for word in pair]).reshape(-1, 2)
        feminine, masculine = numbers[(numbers >= 0).all(axis=1)].T
        merged = np.arange(len(self.entries), dtype=np.int32)
        merged[feminine] = self.entries["lemma"][masculine]
        self.lemmas = merged[self.lemmas]
        self.entries["lemma"][:-1] = merged[self.entries["lemma"][:-1]]

    def _inherited(self, words: ndarray, values: ndarray | list[int]) -> ndarray:
        """Each word's own value or, lacking one, its lemma's; or a participle's verb's."""
        own = np.full(len(self.entries), np.nan, np.float32)
        own[words] = values
        found = np.where(np.isnan(own), own[self.entries["lemma"]], own)
        participles = np.flatnonzero(
            np.isnan(found) & (self.entries["profile"] & records.PARTICIPLE > 0)
        )
        found[participles] = own[self.lemmas[participles, records.VERB]]
        return np.nan_to_num(found)

    def _add_scores(self, lexicon: list[tuple[str, int]]) -> None:
        # `quejarse` speaks for all of `quejar`, unless that has a score of its own.
        reflexive = [
            (word[:-2], s) for word, s in lexicon if word.endswith(("arse", "erse", "irse"))
        ]
        scored = reflexive + lexicon
        words = self.numbers([word for word, _ in scored])
        scores = np.clip([score for _, score in scored], -3, 3)
        self.entries["score"] = self._inherited(words[words >= 0], scores[words >= 0])

    def _are_names(self, names: list[str]) -> ndarray:
        listed = self._inherited(self.numbers(names), [1] * len(names)) > 0
        proper = self.entries["profile"] & records.PROPER > 0
        return (listed | proper) & (self.entries["score"] == 0) & (self.entries["role"] == 0)

    def _add_roles(self, roles: list[tuple[str, str]]) -> None:
        words = self.numbers([word for word, _ in roles])
        numbers = [records.ROLES.index(role) for _, role in roles]
        inflected = self._inherited(words, numbers)
        for role in (records.AUXILIARY, records.INTENSIFIER):
            self.entries["role"][inflected == role] = role
        self.entries["role"][words] = numbers

    def _add_emoticons(self, emoticons: list[list[str]]) -> None:
        faces = [face for face, _ in emoticons]
        words = self.numbers(faces)
        first_tag = len(self.entries) - 1 - len(_MARKS)
        tags = [first_tag + list(POLARITY_TAGS).index(polarity) for _, polarity in emoticons]
        self.entries["lemma"][words], self.entries["kind"][words] = tags, records.EMOTICON
        self.entries["role"][words] = records.PLAIN
        self.emoticons = build_prefix_index(self.to_letters(RawTexts.of(faces)).letters, words)

    def _add_abbreviations(self, abbreviations: list[list[str]]) -> None:
        spelt_out = [words.split() for _, words in abbreviations]
        if not all(spelt_out):
            raise ValueError("an abbreviation stands for nothing")
        ends = np.cumsum([len(words) for words in spelt_out], dtype=np.int64)
        words = self.numbers([word for words in spelt_out for word in words])
        self.expansions = np.insert(words, np.concatenate([[0], ends]), -1)
        starts = np.flatnonzero(self.expansions < 0)[:-1] + 1
        self.entries["expansion"][self.numbers([short for short, _ in abbreviations])] = starts

    def _index_common_words(self, letters: ndarray, language: Language, steps: Steps) -> None:
        """Hashtags and misspellings are matched to common and to listed words only."""
        chosen = np.ones(len(self._stand_ins), bool)
        chosen[self._constants.common_words : len(language.tags)] = False
        chosen |= self.entries["score"][: chosen.size] != 0
        chosen &= self._stand_ins == np.arange(chosen.size)
        lengths = np.diff(np.flatnonzero(letters == 0), prepend=-1) - 1

        def letters_of(words: ndarray) -> ndarray:
            return letters[np.repeat(words, lengths + 1)]

        if steps.sound_alikes:
            sounds = string_keys(respell_all(letters_of(chosen), self.phonetics))
            self.sound_index = build_index(sounds, np.flatnonzero(chosen))
        # The shorter a piece, the commoner it must be, or initials would split any name.
        chosen &= (self.costs[: chosen.size] <= 16 + 11 * lengths) & steps.hashtags
        common = build_prefix_index(letters_of(chosen), np.flatnonzero(chosen))
        prices = self._constants.cost_of_a_cut, self._constants.highest_cost_per_letter
        self.hashtags = HashtagWords(steps.hashtags, self.index, common, self.costs, *prices)
