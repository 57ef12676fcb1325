"""Cutting cleaned texts into words, numbers, hashtags, links, emoticons and punctuation."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, int64, kernel, prefetch
from polaridad.runtime.hashing import (
    EMPTY_KEY,
    LOOK_AHEAD,
    PREFIX,
    extend,
    find,
    key_of,
    prefetch_key,
)
from polaridad.text.characters import DIGIT, EMOJI, END, JOINER, SPACE, SYMBOL, UPPER, Letters
from polaridad.text.hashtags import SCRATCH_SHAPE, HashtagWords, split_hashtag
from polaridad.text.links import address_end, name_end, retweet_end
from polaridad.text.records import (
    CAPITAL,
    EMOTICON,
    END_OF_TEXT,
    HASHTAG,
    LINK,
    NUMBER,
    PUNCTUATION,
    TOKEN,
    WORD,
    is_unknown_word,
    set_token,
)

_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF
_SKIPPED = 255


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
    if min(letters[start], letters[at]) >= _FIRST_FLAG_LETTER and (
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
            if stop > start + 1 or _read_emoticon(letters, kinds, start, emoticons)[0] <= stop:
                return NUMBER, stop, key_of(letters, start, stop)
        stop = address_end(letters, kinds, start, at)
        if stop > start:
            return LINK, stop, key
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
        if stop > start + 1 and _read_emoticon(letters, kinds, start, emoticons)[0] < stop:
            if letters[start] == ord("#"):
                return HASHTAG, stop, key_of(letters, start + 1, stop)
            return LINK, stop, key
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


@helper
def _is_gap(kind: int) -> bool:
    return (kind == SPACE) | (kind == END)


@kernel
def _split(
    letters: ndarray,
    kinds: ndarray,
    emoticons: ndarray,
    drop_links: bool,
    hashtags: HashtagWords,
    scratch: ndarray,
    tokens: ndarray,
    blank: ndarray,
) -> int:
    at = count = text = first = int64(0)
    retweet = extend(extend(EMPTY_KEY, ord("r")), ord("t"))
    while at < letters.size:
        start, key, kind = at, EMPTY_KEY, int64(WORD)
        while kinds[uint64(at)] <= DIGIT:
            key = extend(key, letters[uint64(at)])
            at += 1
        following = kinds[uint64(at)]
        if at > start:
            unusual = kinds[uint64(start)] == DIGIT or key == retweet
            if following == SYMBOL:
                unusual |= at == start + 1 or not _is_gap(kinds[uint64(at + 1)])
        elif following == SPACE:
            at += 1
            continue
        elif following == END:
            kind, at, unusual = END_OF_TEXT, at + 1, False
            blank[text], text, first = count == first, text + 1, count + 1
        else:
            unusual = following != SYMBOL or not _is_gap(kinds[uint64(at + 1)])
            if not unusual:
                kind, at, key = PUNCTUATION, at + 1, extend(key, letters[uint64(at)])
        if unusual:
            kind, at, key = _read_unusual(letters, kinds, start, at, key, emoticons)
            if kind == _SKIPPED or (kind == LINK and drop_links):
                continue
            if kind == LINK:
                key = key_of(letters, start, at)
            elif kind == HASHTAG:
                start += 1
                if hashtags.wanted and find(hashtags.every, key) < 0:
                    count = split_hashtag(
                        letters, kinds, start, at, hashtags, scratch, tokens, count
                    )
                    continue
        token = tokens[uint64(count)]
        set_token(token, kind, start, at, key, CAPITAL * (kinds[uint64(start)] == UPPER))
        count += 1
        at += kind != END_OF_TEXT and kinds[uint64(at)] == SPACE
    return count


@helper
def _none_if(condition: bool, word: int) -> int:
    """-1 or `word`, without a branch."""
    return word | -int64(condition)


@kernel
def _look_up(tokens: ndarray, index: ndarray, entries: ndarray, unknown: ndarray) -> int:
    count = 0
    for at in range(tokens.size):
        prefetch_key(index, tokens[uint64(min(at + LOOK_AHEAD, tokens.size - 1))]["key"])
        token = tokens[at]
        word = token["word"] = _none_if(token["kind"] == END_OF_TEXT, find(index, token["key"]))
        prefetch(entries, word)
        unknown[uint64(count)] = at
        count += is_unknown_word(token)
    return count


def look_up_words(tokens: ndarray, index: ndarray, entries: ndarray) -> ndarray:
    """Find in the vocabulary each token that is spelt as it is there; list the other words."""
    unknown = np.empty(tokens.size, np.uint32)
    return unknown[: _look_up(tokens, index, entries, unknown)]


def split_tokens(
    text: Letters, emoticons: ndarray, drop_links: bool, hashtags: HashtagWords
) -> ndarray:
    """`"rt @a: hola:) #sol"` has the tokens `hola`, `:)` and `sol`, a hashtag."""
    tokens, scratch = np.empty(text.letters.size, TOKEN), np.empty(SCRATCH_SHAPE, np.int64)
    count = _split(
        text.letters, text.kinds, emoticons, drop_links, hashtags, scratch, tokens, text.blank
    )
    return tokens[:count]
