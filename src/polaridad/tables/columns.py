"""Finding columns: the text by what it holds, the others by their usual names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.types import is_temporal

from polaridad.errors import AmbiguousColumn, MissingColumn, NoLabels
from polaridad.labels import parse_polarity
from polaridad.tables.arrays import as_text, is_number, literal


@dataclass(frozen=True)
class Role:
    """A kind of column: patterns for its name, surest first."""

    noun: str
    patterns: tuple[str, ...]


_CERTAIN = r"(?:full ?)?texto?s?"
_CLEAR = r"comentarios?|comments?|opinion(?:es|s)?|resenas?|reviews?"
_USUAL = (
    rf"texto?s?|{_CLEAR}|content|contenido|tweets?|tuits?|mensajes?|messages?|body|cuerpo|posts?"
    r"|frases?|sentences?|feedback|caption"
)
_WEAK = r"respuestas?|answer|response|descripcion|description|observacion(?:es)?"
_QUALIFIER = r"de|del|la|el|clientes?|usuario|customer|user|libre|original|completo|adicionales|raw"
_WORD = f"(?:{_USUAL}|{_QUALIFIER})"
_DETAIL = r"id|url|link|date|fecha|type|tipo|lang|language|idioma|title|titulo|author|autor|name"

TEXT = Role(
    "text",
    (
        r"full ?text",
        _CERTAIN,
        f"(?:{_WORD} ?)*(?:{_USUAL})(?: ?{_WORD})*",
        f"(?:{_WEAK})(?: (?:{_QUALIFIER}))*",
    ),
)
USUAL_TEXT = Role("text", TEXT.patterns[:-1])
# A text can begin like `Comentario sobre el hotel` too, so such a name is no proof of a header.
_LONGER = rf"(?:{_USUAL})(?: (?!(?:{_DETAIL})\b)\w+)+"
ANY_NAME = Role("", (*TEXT.patterns, rf"(?:{_USUAL}|{_WEAK}) .*|{_DETAIL}|nombre|usuario|user"))
LABEL = Role(
    "label",
    (r"labels?|etiqueta|gold", r"polarity|polaridad|sentiment|sentimiento", r"class|clase|target"),
)
DATE = Role(
    "date",
    (
        r"fecha|date|created ?at|creado|timestamp(?: ms)?|datetime|marca temporal",
        r"(?:fecha|date) .*|.* ?date",
    ),
)
GROUP = Role("group", ())
ID = Role("id", (r"id str", r"(?:tweet|status) ?id|id (?:del )?(?:tweet|tuit)", r"id"))

FULL_TEXTS = (
    "retweeted_status.extended_tweet.full_text",
    "retweeted_status.full_text",
    "retweeted_status.text",
    "extended_tweet.full_text",
    "note_tweet.text",
    "note_post.text",
    "full_text",
    "text",
)
"""Where X keeps a post's text, fullest first: it cuts the others short."""

_LONGEST_NAME = 60
_PHRASE = r"\pL\S* +\p{Ll}|(?:\pL\S* +){3}\pL"
# Numbers, links, JSON and dates, however many letters they have.
_NO_WORDS = (
    r'^(?:[\d\s.,:/+%TZ-]*|\s*https?://\S*\s*|[\[{][\[{"\]}].*|(?i:true|false)'
    r"|(?:\S+ )?\d\d? de \pL+(?: del? \d+)?|\w{3} \w{3} \d\d [\d:]{8} .*)$"
)
_FAR_MORE = 4


def plain(name: str) -> str:
    """A name without case, accents, punctuation, or the number that tells repeats apart."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).casefold()
    return " ".join(re.findall(r"[^\W_]+", re.sub(r" \(\d+\)$", "", letters)))


def candidates(names: Sequence[str], role: Role, wanted: str | None = None) -> list[str]:
    """The names that fit equally well, and better than the rest."""
    if wanted is not None:
        if wanted in names:
            return [wanted]
        return [name for name in names if plain(name) == plain(wanted) != ""]
    short = {name: plain(name) for name in names if len(name) <= _LONGEST_NAME}
    for pattern in role.patterns:
        if found := [name for name, key in short.items() if re.fullmatch(pattern, key)]:
            return found
    return []


def guess_column(names: Sequence[str], role: Role, wanted: str | None = None) -> str | None:
    """The column's name as the file spells it, or None if that is unclear."""
    found = candidates(names, role, wanted)
    return found[0] if len(found) == 1 else None


