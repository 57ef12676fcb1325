"""Writing batches in the format of a file's extension, whole or not at all."""

import codecs
import gzip
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from polaridad.errors import PolaridadError
from polaridad.runtime.atomic import replacing
from polaridad.tables.arrays import as_text, contents
from polaridad.tables.batch import Batch, Style
from polaridad.tables.lines import csv_lines, json_lines, run_lines
from polaridad.tables.new_workbook import write_workbook
from polaridad.tables.own_workbook import write_back
from polaridad.tables.streams import ALIASES, Source, extension_of, name_of

FORMATS = ("csv", "tsv", "jsonl", "json", "parquet", "xlsx", "xlsm", "run")
_ROW_GROUP_BYTES = 16 << 20
_Map = Callable[..., Iterator[Any]]


class Written(NamedTuple):
    guarded: int = 0
    """Cells that got an apostrophe, so that no spreadsheet runs them."""
    own_workbook: bool = False
    """Whether the output is the input's workbook, rather than its values alone."""


def output_format(target: Source, format: str | None = None) -> str:
    """The format asked for, else the extension's; JSON Lines for standard output."""
    name = name_of(target)
    chosen = format or extension_of(name) or ("jsonl" if re.match("-$|/dev/", name) else "")
    if (chosen := ALIASES.get(chosen, chosen)) not in FORMATS:
        raise PolaridadError(
            f"cannot write {format or name!r}; the extension or format should be one of "
            + ", ".join(FORMATS)
        )
    if chosen.startswith("xls") and name.lower().endswith(".gz"):
        raise PolaridadError(f"cannot write {name!r}: a workbook is packed already; drop the .gz")
    return chosen


def write(
    batches: Iterable[Batch],
    target: Source,
    format: str | None = None,
    verbatim: bool = False,
    overlap: bool = False,
    for_excel: bool = False,
) -> Written:
    """Write the rows as they come. `verbatim` leaves out the `'` that disarms formulas in CSV.

    With `overlap`, a second thread works on each batch while the next is being made.
    `for_excel` gives a UTF-8 CSV the mark that Excel needs even if its input had none.
    """
    each: _Map = _map_behind if overlap else map
    format = output_format(target, format)
    on_disk = isinstance(target, str | os.PathLike)
    with _created(target) as file, ExitStack() as stack:
        if format in ("jsonl", "run"):
            for lines in filter(len, each(json_lines if format == "jsonl" else run_lines, batches)):
                file.write(contents(lines))
                file.flush()
        elif format == "json":
            _write_array(each(json_lines, batches), file)
        else:
            batches = _uniform(iter(batches), stack.enter_context(_spool(target)))
            first = next(batches)
            batches = chain([first], batches)
            # Excel refuses a workbook whose extension is wrong about its macros.
            if first.place and format == first.place.workbook.extension:
                write_back(first.place, batches, file)
                return Written(own_workbook=True)
            if format == "xlsm":
                raise PolaridadError("only one .xlsm input can be written as .xlsm; write .xlsx")
            if format == "xlsx":
                write_workbook(batches, file, on_disk)
            elif format == "parquet":
                _write_parquet(batches, file)
            else:
                style = _style(first.style, format == "tsv", target != "-", for_excel)
                return Written(_write_delimited(first, batches, file, style, verbatim, each))
    return Written()


