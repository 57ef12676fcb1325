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
    from polaridad.models.explanation import Explanation
    from polaridad.models.model import Model, load
    from polaridad.models.opinions import Opinion
    from polaridad.models.results import Results
    from polaridad.recipes import Block, Recipe, Steps
    from polaridad.text.display import normalize

__version__ = "0.2.0"
__all__ = [
    "Block", "Explanation", "Model", "Opinion", "PolaridadError", "PolarityClassifier", "Recipe",
    "Results", "Steps", "__version__", "load", "normalize", "train",
]  # fmt: skip

# Each name is imported on first use, so that `polaridad --help` need not wait for numba.
_HOMES = {
    **dict.fromkeys(["Model", "load"], "models.model"),
    **dict.fromkeys(["Block", "Recipe", "Steps"], "recipes"),
    "Explanation": "models.explanation",
    "Opinion": "models.opinions",
    "Results": "models.results",
    "train": "learning.training",
    "PolarityClassifier": "learning.estimator",
    "normalize": "text.display",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'polaridad' has no attribute {name!r}")
    return getattr(importlib.import_module(f"polaridad.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
