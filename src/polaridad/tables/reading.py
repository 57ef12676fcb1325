"""One stream of batches from files of any format."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from polaridad import errors
from polaridad.errors import MAX_TEXT_LENGTH, BrokenRow, FileError, PolaridadError
from polaridad.tables.arrays import flat, lines_of, strings
from polaridad.tables.batch import ROWS, Batch
from polaridad.tables.columns import TEXT, find_column, plain, text_candidates, texts_of, unnested
from polaridad.tables.delimited import read_delimited
from polaridad.tables.formats import format_of
from polaridad.tables.formulas import unguarded
from polaridad.tables.headers import unique_names
from polaridad.tables.json_rows import read_json
from polaridad.tables.options import Layout, ReadOptions
from polaridad.tables.sheets import read_workbook
from polaridad.tables.streams import BLOCK_BYTES, Input, Source, name_of, opened, size_of
from polaridad.tables.tass import read_tass
from polaridad.tables.whatsapp import read_chat

_DEFAULTS = ReadOptions()
_PIECE_ROWS = 1024
_DAMAGE = (pa.ArrowException, EOFError, zlib.error, zipfile.BadZipFile, OSError)


def _read_text(source: Input) -> Iterator[Batch]:
    for first, chunk in source.chunks():
        try:
            lines = lines_of(chunk)
        except ValueError:
            lines = strings([line for _, line in source.lines(first, chunk)])
        yield Batch.of(pa.table({"text": lines}), uniform=True)


def _read_parquet(source: Input) -> Iterator[Batch]:
    """The file does not tell how large its repeated values grow, so small pieces are weighed."""
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(source.whole, buffer_size=1 << 20, pre_buffer=False)
    pieces, size, source.waiting = [], 0, parquet.metadata.num_rows
    for piece in parquet.iter_batches(_PIECE_ROWS, use_threads=False):
        pieces.append(piece)
        size += sum(flat(column).get_total_buffer_size() for column in piece.columns)
        source.waiting -= len(piece)
        if size > 4 * BLOCK_BYTES or len(pieces) * _PIECE_ROWS >= 2 * ROWS or not source.waiting:
            table = pa.Table.from_batches(pieces).combine_chunks()
            if len(set(table.column_names)) < table.num_columns:
                table = table.rename_columns(unique_names(table.column_names))
            yield Batch.of(table, uniform=True)
            pieces, size = [], 0


_READERS: dict[str, Callable[[Input], Iterator[Batch]]] = {
    "csv": read_delimited,
    "tsv": partial(read_delimited, usual="\t"),
    "txt": _read_text,
    "whatsapp": read_chat,
    "parquet": _read_parquet,
    "xml": read_tass,
    **dict.fromkeys(["json", "jsonl"], read_json),
    **dict.fromkeys(["xlsx", "xls", "ods"], read_workbook),
}


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file in whatever goes wrong with it."""
    try:
        yield
    except (PolaridadError, UnicodeError, *_DAMAGE) as error:
        if getattr(error, "errno", None):
            raise
        if isinstance(error, PolaridadError):
            blamed = error if isinstance(error, FileError) else FileError(str(error))
        elif isinstance(error, UnicodeError):
            blamed = errors.UnknownEncoding()
        else:
            blamed = errors.DamagedFile(" ".join(str(error).split())[:200])
        blamed.file = name
        raise blamed from None


