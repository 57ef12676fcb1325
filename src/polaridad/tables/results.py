"""A model's answers as the columns that we add to a table."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from polaridad.errors import PolaridadError
from polaridad.tables.arrays import numbers, strings

FILE_DECIMALS = 4


def result_columns(
    results: Any, prefix: str = "", decimals: int | None = None
) -> dict[str, pa.Array]:
    """`polarity`, `confidence` and `score` from what `Model.assess` gives; null if no text."""
    present = results.codes >= 0
    columns = {f"{prefix}polarity": strings(results.labels).take(numbers(results.codes, present))}
    for name in ("confidence", "score"):
        if (values := getattr(results, name)) is not None:
            # Adding zero turns -0.0 into 0.0.
            values = values if decimals is None else np.round(values, decimals) + 0.0
            columns[prefix + name] = numbers(values, present)
    return columns


def check_free(added: Iterable[str], existing: Iterable[object], option: str) -> None:
    """Refuse to overwrite a column."""
    names = set(existing)
    for name in added:
        if name in names:
            raise PolaridadError(
                f"the input already has a column {name!r}; name ours apart, as with {option}"
            )
