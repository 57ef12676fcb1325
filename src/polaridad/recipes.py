"""The settings of a pipeline, and the named recipes."""

import dataclasses
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from polaridad.errors import PolaridadError
from polaridad.runtime.atomic import replacing

_ACCEPTED: dict[str, Any] = {"float": int | float, "tuple": tuple}


class _Checked:
    """Settings that refuse, when made, a value that their annotations do not allow."""

    def __post_init__(self) -> None:
        for name, kind in type(self).__annotations__.items():
            value = getattr(self, name)
            if get_origin(kind) is Literal:
                if value not in get_args(kind):
                    choices = ", ".join(map(repr, get_args(kind)))
                    raise PolaridadError(f"{name} must be one of {choices}, not {value!r}")
            elif not isinstance(value, _ACCEPTED.get(kind.__name__) or kind):
                raise PolaridadError(f"{name} must be of type {kind.__name__}, not {value!r}")


@dataclass(frozen=True)
class Steps(_Checked):
    """Which steps the normaliser takes. The defaults are the paper's: a new step is off."""

    spelling: bool = True
    drop_links: bool = True
    emoticons: bool = True
    tagging: bool = True
    lemmas: bool = True
    content_filter: bool = True
    negation: bool = True
    phonetics: bool = True
    drop_punctuation: bool = True
    ignore_accents: bool = False
    hashtags: bool = False
    abbreviations: bool = False
    sound_alikes: bool = False
    mask_names: bool = False
    merge_genders: bool = False
    lexicon: bool = False
    discourse: bool = False
    disguises: bool = False


@dataclass(frozen=True)
class Block(_Checked):
    """One set of columns: which terms are counted, and how they are represented.

    A `lexicon` block counts the lexicon's hits in place of words, pairs and q-grams.
    """

    representation: Literal["tfidf", "lsi", "lda", "counts", "lexicon"] = "tfidf"
    words: bool = True
    pairs: bool = False
    qgrams: Literal[0, 2, 3, 4, 5, 6, 7] = 0
    topics: int = 400
    min_texts: int = 1
    scale: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if min(self.topics, self.min_texts) < 1 or not 0 < self.scale < 1e6:
            raise PolaridadError("a block's topics, min_texts and scale must be above zero")


@dataclass(frozen=True)
class Recipe(_Checked):
    """Everything that decides how a model is trained. The defaults are the paper's system."""

    steps: Steps = Steps()
    blocks: tuple[Block, ...] = (Block("lsi", qgrams=4), Block("tfidf", qgrams=5))
    classifier: Literal["svm", "logistic"] = "svm"
    strategy: Literal["ovr", "ovo"] = "ovr"
    c: float = 1.0
    start_from: Literal["", "fast", "accurate"] = ""
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.blocks or not 0 < self.c < 1e9 or not 0 <= self.seed < 2**32:
            raise PolaridadError("a recipe needs a block, a c above zero and a seed from 0 up")
        if self.strategy == "ovo" and self.classifier != "svm":
            raise PolaridadError('strategy = "ovo" needs classifier = "svm"')
        if self.start_from and self.classifier != "logistic":
            raise PolaridadError('start_from needs classifier = "logistic"; or set it to ""')

    def replace(self, **changes: Any) -> "Recipe":
        """A copy with some settings changed, steps too: `PAPER.replace(phonetics=False, c=2)`."""
        steps = {name: changes.pop(name) for name in Steps.__annotations__ if name in changes}
        if unknown := changes.keys() - Recipe.__annotations__.keys():
            raise PolaridadError(f"a recipe has no setting called {min(unknown)!r}")
        changes["steps"] = dataclasses.replace(changes.get("steps", self.steps), **steps)
        return dataclasses.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @staticmethod
    def from_dict(settings: dict[str, Any]) -> "Recipe":
        """The inverse of `to_dict`, for recipe files and model files alike.

        A setting left out is that of the recipe named by `base`. With no `base` it is that of
        `_UNSAID`, so a file means the same in every release.
        """
        changes = dict(settings)
        try:
            base = RECIPES[changes.pop("base")] if "base" in changes else _UNSAID
            if "blocks" in changes:
                changes["blocks"] = tuple(Block(**block) for block in changes["blocks"])
            return base.replace(**changes.pop("steps", {}), **changes)
        except (TypeError, KeyError) as error:
            raise PolaridadError(f"the recipe has a wrong setting: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the recipe as TOML."""
        import tomli_w

        with replacing(path) as scratch:
            scratch.write_text(tomli_w.dumps(self.to_dict()), encoding="utf-8")


PAPER = Recipe()
# This must never change: files that leave a setting out rest on it.
_UNSAID = Recipe(
    steps=Steps(
        tagging=False,
        content_filter=False,
        phonetics=False,
        drop_punctuation=False,
        ignore_accents=True,
        hashtags=True,
        abbreviations=True,
        sound_alikes=True,
        mask_names=True,
        merge_genders=True,
        lexicon=True,
        discourse=True,
    ),
    blocks=(
        Block("tfidf", pairs=True),
        Block("lexicon", scale=0.2),
    ),
    classifier="logistic",
    start_from="fast",
)
FAST = _UNSAID.replace(disguises=True)
RECIPES = {"fast": FAST, "paper": PAPER, "accurate": FAST.replace(start_from="accurate")}
DEFAULT = "accurate"
"""The model, and the recipe, for whoever names none."""

RecipeLike = Recipe | str | os.PathLike[str]


def get_recipe(recipe: RecipeLike) -> Recipe:
    """A recipe given as itself, by name, or as the path of a TOML file."""
    if isinstance(recipe, Recipe):
        return recipe
    if recipe in RECIPES:
        return RECIPES[str(recipe)]
    if not Path(recipe).is_file():
        raise PolaridadError(f"no recipe {str(recipe)!r}: use {', '.join(RECIPES)} or a TOML file")
    try:
        return Recipe.from_dict(tomllib.loads(Path(recipe).read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise PolaridadError(f"{recipe}: {error}") from None
