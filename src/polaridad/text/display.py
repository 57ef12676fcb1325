"""The normaliser's work as text, for people to read."""

from collections.abc import Iterator

from polaridad.errors import PolaridadError
from polaridad.recipes import RecipeLike, Steps, get_recipe
from polaridad.runtime.batches import require_length
from polaridad.runtime.texts import RawTexts
from polaridad.text.cleaning import cleaner_for
from polaridad.text.language import spanish
from polaridad.text.normalizer import Normalized, get_normalizer
from polaridad.text.records import TAGS

# The steps that show in the text, in the order in which they act.
_VISIBLE_STEPS = (
    "disguises", "drop_links", "emoticons", "hashtags", "spelling", "abbreviations", "sound_alikes",
    "tagging", "lemmas", "mask_names", "merge_genders", "negation", "content_filter",
    "drop_punctuation", "phonetics",
)  # fmt: skip


def _normalized(text: str, steps: Steps) -> Normalized:
    if not isinstance(text, str):
        raise PolaridadError(f"expected a text, not {type(text).__name__}")
    require_length(len(text))
    return get_normalizer(spanish(), steps)(cleaner_for(steps)(RawTexts.of([text])))


def normalize(text: str, recipe: RecipeLike = "fast") -> str:
    """The text as a recipe's features see it: in `paper`, `ruidoooo :(` is `ruido _negativo`."""
    return _normalized(text, get_recipe(recipe).steps).strings()[0]


def normalize_by_steps(text: str, recipe: RecipeLike = "fast") -> Iterator[tuple[str, str]]:
    """Each step that the recipe takes, with the text after it."""
    wanted = vars(get_recipe(recipe).steps)
    so_far = wanted | dict.fromkeys(_VISIBLE_STEPS, False)
    yield "clean_up", _normalized(text, Steps(**so_far)).strings()[0]
    for step in filter(wanted.get, _VISIBLE_STEPS):
        so_far[step] = True
        normalized = _normalized(text, Steps(**so_far))
        (shown,) = normalized.strings()
        if step == "tagging":
            tags = normalized.tokens["tag"]
            shown = " ".join(
                f"{word}/{TAGS[tag]}" for word, tag in zip(shown.split(), tags, strict=False)
            )
        yield step, shown
