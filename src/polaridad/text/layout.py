"""Line breaks and quotation marks. One tweet in five has them, too many to leave to Python."""

import numpy as np
from numpy import ndarray, uint64

from polaridad.runtime.compilation import helper, kernel
from polaridad.runtime.texts import RawTexts

_BREAKS, _QUOTES, _STOPS = "\n\r\v\f\u2028\u2029", '"“”„«»', ".!?…,;:"
SIGN = f"[{(_BREAKS + _QUOTES).encode('unicode_escape').decode()}]"

_OTHER, _LETTER, _STOP, _SPACE, _BREAK, _QUOTE = range(6)
_KINDS = np.array([_LETTER if chr(c).isalnum() else _OTHER for c in range(0x2031)], np.uint8)
for _kind, _members in (_STOP, _STOPS), (_SPACE, " \t\xa0"), (_BREAK, _BREAKS), (_QUOTE, _QUOTES):
    _KINDS[list(map(ord, _members))] = _kind


@helper
def _kind_of(character: int) -> int:
    return _KINDS[uint64(min(character, _KINDS.size - 1))]


@helper
def _rewrite(text: ndarray, written: ndarray, origins: ndarray) -> int:
    size = line_end = 0
    previous, broken, quoted = _SPACE, False, False
    said = False  # whether the line holds more than mentions
    for at in range(text.size):
        kind = _kind_of(text[at])
        if kind >= _BREAK or (kind == _SPACE and broken):
            broken, quoted = broken or kind == _BREAK, kind == _QUOTE
            continue
        if broken and said and _kind_of(written[line_end - 1]) != _STOP:
            written[line_end], origins[line_end], size = ord("."), at - 1, line_end + 1
        if broken or (quoted and previous == kind == _LETTER):
            written[size], origins[size], size = ord(" "), at - 1, size + 1
            previous, said = _SPACE, said and not broken
        written[uint64(size)], origins[uint64(size)], size = text[at], at, size + 1
        if kind != _SPACE:
            line_end, said = size, said or (previous == _SPACE and text[at] != ord("@"))
        previous, broken, quoted = kind, False, False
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
    """In the texts whose `chosen` is not zero, `No "vayan"⏎Fatal` becomes `No vayan. Fatal`.

    Also gives, for the last of them, the place that each character came from.
    """
    written = np.empty(2 * texts.characters.size, np.uint32)
    lengths, origins = np.empty_like(texts.lengths), np.empty(written.size, np.int32)
    size = _flatten(*texts, chosen, written, lengths, origins)
    written.flags.writeable = False  # as other texts are, or each kernel would compile twice
    return RawTexts(written[:size], lengths), origins
