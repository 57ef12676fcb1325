"""How positive or negative Spanish texts are.

>>> import polaridad
>>> polaridad.load().predict("Pésimo servicio", levels=3)
'N'
"""

import importlib
from typing import TYPE_CHECKING, Any

from polaridad.errors import PolaridadError

if TYPE_CHECKING:
    from polaridad.learning.estimator import PolarityClassifier
    from polaridad.learning.training import train
    from polaridad.models.model import Model, load
    from polaridad.recipes import Recipe
    from polaridad.text.display import normalize

__all__ = ["Model", "PolaridadError", "PolarityClassifier", "Recipe", "load", "normalize", "train"]

# Each name is imported on first use, so that `polaridad --help` need not wait for numba.
_HOMES = {
    "Model": "models.model",
    "load": "models.model",
    "train": "learning.training",
    "PolarityClassifier": "learning.estimator",
    "Recipe": "recipes",
    "normalize": "text.display",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'polaridad' has no attribute {name!r}")
    return getattr(importlib.import_module(f"polaridad.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
