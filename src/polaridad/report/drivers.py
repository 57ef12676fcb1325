"""The words and hashtags behind each side of a report."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polaridad.models.explanation import Explanation
from polaridad.models.model import load
from polaridad.recipes import Steps
from polaridad.report.examples import excerpt
from polaridad.report.rows import AssessedRows, Side
from polaridad.runtime.texts import RawTexts
from polaridad.text import records
from polaridad.text.language import Language, spanish
from polaridad.text.normalizer import get_normalizer

_WORDS, _EMOJI, _HASHTAGS = 10, 6, 8
_LONGEST_TEXT, _LONGEST_PHRASE = 1_500, 40
# Characters to explain, by whether weights add up; if not, each word costs a prediction.
_BUDGET = {True: 600_000, False: 50_000}
_TWEET = 100
_REASONS, _MINOR = 3, 0.3
_HASHTAG = r"^(?P<tag>\d*\pL[\pL\pM\d_]*)"
_INSIDE = r"([\pL\d_&/])#", r"\1 "  # a sign inside a word, link or entity opens no hashtag
_HAS_WORD = re.compile(r"\w\w")
_STEPS = Steps(
    tagging=False,
    phonetics=False,
    ignore_accents=True,
    abbreviations=True,
    sound_alikes=True,
    lexicon=True,
)


class Drivers(NamedTuple):
    explained: int
    """How many of the side's texts the words rest on."""
    words: list[tuple[str, int]]
    emoji: list[tuple[str, int]]
    hashtags: list[tuple[str, int, int]]
    """Each with its texts on this side, and in all."""


def drivers(assessed: AssessedRows) -> list[Drivers]:
    found = []
    for side, hashtags in zip(assessed.sides, _hashtags(assessed), strict=True):
        explained, reasons = _commonest_reasons(assessed, side)
        words = [reason for reason in reasons if _HAS_WORD.search(reason[0])]
        emoji = [reason for reason in reasons if not _HAS_WORD.search(reason[0])]
        found.append(Drivers(explained, words[:_WORDS], emoji[:_EMOJI], hashtags))
    return found


def _commonest_reasons(assessed: AssessedRows, side: Side) -> tuple[int, list[tuple[str, int]]]:
    """In a seeded sample, with the forms of a word taken together."""
    additive = assessed.model.explain("").additive
    budget = _BUDGET[additive] / len(assessed.sides)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(side.rows))
    sign = -1 if assessed.polar and side.label == "N" else 1
    reasons = []
    for row in rows:
        text = excerpt(assessed.texts[row].as_py(), _LONGEST_TEXT)
        reasons.append(_reasons(_in_phrases(assessed.model.explain(text)), sign))
        budget -= max(len(text), _TWEET) * (1 if additive else np.clip(len(text) / _TWEET, 1, 4))
        if budget <= 0:
            break
    distinct = sorted({phrase for phrases in reasons for phrase in phrases})
    terms = _terms(distinct, assessed.model.pipeline.language or spanish())
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    force: dict[str, float] = defaultdict(float)
    for weights in reasons:
        for term, phrase in {terms[p]: p for p in weights if p in terms}.items():
            spellings[term][phrase] += 1
            force[term] += weights[phrase]
    ranked = sorted(spellings, key=lambda term: (-spellings[term].total(), -force[term]))
    return len(reasons), [(spellings[t].most_common(1)[0][0], spellings[t].total()) for t in ranked]


def _in_phrases(explanation: Explanation) -> Explanation:
    """Word by word, `no me gusta` would put `gusta` among the complaints."""
    if explanation.additive or not (phrases := load("fast").explain(explanation.text).parts):
        return explanation
    starts, ends = np.array([phrase[:2] for phrase in phrases]).T
    weights = np.zeros(len(phrases))
    for word in explanation.parts:
        overlaps = np.minimum(ends, word.end) - np.maximum(starts, word.start)
        weights[overlaps.argmax()] += word.weight * (overlaps.max() > 0)
    parts = [phrase._replace(weight=w) for phrase, w in zip(phrases, weights, strict=True)]
    return replace(explanation, parts=parts)


def _reasons(explanation: Explanation, sign: int) -> dict[str, float]:
    """The few parts that pushed hardest, and how hard. Hashtags are left to their own list."""
    parts = sorted(explanation.parts, key=lambda part: -sign * part.weight)[:_REASONS]
    return {
        _spelling(part.text): sign * part.weight
        for part in parts
        if sign * part.weight > max(_MINOR * sign * parts[0].weight, 0)
        and len(part.text) <= _LONGEST_PHRASE
        and not re.search(r"[#@]|://", explanation.text[max(part.start - 1, 0) : part.end])
    }


def _spelling(phrase: str) -> str:
    """Words lose their case; emoticons need it."""
    return " ".join(phrase.lower().split()) if _HAS_WORD.search(phrase) else phrase


def _terms(phrases: list[str], language: Language) -> dict[str, str]:
    """What each phrase counts as. Those made only of function words are left out."""
    if not phrases:
        return {}
    normalizer, raw = get_normalizer(language, _STEPS), RawTexts.of(phrases)
    tokens = normalizer.read_sentences(normalizer.vocabulary.to_letters(raw))
    owners = np.cumsum(tokens["kind"] == records.END_OF_TEXT)
    content = np.isin(tokens["tag"], [records.NOUN, records.VERB, records.ADJECTIVE])
    content &= (tokens["kind"] == records.WORD) & (tokens["role"] == records.PLAIN)
    worded = set(owners[(content & (tokens["length"] > 2)) | (tokens["score"] != 0)].tolist())
    pictures = set(owners[tokens["kind"] == records.EMOTICON].tolist())
    return {
        phrase: phrase.replace("\ufe0f", "") if at in pictures else lemmas or phrase
        for at, (phrase, lemmas) in enumerate(zip(phrases, normalizer(raw).strings(), strict=True))
        if at in worded or at in pictures
    }


def _hashtags(assessed: AssessedRows) -> list[list[tuple[str, int, int]]]:
    """From every row: for each side, the commonest of those whose texts are mostly on it."""
    rows = np.flatnonzero(pc.match_substring(assessed.texts, "#").to_numpy())
    texts = assessed.texts.take(rows).cast(pa.large_string()).combine_chunks()
    pieces = pc.list_slice(pc.split_pattern(pc.replace_substring_regex(texts, *_INSIDE), "#"), 1)
    found = pc.extract_regex(pieces.flatten(), _HASHTAG)
    spellings = found.drop_null().field("tag")
    rows = rows[pc.list_parent_indices(pieces).filter(found.is_valid()).to_numpy()]
    tags = pc.utf8_lower(spellings).dictionary_encode().indices.to_numpy().astype(np.int64)
    once = np.unique(tags * len(assessed.texts) + rows, return_index=True)[1]
    uses, users = tags[once], rows[once]
    totals, lists = np.bincount(uses), []
    for side in assessed.sides:
        counts = np.bincount(uses[side.rows[users]], minlength=totals.size)
        mostly = np.flatnonzero(2 * counts > totals)
        top = mostly[np.argsort(-counts[mostly], kind="stable")[:_HASHTAGS]]
        names = [f"#{spellings[at]}" for at in once[np.searchsorted(uses, top)]]
        lists.append(list(zip(names, counts[top].tolist(), totals[top].tolist(), strict=True)))
    return lists
