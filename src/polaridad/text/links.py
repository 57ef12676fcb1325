"""Where mentions, URLs, e-mail addresses and retweet marks end."""

from numpy import ndarray

from polaridad.runtime.compilation import helper
from polaridad.runtime.texts import code_points
from polaridad.text.characters import DIGIT, END, SPACE, SYMBOL, UPPER

_LONGEST_HOST = 64
_SCHEME, _WEB, _RETWEET = code_points("://"), code_points("www."), code_points("rt ")
_COM, _ORG, _NET = code_points(".com"), code_points(".org"), code_points(".net")


@helper
def _begins(letters: ndarray, at: int, prefix: ndarray) -> bool:
    size = 0
    while size < prefix.size and letters[at + size] == prefix[size]:
        size += 1
    return size == prefix.size


@helper
def name_end(letters: ndarray, kinds: ndarray, at: int) -> int:
    """The end of a user's or a hashtag's name."""
    while kinds[at] <= DIGIT or letters[at] == ord("_"):
        at += 1
    return at


@helper
def retweet_end(letters: ndarray, kinds: ndarray, start: int) -> int:
    """The end of `RT @name:`, or `start` if that is not what stands there."""
    if not (_begins(letters, start, _RETWEET) and letters[start + 3] == ord("@")):
        return start
    stop = name_end(letters, kinds, start + 4)
    return stop + (letters[stop] == ord(":"))


@helper
def _is_address(letters: ndarray, kinds: ndarray, start: int, word_end: int) -> bool:
    if _begins(letters, start, _WEB) or (
        word_end - start >= 3 and _begins(letters, word_end, _SCHEME) and kinds[word_end + 3] != END
    ):
        return True
    at, mail, dot = word_end, False, -1
    while at < start + _LONGEST_HOST and kinds[at] == SYMBOL and kinds[at + 1] <= DIGIT:
        if letters[at] == ord("."):
            dot = at
        elif letters[at] == ord("@"):
            mail, dot = True, -1
        elif letters[at] != ord("-"):
            break
        at += 1
        while kinds[at] <= DIGIT:
            at += 1
    if dot < 0 or not 3 <= at - dot <= 4 or kinds[dot + 1] > UPPER:
        return False
    common = _begins(letters, dot, _COM) or _begins(letters, dot, _ORG)
    return mail or common or _begins(letters, dot, _NET) or letters[at] == ord("/")


@helper
def address_end(letters: ndarray, kinds: ndarray, start: int, word_end: int) -> int:
    """The end of the URL or address that begins with this word, or `start` if none does."""
    if not _is_address(letters, kinds, start, word_end):
        return start
    stop = word_end
    while kinds[stop] <= SYMBOL and kinds[stop] != SPACE:
        stop += 1
    return stop