class Reader:
    """The rows of one source or several, in order, as batches with their texts.

    A malformed row stops the reading, unless `on_reject` takes it.
    """

    def __init__(
        self,
        sources: Source | Sequence[Source],
        options: ReadOptions = _DEFAULTS,
        on_reject: Callable[[BrokenRow], None] | None = None,
    ) -> None:
        self.sources: list[Source] = (
            list(sources) if isinstance(sources, list | tuple) else [sources]  # type: ignore[list-item]
        )
        self.options, self._on_reject, self._rejected = _validated(options), on_reject, False
        self.name = ""
        """The file that the latest batch came from."""
        self.layouts: list[Layout] = []
        """What was chosen in each file so far."""
        self.fraction: float | None = None
        """The share of the input that the batches so far hold; None for a pipe."""

    def __iter__(self) -> Iterator[Batch]:
        sizes, self.layouts = [size_of(source) for source in self.sources], []
        for index, source in enumerate(self.sources):
            with self._open(source) as (stream, batches):
                layout = stream.layout
                for batch in batches:
                    batch = self._without_long_texts(self._with_texts(batch, layout), layout.rows)
                    layout.rows += len(batch.texts)
                    if all(sizes):
                        done = sizes[index] * stream.share_done(sizes[index])
                        self.fraction = (sum(sizes[:index]) + done) / sum(sizes)
                    yield batch
                # A filter before us in a pipeline may rightly find nothing.
                if not (layout.rows or self._rejected or source == "-"):
                    raise errors.NoRows

    def preview(self) -> tuple[Layout, pa.Table]:
        """What would be chosen, with all the likely text columns, and the first batch of rows."""
        with self._open(self.sources[0]) as (stream, batches):
            for batch in batches:
                stream.layout.text_columns = text_candidates(_fields(batch))
                return stream.layout, batch.table
            raise errors.NoRows

    @contextmanager
    def _open(self, source: Source) -> Iterator[tuple[Input, Iterator[Batch]]]:
        self.name, self._rejected = "standard input" if source == "-" else name_of(source), False
        self.layouts.append(layout := Layout(self.name, encoding=self.options.encoding))
        with blaming(self.name), opened(source) as file:
            stream = Input(layout, file, self.options, self._reject)
            layout.format = format_of(stream)
            yield stream, filter(_has_rows, _READERS[layout.format](stream))

    def _reject(self, row: BrokenRow) -> None:
        row.file, self._rejected = self.name, True
        if self._on_reject is None:
            raise row
        self._on_reject(row)

    def _with_texts(self, batch: Batch, layout: Layout) -> Batch:
        if not layout.text_columns:
            wanted = [self.options.text_column, *self.options.more_text_columns]
            layout.text_columns = [_text_column(_fields(batch), name) for name in wanted]
        each = {}
        for name in layout.text_columns:
            texts = batch.picked(name)
            each[name] = unguarded(texts_of(_fields(batch), name) if texts is None else texts)
        return replace(
            batch,
            texts=each[layout.text_columns[0]],
            text_columns=layout.text_columns,
            each_text=each if len(each) > 1 else {},
            uniform=batch.uniform and len(self.sources) == 1,
        )

    def _without_long_texts(self, batch: Batch, before: int) -> Batch:
        if (pc.max(pc.binary_length(batch.texts)).as_py() or 0) <= MAX_TEXT_LENGTH:
            return batch
        fits = [len(text or "") <= MAX_TEXT_LENGTH for text in batch.texts.to_pylist()]
        problem = f"the text is over {MAX_TEXT_LENGTH:,} characters long; split it"
        for at in (at for at, fit in enumerate(fits) if not fit):
            row = str(batch.table.slice(at, 1).to_pylist()[0])
            self._reject(BrokenRow(before + at + 1, "length", problem, row, "row"))
        return batch.keep(pa.array(fits))


def _has_rows(batch: Batch) -> bool:
    return bool(batch.json_lines or len(batch.table))


def _fields(batch: Batch) -> pa.Table:
    return batch.fields() if batch.fields else unnested(batch.table)


def _text_column(fields: pa.Table, wanted: str | None) -> str:
    if wanted is not None:
        inner = [name for name in fields.column_names if name.startswith(f"{wanted}.")]
        if wanted in fields.column_names or not inner:
            return find_column(fields.column_names, TEXT, wanted)
        fields = fields.select(inner)
    found = text_candidates(fields)
    # JSON rows may spell one key in several ways, but then no row has both.
    is_one = len(set(map(plain, found))) == 1
    if not is_one or sum(len(fields) - fields[name].null_count for name in found) > len(fields):
        raise errors.AmbiguousColumn("text", found)
    return found[0]


def _validated(options: ReadOptions) -> ReadOptions:
    if options.format not in (None, *_READERS):
        raise PolaridadError(f"the input format should be one of {', '.join(_READERS)}")
    try:
        "a".encode(options.encoding or "utf-8")
    except LookupError:
        raise PolaridadError(
            f"there is no encoding {options.encoding!r}; try utf-8, cp1252 or utf-16"
        ) from None
    delimiter = "\t" if options.delimiter in ("tab", r"\t") else options.delimiter
    if delimiter is not None and not re.fullmatch(r"[\t!#-/:-@\[-`{-~]", delimiter):
        raise PolaridadError(f"the delimiter should be one sign or 'tab', not {delimiter!r}")
    return replace(options, delimiter=delimiter)
