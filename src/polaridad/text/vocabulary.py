"""The dictionary joined with the words of the rule files, indexed for one choice of steps."""

from collections.abc import Sequence

import numpy as np
from numpy import ndarray

from polaridad.recipes import Steps
from polaridad.text import records
from polaridad.text.characters import UNACCENTED, Cleaner, RawTexts, code_points, without_accents
from polaridad.text.hashing import build_index, build_prefix_index, find_all
from polaridad.text.language import Language
from polaridad.text.phonetics import compile_phonetics, respell_all
from polaridad.text.terms import Spellings

POLARITY_TAGS = {"P": "_positivo", "N": "_negativo", "NEU": "_neutro", "NONE": "_ninguno"}
NAME_MASK = "_nombre"
_MARKS = [*POLARITY_TAGS.values(), NAME_MASK]
_COMMON_WORDS = 40_000
_COST_OF_A_RULE_WORD = 62
_COST_OF_A_SCRAP = 25


class Vocabulary:
    """Words are numbered: the dictionary's, then the rule files', then the marks that we write."""

    def __init__(self, language: Language, steps: Steps) -> None:
        def rows(name: str, wanted: bool) -> list[list[str]]:
            return language.rows(name) if wanted else []

        table = language.characters
        self.clean = Cleaner(without_accents(table) if steps.ignore_accents else table)
        self.phonetics = compile_phonetics(language.rows("phonetics"))
        roles = [
            (word, role) for role, words in language.rows("roles") for word in words.split("|")
        ]
        lexicon = [(entry, int(score)) for entry, score, _ in rows("lexicon", steps.lexicon)]
        emoticons = rows("emoticons", steps.emoticons)
        abbreviations = rows("abbreviations", steps.abbreviations)
        names = [name for (name,) in rows("names", steps.mask_names)]
        self.phrases = [(text, records.ROLES.index(role), 0) for text, role in roles if " " in text]
        self.phrases += [(text, records.PLAIN, score) for text, score in lexicon if " " in text]
        lexicon = [(word, score) for word, score in lexicon if " " not in word]
        roles = [(word, role) for word, role in roles if " " not in word]

        spelt_out = " ".join(words for _, words in abbreviations).split()
        listed = [row[0] for rule in (lexicon, emoticons, abbreviations, roles) for row in rule]
        in_phrases = " ".join(phrase[0] for phrase in self.phrases).split()
        self._index_words(language, steps, [*listed, *names, *spelt_out, *in_phrases, "ja"])
        self._fill_entries(language)
        self._add_scores(lexicon)
        if steps.mask_names:
            self._add_names(names)
        self._add_roles(roles)
        self._add_emoticons(emoticons)
        self._add_abbreviations(abbreviations)
        self.laugh = int(self.numbers(["ja"])[0])
        self.name_mask = len(self.entries) - 2
        self._index_common_words(language, steps)

    def numbers(self, words: Sequence[str]) -> ndarray:
        """Each word's number, or -1."""
        return find_all(self.index, Spellings.of(self.clean(RawTexts.of(words)).letters).keys)

    def _index_words(self, language: Language, steps: Steps, listed: list[str]) -> None:
        known = code_points(language.words.tobytes().decode().replace("\n", "\0"))
        letters = np.concatenate([known, self.clean(RawTexts.of(listed)).letters])
        self._plain = Spellings.of(np.where(letters < 256, UNACCENTED[letters & 255], letters))
        self.plain_index = build_index(self._plain.keys)
        keys = self._plain.keys if steps.ignore_accents else Spellings.of(letters).keys
        self.index = self.plain_index if steps.ignore_accents else build_index(keys)
        # Of words with one key, the commonest stands for all.
        self._stand_ins = find_all(self.index, keys)
        written = self._plain.letters
        if steps.phonetics:
            written = respell_all(written, self.phonetics)
        marks = code_points("\0".join(_MARKS) + "\0")
        self.spellings = Spellings.of(np.concatenate([written, marks]))

    def _fill_entries(self, language: Language) -> None:
        known = len(language.tags)
        self.entries = np.zeros(len(self.spellings.keys) + 1, records.ENTRY)
        self.entries["lemma"][:-1] = np.arange(len(self.spellings.keys))
        self.entries["lemma"][-1] = -1
        self.lemmas = self._stand_ins[language.lemmas]
        self.entries["lemma"][:known] = self.lemmas[:, -1]
        self.entries["tag"][:known] = language.tags
        self.entries["profile"][:known] = language.profiles
        self.costs = np.full(len(self.entries), _COST_OF_A_RULE_WORD, np.uint8)
        self.costs[:known] = language.costs

    def _inherited(self, words: ndarray, values: Sequence[int]) -> ndarray:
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

    def _add_names(self, names: list[str]) -> None:
        listed = self._inherited(self.numbers(names), [1] * len(names)) > 0
        proper = self.entries["profile"] & records.PROPER > 0
        self.entries["role"][(listed | proper) & (self.entries["score"] == 0)] = records.NAME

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
        self.emoticons = build_prefix_index(self.clean(RawTexts.of(faces)).letters, words)
        self.plain_emoji = first_tag + len(POLARITY_TAGS) - 1 if emoticons else -1

    def _add_abbreviations(self, abbreviations: list[list[str]]) -> None:
        spelt_out = [words.split() for _, words in abbreviations]
        ends = np.cumsum([len(words) for words in spelt_out], dtype=np.int64)
        words = self.numbers([word for words in spelt_out for word in words])
        self.expansions = np.insert(words, np.concatenate([[0], ends]), -1)
        starts = np.flatnonzero(self.expansions < 0)[:-1] + 1
        self.entries["expansion"][self.numbers([short for short, _ in abbreviations])] = starts

    def _index_common_words(self, language: Language, steps: Steps) -> None:
        """Hashtags and misspellings are matched to common and to listed words only."""
        chosen = np.ones(len(self._plain.keys), bool)
        chosen[_COMMON_WORDS : len(language.tags)] = False
        chosen |= self.entries["score"][: chosen.size] != 0
        chosen &= self._stand_ins == np.arange(chosen.size)
        lengths = np.diff(self._plain.starts)
        letters, words = self._plain.letters[np.repeat(chosen, lengths)], np.flatnonzero(chosen)
        if steps.sound_alikes:
            sounds = Spellings.of(respell_all(letters, self.phonetics))
            self.sound_index = build_index(sounds.keys, words)
        if steps.hashtags:
            self.common_words = build_prefix_index(letters, words)
            # Initials and syllables would let any name be split.
            scraps = (lengths <= 4) & (self.costs[: chosen.size] > 20 + 6 * lengths)
            self.piece_costs = self.costs[: chosen.size] + _COST_OF_A_SCRAP * scraps
