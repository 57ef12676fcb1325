"""Marking what a negation governs."""

from numpy import ndarray, uint64

from polaridad.text.compiled import helper, kernel
from polaridad.text.records import (
    AUXILIARY,
    CLAUSE,
    GOVERNED,
    IN_NEGATED_CLAUSE,
    IN_PHRASE,
    LAST_CONTENT_TAG,
    NEGATION,
    NUMBER,
    OPENS_HASHTAG,
    SPENT_CUE,
    YES,
)


@helper
def _negate_clause(tokens: ndarray, cue: int) -> int:
    """Mark the clause from a cue on, and give its end. Later cues add to the first."""
    at, auxiliary, seeking = cue + 1, -1, True
    while tokens[at]["role"] < CLAUSE and tokens[at]["kind"] <= NUMBER:
        token = tokens[at]
        if token["flags"] & OPENS_HASHTAG:
            break
        token["negation"] = IN_NEGATED_CLAUSE
        content = token["tag"] <= LAST_CONTENT_TAG or token["score"] != 0
        if token["role"] == NEGATION and not seeking:
            cue, auxiliary, seeking = at, -1, True
        elif token["role"] == AUXILIARY:
            auxiliary = at
        elif seeking and content and token["role"] <= YES and not token["flags"] & IN_PHRASE:
            token["negation"], seeking = GOVERNED, False
            for passed in tokens[cue:at]:
                if passed["role"] == NEGATION:
                    passed["negation"] = SPENT_CUE
        at += 1
    if seeking and auxiliary >= 0:  # `no lo es`
        tokens[auxiliary]["negation"], tokens[cue]["negation"] = GOVERNED, SPENT_CUE
    return at


@kernel
def mark_negation(tokens: ndarray) -> None:
    """`no es muy bonito` marks `bonito`, past clitics, auxiliaries and intensifiers."""
    at = 0
    while at < tokens.size:
        at = _negate_clause(tokens, at) if tokens[uint64(at)]["role"] == NEGATION else at + 1
