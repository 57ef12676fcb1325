"""Adding columns to a pandas, Polars, Arrow or Spark table."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pyarrow as pa

from polaridad.errors import ColumnTaken, PolaridadError, listing

Columns = Callable[[Any, int | None], dict[str, pa.Array]]
"""From texts and a number of threads to the columns to add. For Spark, it must pickle."""
_SPARK_RESULTS = "_polaridad_results"


def annotate(frame: Any, column: str, columns_of: Columns, threads: int | None) -> Any:
    """A table of the same kind, with the result columns after its own."""
    library = _library_of(frame)
    if library == "polars" and hasattr(frame, "collect"):
        raise PolaridadError("expected a data frame, not a LazyFrame; call .collect() first")
    names = list(frame.column_names if library == "pyarrow" else frame.columns)
    if names.count(column) != 1:
        choices = listing([str(name) for name in names])
        raise PolaridadError(f"expected one column named {column!r} among {choices}")
    schema = pa.table(columns_of([], 1)).schema
    # Spark takes `Score` and `score` for the same column.
    folded = {name.lower() for name in names} if library == "pyspark" else ()
    if taken := [name for name in schema.names if name in names or name.lower() in folded]:
        raise PolaridadError(f'{ColumnTaken(taken[0])}; name ours apart, as with prefix="new_"')
    if library == "pyspark":
        return _annotate_spark(frame, column, columns_of, schema, threads or 1)
    added = columns_of(frame[column], threads)
    if library == "pandas":
        return frame.assign(**{name: cells.to_pandas().array for name, cells in added.items()})
    if library == "polars":
        import polars

        return frame.with_columns(polars.Series(name, cells) for name, cells in added.items())
    for name, cells in added.items():
        frame = frame.append_column(name, cells)
    return frame


def _library_of(frame: Any) -> str:
    for kind in type(frame).__mro__:
        library = kind.__module__.partition(".")[0]
        is_table = kind.__name__ in ("DataFrame", "LazyFrame", "Table", "RecordBatch")
        if is_table and library in ("pandas", "polars", "pyarrow", "pyspark"):
            return library
    raise PolaridadError(
        f"expected a pandas, Polars, Arrow or Spark table, not {type(frame).__name__}; "
        "for plain texts, use predict"
    )


@lru_cache(maxsize=4)
def _unpacked(shipped: bytes) -> Columns:
    """Spark reuses its Python workers, so each loads a model once however many tasks it runs."""
    return pickle.loads(shipped)


def _annotate_spark(
    frame: Any, column: str, columns_of: Columns, schema: pa.Schema, threads: int
) -> Any:
    """Only the texts cross into Python. Spark runs a task on each core, hence one thread each."""
    import pandas as pd
    from pyspark.sql.functions import col, pandas_udf
    from pyspark.sql.pandas.types import from_arrow_schema

    # A user's model pickles as the bytes of its file; Spark broadcasts a large closure by itself.
    shipped = pickle.dumps(columns_of)

    def assess(texts: pd.Series) -> pd.DataFrame:
        return pa.table(_unpacked(shipped)(texts, threads)).to_pandas()

    udf = pandas_udf(assess, from_arrow_schema(schema))  # type: ignore[call-overload]
    texts = col("`" + column.replace("`", "``") + "`").cast("string")
    # Named in the plan once: Spark Connect sends the whole function with each mention of it.
    together = frame.withColumn(_SPARK_RESULTS, udf(texts))
    return together.select("*", f"{_SPARK_RESULTS}.*").drop(_SPARK_RESULTS)
