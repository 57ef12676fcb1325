"""One stream of batches from files of any format."""

import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from polaridad.errors import (
    MAX_TEXT_LENGTH,
    BrokenRow,
    DamagedFile,
    FileError,
    PolaridadError,
    UnknownEncoding,
    WrongKindOfFile,
)
from polaridad.tables.arrays import strings
from polaridad.tables.batch import ROWS, Batch
from polaridad.tables.columns import TEXT, candidates, find_text, texts_of, unnested
from polaridad.tables.delimited import read_delimited
from polaridad.tables.excel import read_workbook
from polaridad.tables.json_rows import read_json
from polaridad.tables.options import ReadOptions
from polaridad.tables.streams import BLOCK_BYTES, Input, Source, extension_of, name_of, opened
from polaridad.tables.tass import read_tass

_DEFAULTS = ReadOptions()


def _read_text(source: Input) -> Iterator[Batch]:
    for first, chunk in source.chunks():
        try:
            lines = pc.split_pattern(strings([chunk[:-1].decode()]), "\n").flatten()
            lines = pc.ascii_rtrim(lines, "\r")
        except UnicodeDecodeError:
            lines = strings([line for _, line in source.lines(first, chunk)])
        yield Batch.of(pa.table({"text": lines}), uniform=True)


def _read_parquet(source: Input) -> Iterator[Batch]:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(source.whole(), buffer_size=1 << 20, pre_buffer=False)
    if not parquet.metadata.num_rows:
        yield Batch.of(pa.Table.from_batches([], parquet.schema_arrow), uniform=True)
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    size = sum(group.total_byte_size for group in groups) + 1
    count = min(2 * ROWS, 4 * BLOCK_BYTES * parquet.metadata.num_rows // size + 1)
    for rows in parquet.iter_batches(count, use_threads=False):
        yield Batch.of(pa.Table.from_batches([rows]), uniform=True)


READERS: dict[str, Callable[[Input], Iterator[Batch]]] = {
    "csv": read_delimited,
    "tsv": partial(read_delimited, usual="\t"),
    "jsonl": read_json,
    "json": read_json,
    "txt": _read_text,
    "parquet": _read_parquet,
    "xlsx": read_workbook,
    "xml": read_tass,
}
_ALIASES = {"ndjson": "jsonl", "js": "json", "tab": "tsv", "pq": "parquet", "xlsm": "xlsx"}


def _format_of(source: Input) -> str:
    """What the user says, else the first bytes of a binary file, the extension or the look."""
    options = source.options
    if options.format is not None:
        if options.format not in READERS:
            raise PolaridadError(f"the input format should be one of {', '.join(READERS)}")
        return options.format
    extension = extension_of(source.name)
    if source.start.startswith(b"PAR1\x15"):
        return "parquet"
    if source.start.startswith(b"PK\x03\x04") and extension not in ("zip", "ods", "docx"):
        return "xlsx"
    if re.match(
        rb"PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-|\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY", source.start
    ):
        raise WrongKindOfFile("binary data", "")
    if (named := _ALIASES.get(extension, extension)) in READERS and named != "txt":
        return named
    first = source.head.lstrip()[:4096].decode(errors="replace").partition("\n")[0]
    if re.match(r'\{\s*("[^"]*"\s*:|$)|\[\s*(\{|"[^"]*"\s*[,\]]|$)', first):
        return "json"
    if re.match(r"<\?xml|<tweets", first):
        return "xml"
    cells = re.split(r"[,;\t|](?! )", first)
    has_header = len(cells) > 1 and all(len(cell.split()) < 4 for cell in cells)
    if (has_header and candidates(cells, TEXT)) or re.match(r"\d{5,}\t|sep=.\r?$", first):
        return "csv"
    is_table = options.delimiter or options.header or options.text_column not in (None, "text")
    return "csv" if is_table else "txt"


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file in whatever goes wrong with it."""
    try:
        yield
    except (
        PolaridadError,
        UnicodeError,
        pa.ArrowException,
        EOFError,
        zlib.error,
        OSError,
    ) as error:
        if getattr(error, "errno", None):
            raise
        if isinstance(error, PolaridadError):
            blamed = error if isinstance(error, FileError) else FileError(str(error))
        elif isinstance(error, UnicodeError):
            blamed = UnknownEncoding()
        else:
            blamed = DamagedFile(" ".join(str(error).split())[:200])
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
        self.options, self._on_reject = _checked(options), on_reject
        self.name = ""
        """The file that the latest batch came from."""
        self.fraction: float | None = None
        """The share of the bytes that have been read, if their number is known."""

    def __iter__(self) -> Iterator[Batch]:
        sizes = [_size_of(source) for source in self.sources]
        for index, source in enumerate(self.sources):
            with self._open(source) as (file, batches):
                for batch in self._with_texts(batches):
                    if all(sizes) and file.seekable():
                        self.fraction = (sum(sizes[:index]) + file.tell()) / sum(sizes)
                    yield batch

    @contextmanager
    def _open(self, source: Source) -> Iterator[tuple[IO[bytes], Iterator[Batch]]]:
        self.name = "standard input" if source == "-" else name_of(source)
        with blaming(self.name), opened(source) as file:
            stream = Input(self.name, file, self.options, self._reject)
            yield file, READERS[_format_of(stream)](stream)

    def _reject(self, row: BrokenRow) -> None:
        row.file = self.name
        if self._on_reject is None:
            raise row
        self._on_reject(row)

    def _with_texts(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        wanted, column, count = self.options.text_column, None, 0
        for batch in batches:
            if (texts := batch.texts) is None:
                table = unnested(batch.table)
                if table.num_columns == 1 and wanted is None and batch.json_lines is None:
                    column = column or table.column_names[0]
                column = column or find_text(table, wanted)
                texts = texts_of(table, column)
                if not count + len(table):  # a header alone does not show what the columns hold
                    column = None
            batch = replace(batch, texts=texts, uniform=batch.uniform and len(self.sources) == 1)
            yield self._without_long_texts(batch, count)
            count += len(texts)

    def _without_long_texts(self, batch: Batch, before: int) -> Batch:
        if (pc.max(pc.binary_length(batch.texts)).as_py() or 0) <= MAX_TEXT_LENGTH:
            return batch
        texts = batch.texts.to_pylist()
        fits = [len(text or "") <= MAX_TEXT_LENGTH for text in texts]
        problem = f"the text is over {MAX_TEXT_LENGTH:,} characters long; split it"
        for at in (at for at, fit in enumerate(fits) if not fit):
            row = str(batch.table.slice(at, 1).to_pylist()[0])
            self._reject(BrokenRow(before + at + 1, "length", problem, row, "row"))
        return batch.keep(pa.array(fits))


def _checked(options: ReadOptions) -> ReadOptions:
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


def _size_of(source: Source) -> int:
    """Zero if unknown. A missing file is found out here, before any long work."""
    is_path = isinstance(source, str | os.PathLike) and source != "-"
    return Path(name_of(source)).stat().st_size if is_path else 0


def preview(source: Source, options: ReadOptions = _DEFAULTS) -> pa.Table:
    """A file's first rows, whether or not it is clear which column holds the text."""
    with Reader(source, options)._open(source) as (_, batches):
        table = pa.table({})
        for batch in batches:
            if len(table := batch.table):
                break
        return table
