"""Line breaks, quotation marks and emphasis: in one tweet of five, too many to leave to Python."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, kernel
from polaridad.runtime.texts import RawTexts

_OTHER, _LETTER, _STOP, _SPACE, _BREAK, _QUOTE, _EMPHASIS = range(7)
_MEMBERS = {
    _STOP: ".!?…,;:",
    _SPACE: " \t\xa0",
    _BREAK: "\n\r\v\f\u2028\u2029",
    _QUOTE: '"“”„«»',
    _EMPHASIS: "*_~'‘’`",
}
_KINDS = np.array([_LETTER if chr(c).isalnum() else _OTHER for c in range(0x2031)], np.uint8)
for _kind, _members in _MEMBERS.items():
    _KINDS[list(map(ord, _members))] = _kind
_LONGEST_EMPHASIS = 300
_OPENS_A_NAME = tuple(map(ord, "@#/"))

SIGNS = [
    f"[{(_MEMBERS[_BREAK] + _MEMBERS[_QUOTE]).encode('unicode_escape').decode()}]",
    rf"\W [{_MEMBERS[_EMPHASIS]}]",
]


@helper
def _kind_of(character: int) -> int:
    return _KINDS[uint64(min(character, _KINDS.size - 1))]


@helper
def _needs_a_stop(line: ndarray) -> bool:
    """A line of nothing but mentions is no sentence."""
    for at in range(line.size):
        opens_word = _kind_of(line[at]) != _SPACE and (at == 0 or _kind_of(line[at - 1]) == _SPACE)
        if opens_word and line[at] != ord("@"):
            return _kind_of(line[-1]) != _STOP
    return False


@helper
def _run_end(text: ndarray, at: int) -> int:
    while at < text.size and _kind_of(text[at]) == _EMPHASIS:
        at += 1
    return at


@helper
def _closing_mark(text: ndarray, start: int) -> int:
    """Where the marks opened at `start` close, or -1 for the likes of `@a_b_` and `*-*`."""
    before = text[start - 1] if start else ord(" ")
    if _kind_of(before) in (_LETTER, _EMPHASIS) or before in _OPENS_A_NAME:
        return -1
    opened = _run_end(text, start)
    if opened == text.size or _kind_of(text[opened]) != _LETTER:
        return -1
    for at in range(opened, min(text.size, opened + _LONGEST_EMPHASIS)):
        if _kind_of(text[at]) == _EMPHASIS:
            closed = _run_end(text, at)
            ends_word = closed == text.size or _kind_of(text[closed]) != _LETTER
            return at if ends_word and _kind_of(text[at - 1]) in (_LETTER, _STOP) else -1
    return -1


@helper
def _rewrite(text: ndarray, written: ndarray, origins: ndarray) -> int:
    at = size = line = 0
    closing = -1
    while at < text.size:
        character = text[uint64(at)]
        kind, at = _kind_of(character), at + 1
        if kind < _BREAK:
            pass
        elif kind == _EMPHASIS:
            closing = closing if closing == at - 1 else _closing_mark(text, at - 1)
            if closing >= 0:
                at = _run_end(text, at)
                continue
        elif kind == _QUOTE:
            parts_words = size > 0 and at < text.size and _kind_of(text[at]) == _LETTER
            if not (parts_words and _kind_of(written[size - 1]) == _LETTER):
                continue
            character = np.uint32(ord(" "))
        else:
            while at < text.size and _SPACE <= _kind_of(text[at]) <= _QUOTE:
                at += 1
            while size > line and _kind_of(written[size - 1]) == _SPACE:
                size -= 1
            if at == text.size or size == line:
                continue
            if _needs_a_stop(written[line:size]):
                written[size], origins[size], size = ord("."), at - 1, size + 1
            character, line = np.uint32(ord(" ")), size + 1
        written[uint64(size)], origins[uint64(size)], size = character, at - 1, size + 1
    return size


@kernel
def _flatten(
    characters: ndarray,
    lengths: ndarray,
    chosen: ndarray,
    written: ndarray,
    new_lengths: ndarray,
    origins: ndarray,
) -> int:
    start = size = 0
    for number in range(lengths.size):
        text, target = characters[start : start + lengths[number]], written[size:]
        if chosen[number]:
            new_lengths[number] = _rewrite(text, target, origins)
        else:
            new_lengths[number] = text.size
            for at in range(text.size):
                target[at] = text[at]
        start, size = start + text.size, size + new_lengths[number]
    return size


def flatten(texts: RawTexts, chosen: ndarray) -> tuple[RawTexts, ndarray]:
    """In the texts whose `chosen` is not zero, `No *vayan*⏎"Fatal"` becomes `No vayan. Fatal`.

    Also gives, for the last of them, the place that each character came from.
    """
    written = np.empty(2 * texts.characters.size, np.uint32)
    lengths, origins = np.empty_like(texts.lengths), np.empty(written.size, np.int32)
    size = _flatten(*texts, chosen, written, lengths, origins)
    return RawTexts(written[:size], lengths), origins
