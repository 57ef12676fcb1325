"""Marking what a negation governs."""

from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, int64, kernel
from polaridad.text.records import (
    ABSORBED,
    ADVERB,
    AUXILIARY,
    CLAUSE,
    DETERMINER,
    GOVERNED,
    HOLDS_CUE,
    IN_NEGATED_CLAUSE,
    IN_PHRASE,
    LAST_CONTENT_TAG,
    NEAR_GOVERNED,
    NEGATION,
    NUMBER,
    OPENS_HASHTAG,
    PRONOUN,
    YES,
)


@helper
def _is_cue(tokens: ndarray, at: int) -> bool:
    """In `no me gusta nada el sitio`, `nada` only adds to the negation before it."""
    if tokens[uint64(at)]["role"] != NEGATION:
        return False
    before, tag = tokens[at - 1], tokens[at]["tag"]
    after_negation = before["negation"] == GOVERNED or before["flags"] & IN_PHRASE
    return not (after_negation and tag in (ADVERB, PRONOUN) and tokens[at + 1]["tag"] == DETERMINER)


@helper
def _negate_clause(tokens: ndarray, cue: int, reach: int) -> int:
    """Mark the clause from a cue on, and give its end. Later cues add to the first."""
    at, auxiliary, seeking, reached = cue + 1, -1, True, -1
    while tokens[at]["role"] < CLAUSE and tokens[at]["kind"] <= NUMBER:
        token = tokens[at]
        if token["flags"] & HOLDS_CUE:  # `nada mal` is scored as negated already
            return at
        if token["flags"] & OPENS_HASHTAG:
            break
        token["negation"] = IN_NEGATED_CLAUSE
        if token["score"] and at <= reached:  # `no me trataron mal`
            token["negation"], reached = NEAR_GOVERNED, -1
        content = token["tag"] <= LAST_CONTENT_TAG or token["score"] != 0
        if not seeking and _is_cue(tokens, at):
            cue, auxiliary, seeking = at, -1, True
        elif token["role"] == AUXILIARY:
            auxiliary = at
        elif seeking and content and token["role"] <= YES and not token["flags"] & IN_PHRASE:
            token["negation"], seeking = GOVERNED, False
            reached = -1 if token["score"] else at + reach
            for passed in tokens[cue:at]:
                if passed["role"] == NEGATION:
                    passed["negation"] = ABSORBED
        at += 1
    if seeking and auxiliary >= 0:  # `no lo es`
        tokens[auxiliary]["negation"], tokens[cue]["negation"] = GOVERNED, ABSORBED
    return at


@kernel
def mark_negation(tokens: ndarray, reach: int) -> None:
    """`no es muy bonito` marks `bonito`, past clitics, auxiliaries and intensifiers."""
    at = int64(0)
    while at < tokens.size:
        at = _negate_clause(tokens, at, reach) if _is_cue(tokens, at) else at + 1
