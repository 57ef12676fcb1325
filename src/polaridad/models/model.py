"""A trained model, as users meet it."""

import functools
import io
import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from polaridad.errors import PolaridadError, UnknownAddition
from polaridad.labels import ADDED_COLUMNS
from polaridad.models.explanation import Explanation, explain
from polaridad.models.heads import EMOTIONS, OPINIONS, Head
from polaridad.models.pipeline import Pipeline
from polaridad.models.questions import Additions, Question
from polaridad.models.results import Probabilities, Results
from polaridad.models.storage import read_model, write_model
from polaridad.models.targets import Names, TargetsLike, named_targets, one_target
from polaridad.recipes import DEFAULT, Recipe
from polaridad.runtime.atomic import replacing
from polaridad.runtime.batches import Texts
from polaridad.text.language import DATA

BUNDLED = ("fast", "accurate")


def _is_one(texts: Texts) -> bool:
    """A bare string, or one cell of a column, perhaps a missing one."""
    return isinstance(texts, str) or not hasattr(texts, "__iter__")


class _Bundled(NamedTuple):
    """Stands for a bundled model on its way to Spark's workers, which have the file already."""

    name: str
    fingerprint: bytes

    def model(self) -> "Model":
        model = _bundled(self.name)
        if model._bundled_as != self:
            raise PolaridadError(
                f"this worker has another `{self.name}`: install the driver's polaridad on it"
            )
        return model


class Model:
    """Labels texts. It never changes, so threads and forked processes can share it.

    Methods work at the model's finest levels unless `levels` is 6, 4 or 3, and use every core
    unless `threads` says otherwise.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self._bundled_as: _Bundled | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.pipeline.head.labels

    classes_ = labels

    @property
    def levels(self) -> int | None:
        """6, 4 or 3; None if the labels are not polarities."""
        return self.pipeline.head.levels

    @property
    def recipe(self) -> Recipe:
        return self.pipeline.recipe

    def labels_at(self, levels: int | None) -> tuple[str, ...]:
        return self.pipeline.head.view(levels)[0]

    @property
    def heads(self) -> Mapping[str, Head]:
        """`polarity` and, in a model with the encoder, `opinions` and `emotions`."""
        return MappingProxyType(self.pipeline.heads)

    def assess(
        self,
        texts: Texts,
        levels: int | None = None,
        threads: int | None = None,
        *,
        add: Additions = None,
        targets: TargetsLike = None,
    ) -> Results:
        """Labels, confidence, score, probabilities and all else asked for, from one pass.

        `add` takes `opinions`, `aspects`, `emotions`, `probabilities` and `language`. `targets`
        gives each target's other names: `{"PSOE": ["socialistas", "@psoe"]}`.
        """
        self.labels_at(levels)  # refuse wrong levels before the work, not after
        question = Question.of(add, targets, self.pipeline.heads)
        found = self.pipeline.run([texts] if _is_one(texts) else texts, threads, question)
        return Results(self.pipeline, question, *found, levels)

    def predict(
        self,
        texts: Texts,
        levels: int | None = None,
        threads: int | None = None,
        *,
        target: Names | None = None,
    ) -> Any:
        """A list of labels, with None for a missing text; for a bare string, one label.

        With `target`, a name or a list of names for one thing, the polarity is towards that
        thing: P, NEU or N, or None for a text that does not name it.
        """
        if target is None:
            labels = self.assess(texts, levels, threads).names()
        else:
            results = self.assess(texts, levels, threads, targets=one_target(target))
            (labels,) = results.targets.values()
        return labels[0] if _is_one(texts) else labels

    def predict_proba(
        self, texts: Texts, levels: int | None = None, threads: int | None = None
    ) -> Probabilities:
        """A row for each text (for a bare string, just its row) and a column for each label."""
        results = self.assess(texts, levels, threads)
        rows = results.probabilities
        return Probabilities.of(rows[0] if _is_one(texts) else rows, results.labels)

    def opinions(self, texts: Texts, threads: int | None = None) -> Any:
        """For each text a list of `Opinion`, in its order; for a bare string, just its list."""
        opinions = self.assess(texts, threads=threads, add=OPINIONS).opinions
        return opinions[0] if _is_one(texts) else opinions

    def emotions(self, texts: Texts, threads: int | None = None) -> Probabilities:
        """As `predict_proba`, with a column for each emotion. A text may show several, or none."""
        rows = self.assess(texts, threads=threads, add=EMOTIONS).emotions
        return Probabilities.of(rows[0], rows.labels) if _is_one(texts) else rows

    def annotate(
        self,
        frame: Any,
        column: str,
        *,
        levels: int | None = None,
        prefix: str = "",
        threads: int | None = None,
        add: Additions = None,
        targets: TargetsLike = None,
        target: Names | None = None,
    ) -> Any:
        """A copy of a pandas, Polars, Arrow or Spark table with the result columns added.

        `add` and `targets` are as in `assess`, and `target` is as in `predict`.
        """
        from polaridad.tables.frames import annotate

        asked = Question.of(add, None, self.heads).add
        if OPINIONS in asked:
            raise UnknownAddition(OPINIONS, list(ADDED_COLUMNS))
        named = named_targets(targets) | named_targets(one_target(target))
        model = self._bundled_as or self
        columns = functools.partial(_columns, model, levels, asked, named, prefix)
        return annotate(frame, column, columns, threads)

    def explain(self, text: str, levels: int | None = None) -> Explanation:
        """How far each word, phrase and emoji of a text moved its result."""
        return explain(self.pipeline, text, levels)

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as scratch, scratch.open("wb") as file:
            write_model(self.pipeline, file)

    def __reduce__(self) -> tuple[Any, ...]:
        file = io.BytesIO()
        write_model(self.pipeline, file)
        return _from_bytes, (file.getvalue(),)

    def __repr__(self) -> str:
        return f"<polaridad model: {', '.join(self.labels)}>"


def _columns(
    model: Model | _Bundled,
    levels: int | None,
    add: Additions,
    targets: TargetsLike,
    prefix: str,
    texts: Texts,
    threads: int | None,
) -> dict[str, Any]:
    model = model.model() if isinstance(model, _Bundled) else model
    columns = model.assess(texts, levels, threads, add=add, targets=targets).columns()
    return {prefix + name: cells for name, cells in columns.items()}


def _from_bytes(saved: bytes) -> Model:
    return Model(read_model(io.BytesIO(saved), "the pickled model"))


def _from_path(path: Path) -> Model:
    with path.open("rb") as file:
        return Model(read_model(file, str(path)))


@functools.cache
def _bundled(name: str) -> Model:
    model = _from_path(DATA / f"{name}.model")
    model._bundled_as = _Bundled(name, model.pipeline.bias.tobytes())
    return model


def load(model: str | os.PathLike[str] = DEFAULT) -> Model:
    """A bundled model by its name, `fast` or `accurate`, or a saved one by its path."""
    if model in BUNDLED:
        return _bundled(str(model))
    if not Path(model).is_file():
        raise PolaridadError(f"no model {str(model)!r}: use {', '.join(BUNDLED)} or a model file")
    return _from_path(Path(model))
