"""Which texts are clearly not Spanish."""

import functools
import re
from typing import Any

from polaridad.runtime.batches import Texts, map_batches
from polaridad.text.cleaning import get_cleaner

SPANISH = "es"
_CANDIDATES = "es gl pt ca eu en fr it de nl ru ar zh ja ko"
_NOT_PROSE = re.compile(r"(?:https?://|www\.|pic\.twitter)\S+|[@#]\w+")
_STRETCHED = re.compile(r"(.)\1{2,}")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+(?:['’·][^\W\d_]+)*")
_CHARACTERS_READ = 1_000
_FEWEST_WORDS = 5
# How many times likelier another language must be. Galician is too near Spanish to be told from
# it in a tweet, but without it such tweets would pass for Portuguese.
_MARGINS = {SPANISH: 15, "gl": 1.2}


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_CANDIDATES.split())
    return identifier


def language_of(cleaned: str) -> str:
    """An ISO 639-1 code: `es`, unless the text is long enough and clearly in another language."""
    prose = _STRETCHED.sub(r"\1", _NOT_PROSE.sub(" ", cleaned[:_CHARACTERS_READ].lower()))
    words = dict.fromkeys(_WORD.findall(prose))
    if len(words) < _FEWEST_WORDS:
        return SPANISH
    chances = dict(_identifier().rank(f" {' '.join(words)} "))
    best = max(chances, key=chances.__getitem__)
    is_clear = all(chances[best] > margin * chances[near] for near, margin in _MARGINS.items())
    return best if is_clear else SPANISH


def languages_of(texts: Texts) -> list[str | None]:
    """The same for texts as they came, with None for a missing one."""
    batches, missing = map_batches(lambda batch: get_cleaner()(batch).strings(), texts, 1)
    languages: list[str | None] = [language_of(text) for batch in batches for text in batch]
    for row in missing:
        languages[row] = None
    return languages