def find_column(names: Sequence[str], role: Role, wanted: str | None = None) -> str:
    """The column's name as the file spells it; if that is unclear, an error that lists them."""
    found = candidates(names, role, wanted)
    if wanted is not None and not found:
        raise MissingColumn(role.noun, wanted, list(names))
    if len(found) != 1:
        raise AmbiguousColumn(role.noun, found or list(names))
    return found[0]


def without_predictions(names: Sequence[str]) -> list[str]:
    """The `polarity` that `predict` wrote, with `confidence` beside it, is no true label."""
    return [name for name in names if name != "polarity" or "confidence" not in names]


def find_label(names: Sequence[str], wanted: str | None) -> str:
    """As `find_column`, for the true labels."""
    if wanted is None and len(others := without_predictions(names)) < len(names):
        names = others
        if not candidates(names, LABEL):
            raise NoLabels("'polarity' has 'confidence' beside it, so it holds predictions")
    return find_column(names, LABEL, wanted)


def text_candidates(table: pa.Table) -> list[str]:
    """The column that holds free text or, if several are as likely, all of those."""
    columns = zip(table.column_names, table.columns, strict=True)
    held = {name: _content(column) for name, column in columns}
    prose = [name for name, content in held.items() if content.kind == "prose"]
    named = [name for name, content in held.items() if _is_named_text(name, content.kind)]
    if any(re.fullmatch(_CERTAIN, plain(name)) for name in named):
        named = candidates(named, TEXT)
    if likely := named or prose:
        most = max(held[name].letters for name in likely)
        return [name for name in likely if _FAR_MORE * held[name].letters >= most]
    possible = [name for name, content in held.items() if content.kind != "values"]
    return candidates(possible, TEXT) or possible or list(held)


class _Content(NamedTuple):
    kind: Literal["empty", "values", "choices", "words", "prose"]
    letters: int = 0
    """Over the distinct cells, so that a stock phrase counts once."""


def _content(column: pa.ChunkedArray) -> _Content:
    if column.null_count < len(column) and (is_number(column.type) or is_temporal(column.type)):
        return _Content("values")
    cells = pc.utf8_slice_codeunits(as_text(column.drop_null()[:1000]), 0, 300)
    if not len(cells := cells.filter(pc.match_substring_regex(cells, r"\S"))):
        return _Content("empty")
    worded = cells.filter(pc.invert(pc.match_substring_regex(cells, _NO_WORDS)))
    distinct = pc.unique(worded).to_pylist()
    if all(map(parse_polarity, distinct)):
        return _Content("values")
    letters = sum(map(len, distinct))
    if _FAR_MORE * pc.sum(pc.match_substring_regex(worded, _PHRASE)).as_py() >= len(cells):
        return _Content("prose", letters)
    return _Content(
        "choices" if len(worded) >= 10 + _FAR_MORE * len(distinct) else "words", letters
    )


def _is_named_text(name: str, kind: str) -> bool:
    """`contenido` or `post` may hold a kind or a link instead; `comentario` may be terse."""
    key = plain(name)
    is_clear = re.match(_CLEAR, key) and kind in ("words", "empty")
    if re.fullmatch(_CERTAIN, key):
        return kind != "values"
    is_usual = candidates([name], USUAL_TEXT) or re.fullmatch(_LONGER, key)
    return bool(is_usual and (is_clear or kind == "prose"))


def unnested(table: pa.Table) -> pa.Table:
    """Each field of a struct as a column, with a name such as `note_tweet.text`."""
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def texts_of(table: pa.Table, name: str) -> pa.Array:
    """Each row's text, uncut; null for an empty cell."""
    names = table.column_names
    if name not in names:
        return pa.nulls(len(table), pa.string())
    chosen = [path for path in FULL_TEXTS if path in names] if name in FULL_TEXTS else [name]
    return reduce(pc.coalesce, (_empty_as_null(as_text(table[path])) for path in chosen))


def _empty_as_null(cells: pa.Array) -> pa.Array:
    empty = pc.equal(cells, literal(""))
    return pc.if_else(empty, literal(None), cells) if empty.true_count else cells
