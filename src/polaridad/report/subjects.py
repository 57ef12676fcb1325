"""What opinions are about: `tarjeta`, `tarjetas` and `tarjeta de crédito` are one subject."""

import re
from collections import Counter
from collections.abc import Iterable

import snowballstemmer

_WORD = re.compile(r"[^\W\d_]\w+")
_FEWEST_FOR_A_NAME = 3
_NO_ACCENTS = str.maketrans("áéíóúàèìòùü", "aeiouaeiouu")
_NAME_NOTHING = re.compile(
    r"el|la|l[oa]s?|un[oa]?s?|[mts][iu]s?|est[eoa]s?|es[eoa]s?|tod[oa]s?|del?|al|en|no|muy|m[aá]s"
    r"|que|nada|me|se|les?|son|fue|con|sin|por|para|https?|www"
)


def head_word(words: str) -> str:
    """A Spanish phrase starts with the word that names the thing. Empty if it has none."""
    found = (match[0] for match in _WORD.finditer(words.lower()))
    return next((word for word in found if not _NAME_NOTHING.fullmatch(word)), "")


def stems(words: Iterable[str]) -> list[str]:
    """Accents go first, since many writers omit them. Snowball misses `apps` and `intereses`."""
    plain = (re.sub("ses$", "s", word.translate(_NO_ACCENTS)) for word in words)
    return [stem.removesuffix("s") for stem in snowballstemmer.stemmer("spanish").stemWords(plain)]


def subject_name(mentions: list[str]) -> str:
    """The phrase that most mentions use, or else the commonest form of their head word."""
    spellings = [" ".join(mention.split()) for mention in mentions]
    phrases = Counter(spelling.lower() for spelling in spellings)
    phrase, uses = phrases.most_common(1)[0]
    if 3 * uses < 2 * len(mentions):
        phrase = Counter(map(head_word, phrases.elements())).most_common(1)[0][0]
    # Any word may start a sentence, so only one that nearly always has capitals keeps them.
    spelt = Counter(re.findall(rf"(?i)(?<!\w){re.escape(phrase)}(?!\w)", "\n".join(spellings)))
    is_a_name = spelt.total() >= _FEWEST_FOR_A_NAME and 4 * spelt[phrase] < spelt.total()
    return spelt.most_common(1)[0][0] if is_a_name else phrase
