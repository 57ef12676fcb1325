"""Texts as callers hold them, cut into batches of code points and worked on by threads."""

import math
import numbers
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy import ndarray

from polaridad.errors import MAX_TEXT_LENGTH, PolaridadError
from polaridad.runtime.checkpoints import checkpoint
from polaridad.runtime.texts import RawTexts, code_points
from polaridad.runtime.threads import map_in_threads, thread_count

Texts = Any
"""Any iterable of texts: a list, a generator, a pandas or Polars series, an Arrow array."""

_Result = TypeVar("_Result")
BATCH_CHARACTERS = 200_000
_MOST_CHARACTERS = 400_000
_TEXTS_MEASURED = 64
# What a text costs apart from its length.
_CHARACTERS_A_TEXT = 20
_NONE_MISSING: ndarray = np.empty(0, np.int64)


def as_sequence(texts: Texts) -> Any:
    """A list, or an Arrow array of large strings."""
    if isinstance(texts, list):
        return texts
    single = isinstance(texts, str | bytes | dict) or getattr(texts, "shape", None) == ()
    if single or not hasattr(texts, "__iter__"):
        raise PolaridadError(f"expected several texts, such as a list, not {type(texts).__name__}")
    if len(getattr(texts, "shape", ())) == 2:
        if texts.shape[1] != 1:
            raise PolaridadError("expected one column of texts, not a table: pick it first")
        return np.asarray(texts, dtype=object)[:, 0].tolist()
    dtype = getattr(texts, "dtype", None)
    holds_objects = getattr(dtype, "kind", "") == "O" and getattr(dtype, "storage", "") != "pyarrow"
    if isinstance(texts, ndarray) or holds_objects:
        return texts.tolist()
    if hasattr(texts, "__arrow_c_stream__") or hasattr(texts, "__arrow_c_array__"):
        import pyarrow as pa

        try:
            column = pa.chunked_array(texts)
            if pa.types.is_dictionary(column.type):  # Arrow cannot unpack Polars' own kind
                column = column.cast(pa.dictionary(pa.int64(), pa.large_string()))
            if pa.types.is_floating(column.type):  # a NaN is missing, not the text "nan"
                return column.to_pylist()
            return column.cast(pa.large_string())
        except pa.ArrowException as error:
            raise PolaridadError(f"expected texts: {error}") from None
    return list(texts)


def _text_or_none(value: object, row: int) -> str | None:
    """A cell as text, or None if it is missing."""
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, numbers.Real):  # a cell such as `10` in a column of comments
        return None if value != value else str(value)
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    raise PolaridadError(f"expected a text, not {type(value).__name__}, in row {row:,}")


def _from_list(texts: Sequence[Any], start: int) -> tuple[RawTexts, ndarray]:
    try:
        return RawTexts.of(texts), _NONE_MISSING
    except TypeError:
        cells = [_text_or_none(text, row) for row, text in enumerate(texts, start + 1)]
        missing = np.flatnonzero([cell is None for cell in cells])
        return RawTexts.of([cell or "" for cell in cells]), missing


def _from_arrow(texts: Any) -> tuple[RawTexts, ndarray]:
    import pyarrow.compute as pc

    missing = _NONE_MISSING
    if texts.null_count:
        missing, texts = np.from_dlpack(pc.indices_nonzero(texts.is_null())), texts.fill_null("")
    texts = texts.combine_chunks()
    _, offsets, data = texts.buffers()
    first, last = np.frombuffer(offsets, np.int64)[[texts.offset, texts.offset + len(texts)]]
    whole = str(memoryview(data)[first:last], "utf-8") if last > first else ""
    lengths = np.from_dlpack(pc.utf8_length(texts)).copy()
    return RawTexts(code_points(whole), lengths), missing.astype(np.int64)


def require_length(characters: int) -> None:
    if characters > MAX_TEXT_LENGTH:
        raise PolaridadError(
            f"a text has {characters:,} characters and the limit is {MAX_TEXT_LENGTH:,}: split it"
        )


def _pieces(texts: RawTexts) -> Iterator[RawTexts]:
    """Long texts go a few at a time, which bounds the memory in use."""
    if texts.characters.size <= _MOST_CHARACTERS:
        yield texts
        return
    require_length(texts.lengths.max())
    starts = texts.lengths.cumsum() - texts.lengths
    cuts = np.flatnonzero(np.diff(starts // _MOST_CHARACTERS)) + 1
    yield from map(
        RawTexts, np.split(texts.characters, starts[cuts]), np.split(texts.lengths, cuts)
    )


def _batch_starts(rows: Any, threads: int, characters: int) -> range:
    """Batches of up to about so many characters, going by a sample, and as many for each thread."""
    if len(rows) <= 1:
        return range(1)
    sample = [rows[at] for at in range(0, len(rows), len(rows) // _TEXTS_MEASURED + 1)]
    sample = sample if isinstance(rows, list) else [cell.as_py() for cell in sample]
    usual = sum(len(text) for text in sample if isinstance(text, str)) / len(sample)
    batches = len(rows) * (usual + _CHARACTERS_A_TEXT) / characters
    count = 1 if batches < 0.5 else math.ceil(batches / threads) * threads
    return range(0, len(rows), math.ceil(len(rows) / count))


def map_batches(
    work: Callable[[RawTexts], _Result],
    texts: Texts,
    threads: int | None = None,
    characters: int = BATCH_CHARACTERS,
) -> tuple[list[_Result], ndarray]:
    """`work` on each batch, in order, and the places of missing texts, which it sees as empty."""
    rows, threads = as_sequence(texts), thread_count(threads)
    starts = _batch_starts(rows, threads, characters)

    def run(start: int) -> tuple[list[_Result], ndarray]:
        part = rows[start : start + starts.step]
        batch, missing = _from_list(part, start) if isinstance(part, list) else _from_arrow(part)
        done = [work(piece) for piece in _pieces(batch)]
        checkpoint(batch.lengths.size)
        return done, missing + start if missing.size else missing

    if len(starts) == 1:
        return run(0) if len(rows) else ([work(RawTexts.of([]))], _NONE_MISSING)
    done = map_in_threads(run, starts, threads)
    results = [result for pieces, _ in done for result in pieces]
    return results, np.concatenate([missing for _, missing in done])
