"""A trained model, as users meet it."""

import functools
import io
import os
from pathlib import Path
from typing import Any, overload

from polaridad.errors import PolaridadError
from polaridad.models.explanation import Explanation, explain
from polaridad.models.parameters import Parameters
from polaridad.models.results import Probabilities, Results
from polaridad.models.storage import read_model, write_model
from polaridad.recipes import Recipe
from polaridad.runtime.atomic import replacing
from polaridad.runtime.batches import Texts
from polaridad.text.language import DATA

BUNDLED = ("fast", "accurate")


class Model:
    """Labels texts. It never changes, so threads and forked processes can share it.

    Methods work at the model's finest levels unless `levels` is 6, 4 or 3, and use every core
    unless `threads` says otherwise.
    """

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters

    @property
    def labels(self) -> tuple[str, ...]:
        return self.parameters.head.labels

    classes_ = labels

    @property
    def levels(self) -> int | None:
        """6, 4 or 3; None if the labels are not polarities."""
        return self.parameters.head.levels

    @property
    def recipe(self) -> Recipe:
        return self.parameters.recipe

    def labels_at(self, levels: int | None) -> tuple[str, ...]:
        return self.parameters.head.view(levels)[0]

    def assess(
        self, texts: Texts, levels: int | None = None, threads: int | None = None
    ) -> Results:
        """Labels, confidence, score and probabilities, from one pass over the texts."""
        return self.parameters.assess([texts] if isinstance(texts, str) else texts, levels, threads)

    @overload
    def predict(self, texts: str, levels: int | None = None, threads: int | None = None) -> str: ...
    @overload
    def predict(
        self, texts: Texts, levels: int | None = None, threads: int | None = None
    ) -> Any: ...
    def predict(self, texts: Texts, levels: int | None = None, threads: int | None = None) -> Any:
        """A list of labels, with None for a missing text; for a bare string, one label."""
        if not hasattr(texts, "__iter__"):  # one cell of a column, perhaps a missing one
            return self.assess([texts], levels).names()[0]
        names = self.assess(texts, levels, threads).names()
        return names[0] if isinstance(texts, str) else names

    def predict_proba(
        self, texts: Texts, levels: int | None = None, threads: int | None = None
    ) -> Probabilities:
        """A row for each text (for a bare string, just its row) and a column for each label."""
        results = self.assess(texts, levels, threads)
        rows = results.probabilities[0] if isinstance(texts, str) else results.probabilities
        probabilities = rows.view(Probabilities)
        probabilities.labels = results.labels
        return probabilities

    def annotate(
        self,
        frame: Any,
        column: str,
        *,
        levels: int | None = None,
        prefix: str = "",
        threads: int | None = None,
    ) -> Any:
        """A copy of a pandas, Polars, Arrow or Spark table with the result columns added."""
        from polaridad.tables.frames import annotate

        return annotate(self, frame, column, levels=levels, prefix=prefix, threads=threads)

    def explain(self, text: str, levels: int | None = None) -> Explanation:
        """How far each word, phrase and emoji of a text moved its result."""
        return explain(self.parameters, text, levels)

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as scratch, scratch.open("wb") as file:
            write_model(self.parameters, file)

    def __reduce__(self) -> tuple[Any, ...]:
        file = io.BytesIO()
        write_model(self.parameters, file)
        return _from_bytes, (file.getvalue(),)

    def __repr__(self) -> str:
        return f"<polaridad model: {', '.join(self.labels)}>"


def _from_bytes(saved: bytes) -> Model:
    return Model(read_model(io.BytesIO(saved), "the pickled model"))


def _from_path(path: Path) -> Model:
    with path.open("rb") as file:
        return Model(read_model(file, str(path)))


@functools.cache
def _bundled(name: str) -> Model:
    return _from_path(DATA / f"{name}.model")


def load(model: str | os.PathLike[str] = "fast") -> Model:
    """A bundled model by its name, `fast` or `accurate`, or a saved one by its path."""
    if model in BUNDLED:
        return _bundled(str(model))
    if not Path(model).is_file():
        raise PolaridadError(f"no model {str(model)!r}: use {', '.join(BUNDLED)} or a model file")
    return _from_path(Path(model))
