"""The normaliser's work as text, for people to read."""

from collections.abc import Iterator

from polaridad.errors import PolaridadError
from polaridad.recipes import RecipeLike, Steps, get_recipe
from polaridad.runtime.batches import map_batches
from polaridad.runtime.texts import RawTexts
from polaridad.text.language import spanish
from polaridad.text.normalizer import get_normalizer
from polaridad.text.records import TAGS

# The steps that show in the text, in the order in which they act.
_VISIBLE_STEPS = (
    *("drop_links", "emoticons", "hashtags", "spelling", "abbreviations", "sound_alikes"),
    *(
        "tagging",
        "lemmas",
        "mask_names",
        "merge_genders",
        "negation",
        "content_filter",
        "drop_punctuation",
    ),
    "phonetics",
)


def _normalize(text: str, steps: Steps) -> str:
    if not isinstance(text, str):
        raise PolaridadError(f"expected a text, not {type(text).__name__}")
    (normalized,), _ = map_batches(get_normalizer(spanish(), steps), [text])
    return normalized.strings()[0]


def normalize(text: str, recipe: RecipeLike = "fast") -> str:
    """The text as a recipe's features see it: in `paper`, `ruidoooo :(` is `ruido _negativo`."""
    return _normalize(text, get_recipe(recipe).steps)


def normalize_by_steps(text: str, recipe: RecipeLike = "fast") -> Iterator[tuple[str, str]]:
    """Each step that the recipe takes, with the text after it."""
    wanted = vars(get_recipe(recipe).steps)
    so_far = wanted | dict.fromkeys(_VISIBLE_STEPS, False)
    yield "clean_up", _normalize(text, Steps(**so_far))
    for step in filter(wanted.get, _VISIBLE_STEPS):
        so_far[step] = True
        shown = _normalize(text, Steps(**so_far))
        if step == "tagging":
            tags = get_normalizer(spanish(), Steps(**so_far))(RawTexts.of([text])).tokens["tag"]
            shown = " ".join(
                f"{word}/{TAGS[tag]}" for word, tag in zip(shown.split(), tags, strict=False)
            )
        yield step, shown
