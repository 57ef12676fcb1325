"""Faults of exports and of typing that hide a text's words. Each function lists its edits."""

import html
import re
from collections.abc import Iterator

Edit = tuple[int, int, str]
"""Where a stretch of the text starts and ends, and what to read in its place."""

_BYTES_LITERAL = re.compile(r"""\s*(b(['"])).*(\2)\s*""", re.DOTALL)
_CODE = re.compile(
    r"\\x([0-9a-f]{2})|\\u([0-9a-f]{4})|\\U(000[0-9a-f]{5})|<U\+((?:000[0-9a-f])?[0-9a-f]{4})>"
    r"|<(?!dd)([89a-f][0-9a-f])>",
    re.IGNORECASE,
)
_ESCAPES = re.compile(rf"""(?i:{_CODE.pattern})+|\\[nrt'"]""")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,10};)")
_WORD_OF_ANY_BYTES = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_TWO_HIGH_BYTES = re.compile(r"[^\x00-\x7f]{2}")
_BLOCKS = "p|br|div|li|ul|ol|h[1-6]|hr|tr|td|th|table|tbody|blockquote|quote|list|pre|html|body"
_INLINE = "a|b|i|u|s|em|strong|span|font|mark|small|big|sub|sup|del|strike|code|img|url|spoiler"
_TAG = re.compile(
    rf"[<\[]/?(?:({_BLOCKS})|{_INLINE})(?:(?:\s+[\w:-]+)*=[^<>\[\]]{{0,2000}})? ?/?[>\]]",
    re.IGNORECASE,
)
_SPACED = re.compile(
    r"(?<![\w.])(?:[A-ZÁÉÍÓÚÑ]([ .-])(?:[A-ZÁÉÍÓÚÑ]\1)+[A-ZÁÉÍÓÚÑ]"
    r"|[^\W\d_]([ .-])(?:[a-záéíóúñ]\2){2,}[a-záéíóúñ])(?!\w)"
)
_CENSORED = re.compile(r"(?<![^\s¡¿])[^\W\d_]+[01345$]{1,2}[^\W\d_](?:[^\W\d_]|[01345$]){1,20}\b")
_INCLUSIVE = re.compile(r"@(?<=[^\W\d_]@)(?=[sS]?(?!\.?\w))")
_LOOK_ALIKES = str.maketrans("01345$", "oieass")


def decode_escapes(text: str) -> Iterator[Edit]:
    r"""Python's `b'P\xc3\xa9simo'` and R's `<U+0001F621>` become the characters that they name."""
    literal = _BYTES_LITERAL.fullmatch(text)
    if literal:
        yield *literal.span(1), ""
    for run in _ESCAPES.finditer(text, 0, literal.start(3) if literal else len(text)):
        named = "".join(chr(int("".join(digits), 16)) for digits in _CODE.findall(run[0]))
        paired = named.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield *run.span(), paired or run[0][1].translate(str.maketrans("nrt", "\n\r\t"))
    if literal:
        yield *literal.span(3), ""


def decode_entities(text: str) -> Iterator[Edit]:
    """`p&eacute;simo &amp;gt;:(` becomes `pésimo >:(`."""
    for entity in _ENTITY.finditer(text):
        yield *entity.span(), html.unescape("&" + entity[1])


def fix_encoding(text: str) -> Iterator[Edit]:
    """`PÃ©simo` becomes `Pésimo`."""
    for word in _WORD_OF_ANY_BYTES.finditer(text):
        if _TWO_HIGH_BYTES.search(word[0]):
            import ftfy

            yield *word.span(), ftfy.fix_encoding(word[0])


def drop_tags(text: str) -> Iterator[Edit]:
    """`<b>` and `[b]` go, and `<br>` is a line break. `<malo>` is no tag, and stays."""
    for tag in _TAG.finditer(text):
        yield *tag.span(), "\n" if tag[1] else ""


def join_letters(text: str) -> Iterator[Edit]:
    """`F A T A L` becomes `FATAL`."""
    for word in _SPACED.finditer(text):
        yield *word.span(), word[0][::2]


def uncensor(text: str) -> Iterator[Edit]:
    """`b4sura` becomes `basura`."""
    for word in _CENSORED.finditer(text):
        yield *word.span(), word[0].translate(_LOOK_ALIKES)


def spell_inclusive(text: str) -> Iterator[Edit]:
    """`amig@s` becomes `amigos`."""
    for sign in _INCLUSIVE.finditer(text):
        yield *sign.span(), "o"
