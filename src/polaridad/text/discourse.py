"""How much each part of a text counts: contrasts, concessions, questions, the closing sentence."""

from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, kernel
from polaridad.text.records import (
    ABSORBED,
    AFFIRMED,
    ASKED,
    CLOSING,
    CONCEDED,
    CONCESSION,
    CONTRAST,
    COURTESY,
    END_OF_TEXT,
    GOVERNED,
    HASHTAG,
    IN_PHRASE,
    LAST_CONTENT_TAG,
    NEGATION,
    PAUSE,
    PLAIN,
    PREPOSITION,
    PUNCTUATION,
    QUESTION,
    REMOTE,
    SENTENCE,
    STATED,
    STRESSED,
    YES,
)


@helper
def _answer_role(tokens: ndarray, at: int, longest: int) -> int:
    """YES or NEGATION if a short answer follows the question mark at `at`, or else PLAIN."""
    while tokens[at]["kind"] > HASHTAG and tokens[at]["kind"] != END_OF_TEXT:
        at += 1
        if tokens[at]["role"] == QUESTION:
            return PLAIN
    answer, words = PLAIN, 0
    while tokens[at]["role"] < SENTENCE and not (answer != PLAIN and tokens[at]["role"] >= PAUSE):
        token = tokens[at]
        words += token["kind"] <= HASHTAG and not token["flags"] & IN_PHRASE
        if words > longest or token["negation"] == GOVERNED:
            return PLAIN
        if token["role"] == NEGATION or (token["role"] == YES and answer == PLAIN):
            answer = token["role"]
        at += 1
    return PLAIN if tokens[at]["role"] == QUESTION else answer


@helper
def _settle_question(question: ndarray, answer: int) -> None:
    """A question counts as stated if the answer is yes, and as negated if it is no."""
    if answer != PLAIN:
        question[-1]["negation"] = ABSORBED
    for token in question[:-1]:
        token["zone"] = ASKED if answer == PLAIN else STRESSED
        content = token["tag"] <= LAST_CONTENT_TAG or token["score"] != 0
        if answer == NEGATION and content and token["negation"] == AFFIRMED:
            token["negation"] = GOVERNED


@helper
def _set_courtesy_aside(text: ndarray) -> None:
    """Around a complaint or a question, `buenos días` and `gracias` are manners, not praise."""
    has_business = False
    for token in text:
        has_business |= (
            (token["score"] < 0) | (token["role"] == NEGATION) | (token["role"] == QUESTION)
        )
    for at in range(text.size * has_business):
        if text[at]["role"] == COURTESY and text[at]["negation"] != GOVERNED:
            stop = at + 1
            while text[stop]["flags"] & IN_PHRASE:
                stop += 1
            if text[stop]["tag"] != PREPOSITION:  # `gracias por` is meant
                stop += text[stop]["kind"] == PUNCTUATION and text[stop]["role"] != QUESTION
                for formula in text[at:stop]:
                    formula["negation"], formula["score"] = ABSORBED, 0


@kernel
def mark_discourse(tokens: ndarray, longest_answer: int, recent_tokens: int) -> None:
    """In `caro, pero bueno` the first word is conceded and the last is stressed."""
    text = sentence = previous = unconceded = 0
    zone, conceding, courteous = STATED, False, False
    for at in range(tokens.size):
        token = tokens[uint64(at)]
        token["zone"] = CONCEDED if conceding else zone
        role = token["role"]
        courteous |= role == COURTESY
        if role < PAUSE:
            continue
        conceding = role == CONCESSION
        if role == CONTRAST:
            for earlier in tokens[unconceded:at]:
                earlier["zone"] = CONCEDED
            zone, unconceded = STRESSED, at
        elif role >= SENTENCE:
            if role == QUESTION:
                answer = _answer_role(tokens, at, longest_answer)
                _settle_question(tokens[sentence : at + 1], answer)
            if at > sentence + 1 or (at > sentence and tokens[sentence]["kind"] <= HASHTAG):
                previous = sentence
            if token["kind"] == END_OF_TEXT:
                for closing in tokens[previous:at]:
                    closing["flags"] |= CLOSING
                for remote in tokens[text : max(text, min(previous, at - recent_tokens))]:
                    remote["zone"] = REMOTE
                if courteous:
                    _set_courtesy_aside(tokens[text : at + 1])
                previous, text, courteous = at + 1, at + 1, False
            zone, sentence, unconceded = STATED, at + 1, at + 1
