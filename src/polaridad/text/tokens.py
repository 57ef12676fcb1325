"""Cutting cleaned texts into words, numbers, hashtags, links, emoticons and punctuation."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.text.characters import DIGIT, EMOJI, END, JOINER, SPACE, SYMBOL, UPPER, Cleaned
from polaridad.text.compiled import helper, kernel
from polaridad.text.hashing import EMPTY_KEY, PREFIX, extend, find, key_of
from polaridad.text.links import address_end, name_end, retweet_end
from polaridad.text.records import (
    CAPITAL,
    EMOTICON,
    END_OF_TEXT,
    HASHTAG,
    LINK,
    LONGEST_WORD,
    NUMBER,
    PUNCTUATION,
    TOKEN,
    WORD,
)

_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF
_SKIPPED = 255


@helper
def set_token(token: np.void, kind: int, start: int, stop: int, key: uint64, flags: int) -> None:
    token["key"], token["start"], token["stop"] = key, start, stop
    token["word"] = token["lemma"] = -1
    token["length"], token["kind"], token["flags"] = min(stop - start, LONGEST_WORD), kind, flags
    token["tag"] = token["role"] = token["negation"] = token["zone"] = token["score"] = 0


@helper
def _read_emoticon(
    letters: ndarray, kinds: ndarray, start: int, emoticons: ndarray
) -> tuple[int, uint64]:
    """The end and key of the longest emoticon at `start`; its end is `start` if there is none."""
    after_word = start > 0 and kinds[start - 1] <= DIGIT
    at, key, stop, found = start, EMPTY_KEY, start, EMPTY_KEY
    while kinds[at] != END:
        key = extend(key, letters[at])
        at += 1
        value = find(emoticons, key)
        if value < 0:
            break
        if value != PREFIX:
            end = at
            while letters[end] == letters[at - 1]:  # `:)))`
                end += 1
            if kinds[end] > DIGIT or not (after_word or kinds[end - 1] <= DIGIT):
                stop, found = end, key
    return stop, found


@helper
def _emoji_end(letters: ndarray, kinds: ndarray, start: int) -> int:
    at = start + 1
    if _FIRST_FLAG_LETTER <= min(letters[start], letters[at]) and (
        max(letters[start], letters[at]) <= _LAST_FLAG_LETTER
    ):
        return at + 1
    while kinds[at] == JOINER:
        at += 2 if kinds[at + 1] == EMOJI else 1
    return at


@helper
def _number_end(letters: ndarray, kinds: ndarray, at: int) -> int:
    """Times, decimals and dates are one number, so no emoticon is found in `10:30`."""
    while kinds[at] == DIGIT or (
        (ord(",") <= letters[at] <= ord(":")) and kinds[at - 1] == kinds[at + 1] == DIGIT
    ):
        at += 1
    return at


@helper
def _read_unusual(
    letters: ndarray, kinds: ndarray, start: int, at: int, key: uint64, emoticons: ndarray
) -> tuple[int, int, uint64]:
    """The kind, end and key of a token that may be more than the letters up to `at`."""
    if at > start:
        stop = retweet_end(letters, kinds, start)
        if stop > start:
            return _SKIPPED, stop, key
        if kinds[start] == DIGIT and kinds[at - 1] == DIGIT:
            stop = max(at, _number_end(letters, kinds, start))
            return NUMBER, stop, key_of(letters, start, stop)
        stop = address_end(letters, kinds, start, at)
        if stop > start:
            return LINK, stop, key_of(letters, start, stop)
        plural = letters[at] == ord("@") and letters[at + 1] == ord("s")
        if letters[at] == ord("@") and kinds[at + 1 + plural] > DIGIT:  # `amig@s`
            letters[at] = ord("o")
            return WORD, at + 1 + plural, key_of(letters, start, at + 1 + plural)
    elif kinds[start] == EMOJI and kinds[start + 1] != SYMBOL:
        stop = _emoji_end(letters, kinds, start)
        key = key_of(letters, start, stop)
        listed = 0 <= find(emoticons, key) < PREFIX
        return EMOTICON, stop, key if listed else extend(EMPTY_KEY, letters[start])
    elif letters[start] == ord("@") or letters[start] == ord("#"):
        stop = name_end(letters, kinds, start + 1)
        if stop > start + 1 and letters[start] == ord("#"):
            return HASHTAG, stop, key_of(letters, start + 1, stop)
        if stop > start + 1 and _read_emoticon(letters, kinds, start, emoticons)[0] < stop:
            return LINK, stop, key_of(letters, start, stop)
    stop, found = _read_emoticon(letters, kinds, start, emoticons)
    if stop > max(at, start + 1):
        return EMOTICON, stop, found
    if at > start:
        return WORD, at, key
    stop = start + 1
    if kinds[start] == EMOJI:
        return EMOTICON, stop, extend(EMPTY_KEY, letters[start])
    while letters[stop] == letters[start]:
        stop += 1
    if stop > start + 1 and (letters[start] == ord("#") or letters[start] == ord("@")):
        stop -= 1  # the last one may open a name
    return PUNCTUATION, stop, extend(EMPTY_KEY, letters[start])


@kernel
def _split(
    letters: ndarray, kinds: ndarray, emoticons: ndarray, drop_links: bool, tokens: ndarray
) -> int:
    at = count = 0
    while at < letters.size:
        start, key, kind = at, EMPTY_KEY, WORD
        while kinds[uint64(at)] <= DIGIT:
            key = extend(key, letters[uint64(at)])
            at += 1
        following = kinds[uint64(at)]
        if at == start and following == SPACE:
            at += 1
            continue
        if at == start and following == END:
            kind, at = END_OF_TEXT, at + 1
        elif (
            at == start
            or kinds[uint64(start)] == DIGIT
            or (following == SYMBOL and kinds[at + 1] != SPACE and kinds[at + 1] != END)
            or (following == SYMBOL and at == start + 1)
            or (following == SPACE and letters[uint64(at + 1)] == ord("@"))
        ):
            kind, at, key = _read_unusual(letters, kinds, start, at, key, emoticons)
            if kind == _SKIPPED or (kind == LINK and drop_links):
                continue
            start += kind == HASHTAG
        token = tokens[uint64(count)]
        set_token(token, kind, start, at, key, CAPITAL * (kinds[uint64(start)] == UPPER))
        if kind == PUNCTUATION:
            token["length"] = 1
        count += 1
        at += kind != END_OF_TEXT and kinds[uint64(at)] == SPACE
    return count


@kernel
def look_up_words(tokens: ndarray, index: ndarray) -> None:
    """Find in the vocabulary each token that is spelt as it is there."""
    for token in tokens:
        token["word"] = find(index, token["key"])


def split_tokens(text: Cleaned, emoticons: ndarray, drop_links: bool) -> ndarray:
    """`"rt @a: hola:) #sol"` has the tokens `hola`, `:)` and `sol`, a hashtag."""
    tokens = np.empty(text.letters.size, TOKEN)
    return tokens[: _split(text.letters, text.kinds, emoticons, drop_links, tokens)]
