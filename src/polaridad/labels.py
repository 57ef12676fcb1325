"""The six polarity levels, their coarser views, and the ways people spell them."""

import numbers
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from polaridad.errors import PolaridadError

LEVELS: dict[int, tuple[str, ...]] = {
    6: ("P+", "P", "NEU", "N", "N+", "NONE"),
    4: ("P", "NEU", "N", "NONE"),
    3: ("P", "NEU", "N"),
}

ASPECTS = (
    "general", "quality", "food", "staff", "time", "delivery", "price",
    "billing", "app", "cleanliness", "facilities", "location", "safety", "other",
)  # fmt: skip
EMOTIONS = ("joy", "sadness", "anger", "fear", "surprise", "disgust")
ADDED_COLUMNS = ("aspects", "emotions", "probabilities", "language")

_MERGED: dict[int, dict[str, str]] = {
    6: {},
    4: {"P+": "P", "N+": "N"},
    3: {"P+": "P", "N+": "N", "NONE": "NEU"},
}

_SPELLINGS = {
    "P+": "p+, pos+, muy positivo, muy positiva, very positive, strongly positive",
    "P": "p, pos, positivo, positiva, positive",
    "NEU": "neu, neutro, neutra, neutral, mixto, mixta, mixed",
    "N": "n, neg, negativo, negativa, negative",
    "N+": "n+, neg+, muy negativo, muy negativa, very negative, strongly negative",
    "NONE": "none, ninguno, ninguna, sin polaridad, sin sentimiento, sin opinion, no polarity",
}
_LEVEL_OF = {word: level for level, words in _SPELLINGS.items() for word in words.split(", ")}
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")
_LEVEL_OF_RATING = {1: "N+", 2: "N", 3: "NEU", 4: "P", 5: "P+"}
_RATING = re.compile(
    r"(?P<digit>[1-5])(?:[.,]00?)? ?(?:/ ?5|de 5|of 5)? ?(?:estrellas?|stars?|[★⭐])?"
    r"|(?P<stars>[★⭐]{1,5})☆*"
)


def parse_polarity(label: object) -> str | None:
    """The level that a label spells (`Muy_Positivo` is `P+`), or None if it spells none."""
    plain = unicodedata.normalize("NFKD", str(label).casefold()).replace("\u0301", "")
    return _LEVEL_OF.get(" ".join(plain.replace("_", " ").rstrip(".").split()))


def parse_polarities(labels: Iterable[object]) -> dict[object, str] | None:
    """Each distinct label's level, or None unless all of them are polarities."""
    levels = {label: parse_polarity(label) for label in set(labels)}
    known = {label: level for label, level in levels.items() if level}
    return known if len(known) == len(levels) else None


def parse_rating(label: object) -> int | None:
    """The rating from 1 to 5 that a label spells (`4`, `4.0`, `4/5`, `4 estrellas`, `★★★★☆`)."""
    found = _RATING.fullmatch(str(label).strip().casefold().replace("\ufe0f", ""))
    return found and (int(found["digit"]) if found["digit"] else len(found["stars"]))


def parse_ratings(labels: Iterable[str]) -> dict[str, int] | None:
    """Each distinct label's rating, or None unless all of them are ratings.

    Without a 5 among them, they could as well be a scale of three or four steps.
    """
    ratings = {label: parse_rating(label) or 0 for label in set(labels)}
    return ratings if all(ratings.values()) and 5 in ratings.values() else None


def level_of(label: object) -> str | None:
    """The level of a polarity or of a rating: 1 is `N+`, and 5 is `P+`."""
    return parse_polarity(label) or _LEVEL_OF_RATING.get(parse_rating(label) or 0)


def spelling_key(name: str) -> str:
    """The same for `Queja` and `queja`, `5` and `5.0`, and composed and decomposed accents."""
    key = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def label_key(label: str) -> str:
    """As `spelling_key`, and the same for `P` and `positivo`."""
    return parse_polarity(label) or spelling_key(label)


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """For each spelling of a label or a group, the one that most rows use."""
    usual: dict[str, str] = {}
    return {
        name: usual.setdefault(spelling_key(name), unicodedata.normalize("NFC", name.strip()))
        for name in sorted(counts, key=counts.__getitem__, reverse=True)
    }


def label_names(labels: Iterable[Any]) -> list[str]:
    """Each label by one name: its level if all are polarities, else its usual spelling."""
    if isinstance(labels, str | Mapping):
        raise PolaridadError(f"expected a label for each text, not a {type(labels).__name__}")
    spelt = [_spelt(label, row) for row, label in enumerate(_rows_of(labels), 1)]
    names: Mapping[Any, str] = parse_polarities(spelt) or usual_spellings(Counter(spelt))
    return [names[label] for label in spelt]


def _rows_of(labels: Any) -> Iterable[Any]:
    """A data frame would give its column names, and Arrow its own scalars."""
    if hasattr(labels, "to_pylist"):
        return labels.to_pylist()
    return labels.to_numpy() if hasattr(labels, "columns") else labels


def _spelt(label: Any, row: int) -> str:
    value = label.item() if getattr(label, "size", None) == 1 else label  # NumPy's own types
    is_missing = value is None or type(value).__name__ in ("NAType", "NaTType")
    if not is_missing and not isinstance(value, str | numbers.Number):
        raise PolaridadError(f"the label of text {row:,} is a {type(value).__name__}, not a name")
    if is_missing or value != value or not str(value).strip():
        raise PolaridadError(f"text {row:,} has no label: give it one or leave it out")
    return str(value)


def finest_levels(polarities: Iterable[str]) -> int:
    """The smallest scheme (3, 4 or 6 levels) that tells these polarities apart."""
    present = set(polarities)
    return min(count for count, names in LEVELS.items() if present <= set(names))


def coarsen(polarity: str, levels: int) -> str:
    """A polarity as seen at 6, 4 or 3 levels."""
    if levels not in _MERGED:
        raise PolaridadError(f"levels must be 6, 4 or 3, not {levels!r}")
    return _MERGED[levels].get(polarity, polarity)


def polarity_value(polarity: str, levels: int) -> float:
    """Where a polarity lies from -1 to 1; without the strong levels, P and N are the ends."""
    plain = 0.5 if levels == 6 else 1.0
    return {"P+": 1.0, "P": plain, "N": -plain, "N+": -1.0}.get(polarity, 0.0)
