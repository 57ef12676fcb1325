"""Finding columns by their usual Spanish and English names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from polaridad.errors import PolaridadError
from polaridad.tables.arrays import any_match, as_text, literal


@dataclass(frozen=True)
class Role:
    """A kind of column: the option that names it, and patterns for its name, surest first."""

    noun: str
    option: str
    patterns: tuple[str, ...]


_TEXT = r"texto?s?|comentarios?|comments?|opinion(?:es|s)?|resenas?|reviews?|content|contenido"
_MAYBE_TEXT = (
    r"tweets?|tuits?|mensajes?|messages?|body|cuerpo|posts?|frases?|sentences?|feedback|caption"
)
_QUALIFIER = r"de|del|la|el|clientes?|usuario|customer|user|libre|original|completo|adicionales|raw"
_WORD = f"(?:{_TEXT}|{_MAYBE_TEXT}|{_QUALIFIER})"

TEXT = Role(
    "text",
    "--text-column",
    (
        r"full ?text",
        _TEXT,
        f"(?:{_WORD} ?)*(?:{_TEXT})(?: ?{_WORD})*",
        _MAYBE_TEXT,
        r"respuestas?|answer|response|descripcion|description|observaciones",
    ),
)
LABEL = Role(
    "label",
    "--label-column",
    (r"labels?|etiqueta|gold", r"polarity|polaridad|sentiment|sentimiento", r"class|clase|target"),
)
ID = Role("id", "", (r"id str", r"(?:tweet|status) ?id|id (?:del )?(?:tweet|tuit)", r"id"))

FULL_TEXTS = (
    "retweeted_status.extended_tweet.full_text",
    "retweeted_status.full_text",
    "retweeted_status.text",
    "extended_tweet.full_text",
    "note_tweet.text",
    "full_text",
    "text",
)
"""Where X keeps a post's text, fullest first: it cuts the others short."""

_LONGEST_NAME = 60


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
    if len(found) == 1:
        return found[0]
    if wanted is not None and not found:
        problem = f"there is no column {wanted!r}"
    else:
        problem = f"it is unclear which column holds the {role.noun}"
    raise PolaridadError(f"{problem}; choose with {role.option} from {listing(found or names)}")


def listing(names: Sequence[str]) -> str:
    """Names for a one-line message, with any control characters escaped."""
    return ", ".join(repr(name[:200]) for name in names[:100]) + (", ..." if names[100:] else "")


def text_names(table: pa.Table, wanted: str | None) -> list[str]:
    """The columns that may hold the text: a `comments` that counts or lists them does not."""
    names = table.column_names
    while wanted is None and (found := candidates(names, TEXT)):
        doubtful = [name for name in found if not plain(name).startswith("text")]
        others = [name for name in doubtful if _holds_no_prose(table[name])]
        rest = [name for name in names if name not in others]
        if not (others and candidates(rest, TEXT)):
            break
        names = rest
    return names


def _holds_no_prose(column: pa.ChunkedArray) -> bool:
    cells = as_text(column[:1000])
    plainly = pc.all(pc.match_substring_regex(cells, r'^(?:[\d.,\s]*|[\[{][\[{"\]].*)$')).as_py()
    return bool(plainly) and any_match(cells, r"\S")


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
    columns = [as_text(table[path]) for path in chosen]
    empty, missing = literal(""), literal(None)
    return pc.coalesce(*(pc.if_else(pc.equal(cells, empty), missing, cells) for cells in columns))
