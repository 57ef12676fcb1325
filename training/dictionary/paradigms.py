"""Each word's possible lemmas, worked out from simplemma's list of one lemma a form."""

import re
from collections import defaultdict
from typing import NamedTuple

from polaridad.text import records

_PARTICIPLE = re.compile(r"(ad|id|íd|iert|uelt|uest|ech|dich|scrit|vist|rot|uert)[oa]s?$")
_ACCENTED = str.maketrans("aeiou", "áéíóú")
_UNACCENTED = str.maketrans("áéíóú", "aeiou")
_SHORTENED = {"buen": "bueno", "gran": "grande", "primer": "primero", "tercer": "tercero"}


class Reading(NamedTuple):
    noun: str
    verb: str
    other: str
    profile: int


class Paradigms:
    def __init__(self, lemmas: dict[str, str], frequency: dict[str, float]) -> None:
        self._lemmas, self._frequency = lemmas, frequency
        forms = defaultdict(set)
        for form, lemma in lemmas.items():
            forms[lemma].add(form)
        verbs = {
            lemma: group
            for lemma, group in forms.items()
            if lemma.endswith(("ar", "er", "ir", "ír")) and len(group) > 8
        }
        self._verb_of = {form: verb for verb, group in verbs.items() for form in group}
        listed = set(self._verb_of)
        # Forms that are also nouns or adjectives (`encuentro`, `cura`) are listed only as those.
        for verb in sorted(verbs, key=lambda verb: (frequency.get(verb, 0), verb)):
            if frequency.get(verb, 0) > 1e-7:
                homographs = self._homographs(verb, verbs[verb]) - listed
                self._verb_of |= dict.fromkeys(homographs, verb)

    @staticmethod
    def _homographs(verb: str, forms: set[str]) -> set[str]:
        guesses = {verb}
        for form in forms:
            if form.endswith(("an", "en")):
                guesses |= {form[:-1], form[:-1] + "s"}
            if form.endswith("an") and len(form) <= len(verb) + 1 and not form.endswith("ían"):
                guesses.add(form[:-2] + "o")
            if form.endswith("ieron") and form[:-5] != verb[:-2]:
                guesses.add(form[:-5] + "o")
        stem = verb[:-2] + ("ad" if verb.endswith("ar") else "id")
        return guesses | {stem + ending for ending in ("o", "a", "os", "as")}

    def _first_known(self, candidates: list[str], default: str) -> str:
        return next((word for word in candidates if word in self._lemmas), default)

    def _singular(self, word: str) -> str:
        if not re.search("..[aeiouéá]s$", word) or self._lemmas[word] == word:
            return word
        if not word.endswith("es"):
            return self._first_known([word[:-1]], word)
        stem = word[:-2]
        stressed = stem[:-2] + stem[-2:].translate(_ACCENTED)
        by_consonant = [stressed, stem, stem.translate(_UNACCENTED), re.sub("c$", "z", stem)]
        if self._lemmas[word] in by_consonant and self._lemmas[word] not in self._verb_of:
            return self._lemmas[word]
        nouns = [noun for noun in [word[:-1], *by_consonant] if noun in self._lemmas]
        nouns = [noun for noun in nouns if re.search("[elnrdzsjxyíú]$", noun)]
        return max(nouns, key=lambda noun: self._frequency.get(noun, 0), default=word)

    def _masculine(self, word: str) -> str:
        if not word.endswith("a"):
            return _SHORTENED.get(word, word)
        stem = word[:-1]
        candidates = [stem + "o"]
        if stem.endswith(("or", "on", "es", "ol", "an", "in")):
            candidates = [stem[:-2] + stem[-2:].translate(_ACCENTED), stem, *candidates]
        known = [other for other in candidates if other in self._lemmas]
        best = max(known, key=lambda other: self._frequency.get(other, 0), default=word)
        # `optimista` and `idiota` have no masculine of their own.
        common = self._frequency.get(best, 0) > self._frequency.get(word, 0) / 30
        return best if common else word

    def read(self, word: str) -> Reading:
        listed, verb = self._lemmas[word], self._verb_of.get(word)
        participle = bool(verb and _PARTICIPLE.search(word) and not self._is_finite(word))
        noun = self._singular(word)
        other = self._masculine(noun)
        # `pésimo` is listed under `malo`, but it is a word in its own right.
        related = listed[:2].translate(_UNACCENTED) == word[:2].translate(_UNACCENTED)
        if related and listed not in (word, verb, noun, "mal") and listed not in self._verb_of:
            other = _SHORTENED.get(listed, listed)
            noun = listed if "ísim" in word or (word.endswith("s") and noun == word) else noun
        profile = records.STANDARD
        if verb:
            unconjugated = word == verb or (word.endswith("ndo") and word[-4] in "ae")
            profile |= (
                records.PARTICIPLE
                if participle
                else records.INFINITIVE_OR_GERUND
                if unconjugated
                else records.FINITE
            )
        relatives = (noun, noun + "s", noun + "es", noun.translate(_UNACCENTED) + "es")
        if any(self._lemmas.get(form, verb) != verb for form in relatives):
            profile |= records.HAS_PLURAL
        feminine = re.sub("o?$", "a", other.translate(_UNACCENTED), count=1)
        if other != noun or self._lemmas.get(feminine + "s") == other:
            profile |= records.HAS_GENDER
        return Reading(noun, verb or noun, other, profile)

    def _is_finite(self, word: str) -> bool:
        """`cuida` and `pido` end like participles, but their plurals in -n give them away."""
        stem = word.removesuffix("s")[:-1]
        return self._lemmas.get(stem + "an") == self._verb_of[word]
