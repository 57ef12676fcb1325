"""The table of what each Unicode character is, and how we write it."""

import re
import unicodedata

import emoji
import numpy as np

from polaridad.text import characters as kinds

_DECORATED = re.compile(r"LATIN (?:LETTER SMALL CAPITAL|(?:CAPITAL|SMALL) LETTER) ([A-Z])$")
_LOOK_ALIKES = str.maketrans("àèìòù’‘´`“”«»−ª", "áéíóú''''\"\"\"\"-a")
_EMOJI = {text[0] for text in emoji.EMOJI_DATA} - set("#*0123456789©®™")
_EMOJI |= set(map(chr, [*range(0x2600, 0x27C0), *range(0x1F000, 0x1FB00)]))
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_BUTTONS = set("🅰🅱🅾🅿Ⓜ")


def _describe(character: str) -> tuple[int, str]:
    category = unicodedata.category(character)
    if character == "\u200d":
        return kinds.JOINER, character
    if category == "Cf" or ord(character) in _SKIN_TONES:
        return kinds.INVISIBLE, character
    if category[0] == "M":
        return kinds.MARK, character
    if category[0] == "Z" or category == "Cc":
        return kinds.SPACE, " "
    if category == "Cs":
        return kinds.SYMBOL, "\ufffd"
    decorated = _DECORATED.search(unicodedata.name(character, ""))
    if character in _EMOJI and not decorated and character not in _BUTTONS:
        return kinds.EMOJI, character
    plain = decorated[1] if decorated else unicodedata.normalize("NFKC", character)
    plain = plain if len(plain) == 1 else character
    letter = plain.lower()[0].translate(_LOOK_ALIKES)
    if ord(letter) > 255 and unicodedata.normalize("NFD", letter)[0].isascii():
        letter = unicodedata.normalize("NFD", letter)[0]
    if letter.isalpha():
        return kinds.UPPER if character.isupper() else kinds.LOWER, letter
    return (kinds.DIGIT if letter.isdecimal() else kinds.SYMBOL), letter


def character_table() -> np.ndarray:
    described = map(_describe, map(chr, range(kinds.TABLE_SIZE)))
    return np.array([kind << kinds.KIND_SHIFT | ord(c) for kind, c in described], np.uint32)
