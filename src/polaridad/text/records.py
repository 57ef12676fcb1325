"""The two records that all steps share: a token of a text and a word of the vocabulary."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper

# What a token is. An END token closes each text, so steps need no other bounds.
WORD, HASHTAG, NUMBER, PUNCTUATION, EMOTICON, LINK, END_OF_TEXT = range(7)

TAGS = ("NOUN", "VERB", "ADJ", "ADV", "INTJ", "PRON", "DET", "ADP", "CONJ", "NUM", "X")
NOUN, VERB, ADJECTIVE, ADVERB, INTERJECTION, PRONOUN, DETERMINER, PREPOSITION, _, NUMERAL, OTHER = (
    range(len(TAGS))
)
LAST_CONTENT_TAG = INTERJECTION

# What a word does for negation and discourse; from CLAUSE on, it ends a clause.
ROLES = (
    *("plain", "courtesy", "yes", "clitic", "auxiliary", "intensifier", "negation"),
    *("clause", "pause", "concession", "contrast", "sentence", "question"),
)
PLAIN, COURTESY, YES, CLITIC, AUXILIARY, INTENSIFIER, NEGATION = range(7)
CLAUSE, PAUSE, CONCESSION, CONTRAST, SENTENCE, QUESTION = range(7, len(ROLES))

# How negation bears on a token. A ABSORBED one, such as a cue, lives on only in another's mark.
AFFIRMED, GOVERNED, NEAR_GOVERNED, IN_NEGATED_CLAUSE, ABSORBED = range(5)
STATED, CONCEDED, STRESSED, ASKED, REMOTE = range(5)

# A token's flags.
CAPITAL, EMPHATIC, OPENS_HASHTAG, IN_PHRASE, DERIVED, CLOSING, HOLDS_CUE = (
    1 << bit for bit in range(7)
)

# A word's profile: what its paradigm and its use say about it.
FINITE, INFINITIVE_OR_GERUND, PARTICIPLE, HAS_PLURAL, HAS_GENDER, PROPER, STANDARD, ONE_TAG = (
    1 << bit for bit in range(8)
)
FUNCTION_WORD = 1 << 8  # seen as something other than a noun, verb, adjective or adverb

LONGEST_WORD = 255

TOKEN = np.dtype(
    [
        ("key", np.uint64),  # of its letters; once described, of its term
        ("start", np.uint32),  # its place among the cleaned letters
        ("stop", np.uint32),
        ("word", np.int32),  # in the vocabulary, or -1
        ("lemma", np.int32),
        ("length", np.uint8),  # letters in use from `start`: steps shorten words in place
        ("kind", np.uint8),
        ("tag", np.uint8),
        ("role", np.uint8),
        ("negation", np.uint8),
        ("zone", np.uint8),
        ("score", np.int8),
        ("flags", np.uint8),
    ],
    align=True,
)

ENTRY = np.dtype(
    [
        ("key", np.uint64),  # of its lemma as it is written out
        ("lemma", np.int32),  # under its usual tag
        ("expansion", np.uint16),  # where an abbreviation's words start, or 0
        ("kind", np.uint8),
        ("tag", np.uint8),
        ("role", np.uint8),
        ("score", np.int8),
        ("profile", np.uint16),
    ],
    align=True,
)
_NUMBERS_PER_TOKEN = TOKEN.itemsize // 8


@helper
def set_token(token: np.void, kind: int, start: int, stop: int, key: uint64, flags: int) -> None:
    token["key"], token["start"], token["stop"] = key, start, stop
    token["word"] = token["lemma"] = -1
    longest = 1 if kind == PUNCTUATION else LONGEST_WORD  # `!!!` is written `!`
    token["length"], token["kind"], token["flags"] = min(stop - start, longest), kind, flags
    token["tag"] = token["role"] = token["negation"] = token["zone"] = token["score"] = 0


@helper
def copy_tokens(tokens: ndarray, start: int, stop: int, result: ndarray, count: int) -> int:
    """Append a run of tokens to the first `count` of `result`, and give the new count."""
    # As plain numbers they are copied several times faster than field by field.
    source, target = tokens.view(uint64), result.view(uint64)
    for at in range((stop - start) * _NUMBERS_PER_TOKEN):
        target[uint64(count * _NUMBERS_PER_TOKEN + at)] = source[
            uint64(start * _NUMBERS_PER_TOKEN + at)
        ]
    return count + stop - start


@helper
def is_unknown_word(token: np.void) -> bool:
    return (token["word"] < 0) & (token["kind"] <= HASHTAG)
