"""Finding columns by their usual Spanish and English names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc

from polaridad.errors import AmbiguousColumn, MissingColumn, NoLabels
from polaridad.tables.arrays import any_match, as_text, literal, strings


@dataclass(frozen=True)
class Role:
    """A kind of column: patterns for its name, surest first."""

    noun: str
    patterns: tuple[str, ...]


_TEXT = r"texto?s?|comentarios?|comments?|opinion(?:es|s)?|resenas?|reviews?|content|contenido"
_MAYBE_TEXT = (
    r"tweets?|tuits?|mensajes?|messages?|body|cuerpo|posts?|frases?|sentences?|feedback|caption"
)
_QUALIFIER = r"de|del|la|el|clientes?|usuario|customer|user|libre|original|completo|adicionales|raw"
_WORD = f"(?:{_TEXT}|{_MAYBE_TEXT}|{_QUALIFIER})"
_WEAK = r"respuestas?|answer|response|descripcion|description|observacion(?:es)?"
_DETAIL = (
    r"id|url|link|date|fecha|time|at|count|length|type|tipo|lang|language|idioma|title|titulo"
    r"|author|autor|name|source|status|score|rating|label|sentiment"
)

TEXT = Role(
    "text",
    (
        r"full ?text",
        _TEXT,
        f"(?:{_WORD} ?)*(?:{_TEXT})(?: ?{_WORD})*",
        _MAYBE_TEXT,
        f"(?:{_WEAK})(?: (?:{_QUALIFIER}))*",
    ),
)
# A text can begin like these names too, so they are no sign of a header.
_LONGER_NAME = rf"(?:{_TEXT}|{_MAYBE_TEXT})(?: (?!(?:{_DETAIL})\b)\w+)+"
_USUAL = replace(TEXT, patterns=(*TEXT.patterns[:-1], _LONGER_NAME))
_ANY_TEXT = replace(TEXT, patterns=(*_USUAL.patterns, TEXT.patterns[-1]))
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
    "full_text",
    "text",
)
"""Where X keeps a post's text, fullest first: it cuts the others short."""

_CERTAIN = r"(?:full ?)?texto?s?"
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
    return _only(candidates(names, role, wanted), names, role, wanted)


def find_text(table: pa.Table, wanted: str | None) -> str:
    """As `find_column`, for the text: what the columns hold counts too."""
    return _only(text_candidates(table, wanted), table.column_names, TEXT, wanted)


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


def _only(found: list[str], names: Sequence[str], role: Role, wanted: str | None) -> str:
    if len(found) == 1:
        return found[0]
    if wanted is not None and not found:
        raise MissingColumn(role.noun, wanted, list(names))
    raise AmbiguousColumn(role.noun, found or list(names))


def begins_like_a_text_name(cell: str) -> bool:
    start = f"(?:{_TEXT}|{_MAYBE_TEXT}|{_WEAK}) "
    return len(cell) <= _LONGEST_NAME and bool(re.match(start, plain(cell)))


def text_candidates(table: pa.Table, wanted: str | None) -> list[str]:
    """The columns with the best name for a text, and any that could as well hold it."""
    names = table.column_names
    if wanted is not None:
        return candidates(names, TEXT, wanted)
    found = _best_named(table)
    if len(found) != 1 or re.fullmatch(_CERTAIN, key := plain(found[0])):
        return found
    # `contenido` or `post` may hold a kind or a link instead.
    is_clear = re.match("coment|comment|opinion|resena|review", key) and candidates(found, TEXT)
    is_usual = candidates(found, _USUAL) and (is_clear or _holds_prose(table[found[0]]))
    rivals = [
        name
        for name in names
        if (candidates([name], _USUAL) if is_usual else not candidates([name], LABEL))
    ]
    return [
        name for name in names if name in found or (name in rivals and _holds_prose(table[name]))
    ]


def _best_named(table: pa.Table) -> list[str]:
    """A `comments` that counts or lists them gives way to the next best name."""
    names = table.column_names
    while found := candidates(names, _ANY_TEXT):
        doubtful = [name for name in found if not re.fullmatch(_CERTAIN, plain(name))]
        others = [name for name in doubtful if _holds_no_words(table[name])]
        names = [name for name in names if name not in others]
        if not others or (candidates(found, TEXT) and not candidates(names, _ANY_TEXT)):
            break
    return found


def _holds_prose(column: pa.ChunkedArray) -> bool:
    """Whether a fair share of the cells are phrases, unlike names, dates and codes."""
    cells = [cell for cell in as_text(column[:1000]).to_pylist() if cell and cell.strip()]
    phrases = pc.match_substring_regex(strings(cells), r"\pL\S* +\p{Ll}|(?:\pL\S* +){3}\pL")
    return 4 * (pc.sum(phrases).as_py() or 0) >= len(cells) > 0 and not _holds_no_words(column)


def _holds_no_words(column: pa.ChunkedArray) -> bool:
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