def _map_behind(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Like `map`, but each item is worked on in another thread while the next is fetched."""
    with ThreadPoolExecutor(1) as pool:
        pending = []
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 1:
                yield pending.pop(0).result()
        yield from (future.result() for future in pending)


def _spool(target: Source) -> IO[bytes]:
    """A nameless file beside the target; for a target in memory, memory."""
    if not isinstance(target, str | os.PathLike):
        return io.BytesIO()
    return TemporaryFile(dir=Path(target).parent if _is_file(target) else None)


def _is_file(target: Source) -> bool:
    """Pipes and devices are written in place."""
    path = Path(name_of(target))
    return target != "-" and (path.is_file() or not path.exists()) and path.parent != Path("/dev")


@contextmanager
def _created(target: Source) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if target == "-" else target
        if isinstance(file, str | os.PathLike):
            if _is_file(file):
                file = stack.enter_context(stack.enter_context(replacing(file)).open("wb"))
            else:
                file = stack.enter_context(Path(file).open("ab"))
        if name_of(target).lower().endswith(".gz"):
            file = stack.enter_context(gzip.GzipFile("", "wb", 1, file, mtime=0))
        yield file


def _uniform(batches: Iterator[Batch], spool: IO[bytes]) -> Iterator[Batch]:
    """Batches of one schema. If a column may turn up late, all wait in `spool` until the end."""
    first = next(batches, None) or Batch.of({"text": []})
    if first.uniform:
        yield from chain([first], batches)
        return
    types: dict[str, set[pa.DataType]] = {}
    count = 0
    for batch in chain([first], batches):
        with pa.ipc.new_stream(spool, batch.table.schema) as stream:
            stream.write_table(batch.table)
        for name, column in zip(batch.table.column_names, batch.table.columns, strict=True):
            types.setdefault(name, set()).add(_narrowest_type(column))
        count += 1
    names = sorted(types, key=lambda name: name in first.results)
    common = {name: _common_type(types[name] - {pa.null()}) for name in names}
    spool.seek(0)
    for _ in range(count):
        table = pa.ipc.open_stream(spool).read_all()
        columns = {name: _conform(table, name, kind) for name, kind in common.items()}
        yield Batch.of(pa.table(columns), style=first.style)


def _narrowest_type(column: pa.ChunkedArray) -> pa.DataType:
    """`int32` stands for integers that a float holds exactly, which a long id is not."""
    small = column.type == pa.int64() and (pc.max(pc.abs(column)).as_py() or 0) < 2**53
    return pa.int32() if small else column.type


def _common_type(kinds: set[pa.DataType]) -> pa.DataType:
    for wider in (pa.int64(), pa.float64()):
        if kinds and kinds <= {pa.int32(), wider}:
            return wider
    return next(iter(kinds)) if len(kinds) == 1 else pa.string()


def _conform(table: pa.Table, name: str, kind: pa.DataType) -> pa.Array:
    if name not in table.column_names or pa.types.is_null(table[name].type):
        return pa.nulls(len(table), kind)
    return as_text(table[name]) if kind == pa.string() else table[name].cast(kind)


def _style(style: Style, tabs: bool, is_file: bool, for_excel: bool) -> Style:
    """Excel shows the accents of a UTF-8 CSV only after a byte-order mark."""
    encoding = style.encoding or "utf-8"
    is_converted = not tabs and (style.encoding is None or style.delimiter == "\t")
    if encoding == "utf-8" and (for_excel or (is_converted and is_file)):
        encoding = "utf-8-sig"
    if tabs:
        style = replace(style, delimiter="\t", preamble="")
    elif style.delimiter == "\t" and not encoding.startswith("utf-16"):
        # Excel splits a .csv at tabs only if it is UTF-16.
        style = replace(style, delimiter=";" if style.decimal == "," else ",", preamble="")
    return replace(style, encoding=encoding)


def _write_delimited(
    first: Batch,
    batches: Iterator[Batch],
    file: IO[bytes],
    style: Style,
    verbatim: bool,
    each: _Map,
) -> int:
    encoding, names = style.encoding or "utf-8", first.table.column_names
    encoder = codecs.getincrementalencoder(encoding)()
    file.write(encoder.encode(style.preamble))
    header = Batch.of({name: [style.titles.get(name, name)] for name in names})
    guarded = 0
    for lines, count in each(
        lambda b: csv_lines(b.table, style, verbatim), chain([header], batches)
    ):
        data, guarded = contents(lines) if len(lines) else b"", guarded + count
        try:
            file.write(data if encoding.startswith("utf-8") else encoder.encode(str(data, "utf-8")))
        except UnicodeEncodeError:
            raise PolaridadError(
                f"a row does not fit the first input's encoding, {encoding}; write xlsx"
            ) from None
        file.flush()
    return guarded


def _write_array(rows: Iterable[pa.Array], file: IO[bytes]) -> None:
    before = b"["
    for lines in filter(len, rows):
        file.write(before + b"\n" + bytes(contents(lines))[:-1].replace(b"\n", b",\n"))
        before = b","
    file.write(b"[]\n" if before == b"[" else b"\n]\n")


def _write_parquet(batches: Iterator[Batch], file: IO[bytes]) -> None:
    from pyarrow.parquet import ParquetWriter

    group = [next(batches).table]
    with ParquetWriter(file, group[0].schema) as writer:
        for batch in batches:
            if sum(table.nbytes for table in group) > _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group = []
            group.append(batch.table)
        writer.write_table(pa.concat_tables(group))
