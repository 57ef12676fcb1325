"""Finding a named thing in a text, and the polarity towards it."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from polaridad.errors import PolaridadError
from polaridad.models.heads import WordsHead
from polaridad.models.scorers import Pieces
from polaridad.runtime.texts import RawTexts
from polaridad.text.cleaning import get_cleaner

Names = str | Iterable[str]
TargetsLike = Mapping[str, Names] | Names | None
"""Each target with its other names; or just the targets."""

MOST_NAMES, LONGEST_NAME = 2_000, 200
_ACCENTS = "[\u0300-\u036f]*"
_IN_WORD = r"\w\u0300-\u036f"


class Target(NamedTuple):
    name: str
    mention: re.Pattern[str]


def _plain(letter: str) -> str:
    """`ñ` is a letter of its own: `Peña` is not `pena`."""
    return letter if letter in "ñÑ" else unicodedata.normalize("NFD", letter)[0]


@functools.cache
def _spellings() -> dict[str, str]:
    """For each plain letter, its patterns with any accent, composed or not."""
    accented: dict[str, str] = defaultdict(str)
    for letter in map(chr, range(ord("A"), 0x250)):
        accented[_plain(letter)] += letter if letter.isalpha() else ""
    patterns = {plain: f"[{all_}]{_ACCENTS}" for plain, all_ in accented.items() if all_}
    return patterns | {"ñ": "(?:ñ|n\u0303)", "n": f"[{accented['n']}](?!\u0303)"}


def _pattern(name: str) -> str:
    """`Real Madrid` is also `@real_madrid` and `#RealMadrid`."""
    words = [
        "".join(_spellings().get(_plain(letter), re.escape(letter)) for letter in word)
        for word in re.split(r"[\s-]+", unicodedata.normalize("NFC", name).lower().lstrip("@#"))
    ]
    tagged = "[@#]" + "_?".join(words)
    return tagged if name[0] in "@#" else tagged + "|" + r"[\s_-]{1,3}".join(words)


@functools.lru_cache(maxsize=256)
def _target(names: tuple[str, ...]) -> Target:
    # Texts are searched once cleaned, so `sector "fintech"` has lost its quotes.
    forms = {*names, *filter(str.strip, get_cleaner()(RawTexts.of(names)).strings())}
    choices = "|".join(map(_pattern, sorted(forms, key=lambda form: (-len(form), form))))
    whole = rf"(?<![{_IN_WORD}@#])(?:{choices})(?![{_IN_WORD}])"
    return Target(names[0], re.compile(whole, re.IGNORECASE))


def _listed(names: Names) -> list[str]:
    """One name or several, as a list."""
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    for name in given:
        if not isinstance(name, str) or not name.strip("@#- \t\n") or len(name) > LONGEST_NAME:
            raise PolaridadError(
                f"a target's name is a word or a phrase of up to {LONGEST_NAME} characters, "
                f"not {name!r:.60}"
            )
    return [str(name).strip() for name in given]


def one_target(names: Names | None) -> dict[str, list[str]]:
    """The target that has all these names, and is called by the first."""
    if names is None:
        return {}
    name, *others = _listed(names) or _listed("")
    return {name: others}


def named_targets(targets: TargetsLike) -> dict[str, list[str]]:
    if not isinstance(targets, Mapping):
        targets = dict.fromkeys(_listed(() if targets is None else targets), ())
    return {_listed([name])[0]: _listed(others) for name, others in targets.items()}


def as_targets(targets: TargetsLike) -> tuple[Target, ...]:
    names = [(name, *others) for name, others in named_targets(targets).items()]
    if sum(map(len, names)) > MOST_NAMES:
        raise PolaridadError(f"the targets have over {MOST_NAMES:,} names in all: ask for fewer")
    return tuple(map(_target, names))


def polarity_towards(target: Target, head: WordsHead, text: str, pieces: Pieces) -> str | None:
    """The mean of its mentions, each the mean of its pieces; None if the text has none."""
    spelt_out: list[np.ndarray] = []
    handles: list[np.ndarray] = []
    for mention in target.mention.finditer(text):
        starts, ends = pieces.places()
        first = int(np.searchsorted(ends, mention.start(), "right"))
        last = int(np.searchsorted(starts, mention.end()))
        # Addresses have no pieces. One that starts with the name, as `Booking.com`, still names it.
        if first >= last and not text[mention.start() - 1 : mention.start()].strip():
            first, last = max(first - 1, 0), min(first + 2, ends.size)
        if first < last:
            shares = head.polarity_shares(pieces.outputs[first:last]).mean(axis=0)
            (handles if mention[0].startswith("@") else spelt_out).append(shares)
    # The encoder reads all @handles alike, so it cannot tie one to what is said of the name.
    mentions = spelt_out or handles
    return head.polarities[np.sum(mentions, axis=0).argmax()] if mentions else None
