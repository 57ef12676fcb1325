"""Adding a model's answers to a pandas, Polars, Arrow or Spark table."""

import pickle
from functools import lru_cache
from typing import Any, Protocol

import pyarrow as pa

from polaridad.errors import PolaridadError, listing
from polaridad.tables.results import check_free, result_columns


class Assessor(Protocol):
    """What this layer needs of a model."""

    def assess(self, texts: Any, levels: int | None = None, threads: int | None = None) -> Any: ...


def annotate(
    model: Assessor,
    frame: Any,
    column: str,
    *,
    levels: int | None = None,
    prefix: str = "",
    threads: int | None = None,
) -> Any:
    """A table of the same kind, with the result columns after its own."""
    library = _library_of(frame)
    if library == "polars" and hasattr(frame, "collect"):
        raise PolaridadError("expected a data frame, not a LazyFrame; call .collect() first")
    names = list(frame.column_names if library == "pyarrow" else frame.columns)
    if names.count(column) != 1:
        choices = listing([str(name) for name in names])
        raise PolaridadError(f"expected one column named {column!r} among {choices}")
    schema = pa.table(result_columns(model.assess([], levels), prefix)).schema
    # Spark takes `Score` and `score` for the same column.
    folded = {name.lower() for name in names} if library == "pyspark" else ()
    taken = [name for name in schema.names if name.lower() in folded]
    check_free(schema.names, names + taken, 'prefix="new_"')
    if library == "pyspark":
        return _annotate_spark(model, frame, column, schema, levels, prefix, threads or 1)
    added = result_columns(model.assess(frame[column], levels, threads), prefix)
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
def _unpacked(shipped: bytes) -> Assessor:
    """Spark reuses its Python workers, so each loads a model once however many tasks it runs."""
    return pickle.loads(shipped)


def _annotate_spark(
    model: Assessor,
    frame: Any,
    column: str,
    schema: pa.Schema,
    levels: int | None,
    prefix: str,
    threads: int,
) -> Any:
    """Only the texts cross into Python. Spark runs a task on each core, hence one thread each."""
    from pyspark.sql.functions import arrow_udf
    from pyspark.sql.pandas.types import from_arrow_schema

    # A model pickles as the bytes of its file, and Spark broadcasts a large closure by itself.
    shipped = pickle.dumps(model)

    def assess(texts: pa.Array) -> pa.Array:
        added = result_columns(_unpacked(shipped).assess(texts, levels, threads), prefix)
        return pa.StructArray.from_arrays(list(added.values()), names=list(added))

    texts = frame["`" + column.replace("`", "``") + "`"].cast("string")
    results = arrow_udf(assess, from_arrow_schema(schema))(texts)  # type: ignore[call-overload]
    return frame.select("*", *(results[name].alias(name) for name in schema.names))
