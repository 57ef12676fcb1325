"""Which words the dictionary holds, with their lemmas, profiles and costs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np
import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from polaridad.recipes import Steps
from polaridad.runtime.arrays import text_array
from polaridad.runtime.texts import RawTexts
from polaridad.text import records
from polaridad.text.language import Language, read_rules
from polaridad.text.normalizer import get_normalizer
from polaridad.text.tagging import TAG_COUNT, WEIGHT_ROWS
from training.dictionary.characters import character_table
from training.dictionary.paradigms import Paradigms, Reading
from training.dictionary.treebanks import Sentence

_SPANISH_WORD = re.compile("[a-záéíóúüñ]+")
_LAUGH = re.compile(
    r"[aeiou]?([jh][aeiou])\1+[jhaeiou]*"
)  # left for the normaliser to read as `ja`
_UNLISTED_RANK = 110_000
_RAREST = 1e-8
# A word that looks like a diminutive is one only if its base is this much commoner (not `bonito`).
_DIMINUTIVE_RATIO = 8
# A frequent word that no dictionary lists is a misspelling if its correction is this much commoner.
_MISSPELLING_RATIO = 10
_KEPT_APART = ("muy", "buen", "buena", "buenos", "buenas", "gran", "mal", "mala", "malas", "malos")
_FREQUENCY = wordfreq.get_frequency_dict("es", "large")


def _language(readings: dict[str, Reading], characters: np.ndarray) -> Language:
    lemmas = {lemma for reading in readings.values() for lemma in reading[:3]}
    readings = {
        lemma: Reading(lemma, lemma, lemma, records.STANDARD) for lemma in lemmas
    } | readings
    words = sorted(readings, key=lambda word: (-_FREQUENCY.get(word, 0), word))
    number = {word: at for at, word in enumerate(words)}
    frequencies = np.array([_FREQUENCY.get(word, _RAREST) for word in words])
    return Language(
        words=text_array("\n".join(words) + "\n"),
        lemmas=np.array(
            [[number[readings[word][slot]] for slot in (0, 1, 2, 2)] for word in words], np.int32
        ),
        tags=np.zeros(len(words), np.uint8),
        profiles=np.array([readings[word].profile for word in words], np.uint16),
        costs=np.round(-10 * np.log10(frequencies)).astype(np.uint8),
        characters=characters,
        tagger=np.zeros((WEIGHT_ROWS, TAG_COUNT), np.int16),
        rules=read_rules(),
    )


def _bases(words: list[str], draft: Language) -> Iterable[tuple[str, str | None, bool]]:
    """Each word, the draft's word that the normaliser takes it for, and if by its suffix."""
    known = draft.words.tobytes().decode().split("\n")[:-1]
    normalizer = get_normalizer(draft, Steps(emoticons=False, sound_alikes=True))
    tokens = normalizer.read_words(normalizer.vocabulary.to_letters(RawTexts.of(words)))
    for word, token in zip(words, tokens[::2], strict=True):
        base = known[token["word"]] if 0 <= token["word"] < len(known) else None
        yield word, base, bool(token["flags"] & records.DERIVED)


def _plain(word: str) -> str:
    return word.translate(str.maketrans("áéíóúü", "aeiouu"))


def _names(tweets: list[str]) -> set[str]:
    """Words that are nearly always capitalised after a lower-case word."""
    seen, capitalised = Counter(), Counter()
    for tweet in tweets:
        for word in re.findall(r"(?<=[a-zñáéíóú] )\w+", tweet):
            seen[word.lower()] += 1
            capitalised[word.lower()] += word[0].isupper()
    return {word for word, count in seen.items() if capitalised[word] >= max(2, 0.85 * count)}


def _treebank_lemmas(readings: dict[str, Reading], treebank: list[Sentence]) -> None:
    """Where the treebank has seen a word often, its lemma settles what the rules guessed."""
    votes = defaultdict(Counter)
    for word in (word for sentence in treebank for word in sentence if word.form.islower()):
        slot = {"NOUN": "noun", "VERB": "verb"}.get(word.tag, "other")
        votes[word.form, slot][word.lemma] += 1
    for (form, slot), counts in votes.items():
        lemma, count = counts.most_common(1)[0]
        if count >= 3 and form in readings and lemma in readings and form not in _KEPT_APART:
            readings[form] = readings[form]._replace(**{slot: lemma})


def collect_words(treebank: list[Sentence], tweets: list[str]) -> Language:
    """A language with everything but tags."""
    listed = dict(DefaultDictionaryFactory().get_dictionary("es"))
    lemmas = {
        form: lemma
        for form, lemma in listed.items()
        if _SPANISH_WORD.fullmatch(form) and _SPANISH_WORD.fullmatch(lemma)
    }
    paradigms, characters = Paradigms(lemmas, _FREQUENCY), character_table()
    standard = [word for word in _FREQUENCY if word in lemmas and not _LAUGH.fullmatch(word)]
    readings = {word: paradigms.read(word) for word in standard}
    _treebank_lemmas(readings, treebank)
    readings |= {word: Reading(word, word, word, records.STANDARD) for word in ("gracias", "muy")}

    diminutives = {
        word
        for word, reading in readings.items()
        if re.search("...(it|ísim)[oa]s?$", word) and reading.verb == reading.noun
    }
    unlisted = [word for word in list(_FREQUENCY)[:_UNLISTED_RANK] if word not in readings]
    unlisted = [w for w in unlisted if _SPANISH_WORD.fullmatch(w) and not _LAUGH.fullmatch(w)]
    names = _names(tweets) | {word for word in unlisted if word.title() in listed}
    itself = {word: Reading(word, word, word, 0) for word in unlisted}
    basic = {word: reading for word, reading in readings.items() if word not in diminutives}
    # Lemmas come back into a draft, so diminutives must not stay as their own.
    basic = {word: r for word, r in basic.items() if not diminutives.intersection(r[:3])}
    for word, base, derived in _bases(sorted(diminutives) + unlisted, _language(basic, characters)):
        ratio = _FREQUENCY.get(base or "", 0) / _FREQUENCY[word]
        misspelt = base and (ratio >= _MISSPELLING_RATIO or _plain(word) == _plain(base))
        if word in itself and (word in names or not (derived or misspelt)):
            readings[word] = itself[word]
        elif derived and base in readings and (word in itself or ratio > _DIMINUTIVE_RATIO):
            readings[word] = readings[base]
    for word in names & readings.keys():
        readings[word] = readings[word]._replace(profile=readings[word].profile | records.PROPER)
    return _language(readings, characters)
