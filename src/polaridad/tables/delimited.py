"""Reading CSV and TSV.

Arrow parses every chunk that keeps to RFC 4180. It would drop stray quotes, or join rows at them
in silence, and it knows no line numbers, so other chunks go through `Dialect.rows`.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from polaridad.errors import MAX_TEXT_LENGTH, AmbiguousQuotes, BrokenRow, WrappedRows
from polaridad.tables.arrays import any_match, cut, literal, strings
from polaridad.tables.batch import Batch, Style
from polaridad.tables.columns import TEXT, candidates
from polaridad.tables.headers import (
    SAMPLE_ROWS,
    Header,
    filled,
    find_header,
    is_blank,
    kind_of,
    likeliest_header,
)
from polaridad.tables.streams import BAD_BYTES, Input

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # for files of one column, whose commas belong to the texts
_OPEN = r' *"((?:[^"]++|"")*+)'
_QUOTED = _OPEN + '" *'
_UNDECODED = re.compile("[\udc80-\udcff]")
_NEVER = "(?!)()"
_LONGEST_QUOTE = 5 * MAX_TEXT_LENGTH  # bytes; an opening quote this far from its end is stray


class Record(NamedTuple):
    cells: list[str]
    start: int
    end: int


@dataclass(frozen=True)
class Dialect:
    """How cells are told apart. A quote that does not enclose a whole cell is part of the text."""

    delimiter: str
    quotes: bool = True

    @property
    def mark(self) -> str:
        """The delimiter, as both Python's patterns and Arrow's (RE2) spell it."""
        return rf"\x{ord(self.delimiter):02x}"

    @cached_property
    def standard(self) -> str:
        """An RE2 pattern for the chunks that Arrow reads as `rows` does."""
        mark = self.mark
        cell = rf'"(?:[^"]|"")*"| *(?:[^" {mark}\r\n][^{mark}\r\n]*)?'
        return rf"\A(?:(?:{cell})[{mark}\r\n])*\z"

    def rows(self, text: str, final: bool = True) -> Iterator[Record]:
        """Unless the text is `final`, the rows stop before a quote that later text may close."""
        mark, quoted = self.mark, _QUOTED if self.quotes else _NEVER
        cell = re.compile(rf"(?:{quoted}|([^{mark}\r\n]*+))(?:({mark})|\r*\n|\r|\Z)")
        unclosed = re.compile(rf"(?>(?!{_OPEN}\Z)(?:{_QUOTED}|[^{mark}\r\n]*){mark})*{_OPEN}\Z")
        start = 0
        while start < len(text) and (final or not (self.quotes and unclosed.match(text, start))):
            cells = []
            for match in cell.finditer(text, start):
                inner, bare, more = match.groups()
                cells.append(bare if inner is None else inner.replace('""', '"'))
                if not more:
                    break
            yield Record(cells, start, match.end())
            start = match.end()

    def joined_rows(self, width: int) -> str:
        """A pattern for what quotes made one row, though each line would pass for a row too."""
        cell = rf"[^{self.mark}\n]*"
        first = cell if self.delimiter == "\t" else r"\d+"
        line = first + (self.mark + cell) * (width - 1)
        return rf"^{line}(?:\n{line})+$"


def _sample(text: str, dialect: Dialect) -> list[Record]:
    return list(islice(dialect.rows(text), SAMPLE_ROWS))


def _find_delimiter(text: str, wanted: str | None, usual: str) -> str:
    """The one that gives a header naming the text column, or else the most rows of one width."""

    def merit(delimiter: str) -> tuple[bool, bool, float, int]:
        rows = [record.cells for record in _sample(text, Dialect(delimiter))] or [[""]]
        header, *body = rows[likeliest_header(rows, wanted) :]
        body = [row for row in body if not is_blank(row)]
        named, width = bool(candidates(header, TEXT, wanted)), len(header)
        alike = 1 + sum(len(row) == width for row in body)
        if delimiter == _NO_DELIMITER:
            return False, named, 0.6, 1
        # In prose, a space follows commas and semicolons, and no id or date comes before them.
        spaced = [
            row[1].startswith(" ") and kind_of(row[0]) not in ("number", "date")
            for row in [header, *body]
            if row[1:]
        ]
        if width == 1 or (delimiter != "\t" and 2 * sum(spaced) > len(spaced) and not named):
            return False, False, 0, 0
        is_regular = filled(header) > 1 and alike > max(0.7 * (1 + len(body)), 1)
        return named, is_regular, alike / max(sum(map(any, rows)), 1), width

    return max(dict.fromkeys(usual + _DELIMITERS + _NO_DELIMITER), key=merit)


def _uses_quotes(text: str, delimiter: str) -> bool:
    """Many tab-separated files never quote: there, even quotes around a whole text are its own."""
    if delimiter != "\t":
        return True
    lines = [line.rstrip("\r").split("\t") for line in text.split("\n") if line.strip()]
    cells = [cell for cell in chain(*lines) if '"' in cell]
    proper = [cell for cell in cells if re.fullmatch(_QUOTED, cell)]
    escaped = sum('""' in cell for cell in proper)
    return len(cells) - len(proper) <= escaped or len(set(map(len, lines))) > 1


def _style(source: Input, dialect: Dialect, sample: str, preamble: str, header: Header) -> Style:
    delimiter, windows = dialect.delimiter, re.match(r"[^\n]*\r\n", sample)
    if delimiter == _NO_DELIMITER:
        # A spreadsheet that leaves commas unquoted separates its columns with semicolons.
        delimiter = ";" if windows and re.search(r'(?m)^[^",\n]*,[^"\n]*\r$', sample) else ","
    mark = re.escape(delimiter)
    commas, points = (
        len(re.findall(rf"(?m)(?:^|{mark})-?\d+[{sign}](?:\d\d?|\d{{4,}})(?={mark}|\r?$)", sample))
        for sign in ",."
    )
    decimal_comma = {";": commas >= points, "\t": commas > points}.get(delimiter)
    encoding = codecs.lookup(source.layout.encoding or "utf-8").name
    return Style(
        delimiter=delimiter,
        # Excel reads UTF-8 only after a byte-order mark, and overlooks the mark before `sep=`.
        encoding=encoding if preamble or encoding.startswith("utf") else "utf-8-sig",
        newline="\r\n" if windows else "\n",
        decimal="," if decimal_comma else ".",
        preamble=preamble,
        titles=header.titles,
    )


def read_delimited(source: Input, usual: str = ",") -> Iterator[Batch]:
    """Every cell is read as text, so that it comes out as it went in."""
    options, chunks = source.options, (chunk for _, chunk in source.chunks())
    text = next(chunks, b"").decode(errors="surrogateescape")
    declared = re.match(r'"?sep=(.)"?[,;]*\r?\n', text)
    sample = text[declared.end() :] if declared else text
    delimiter = options.delimiter or (declared and declared[1])
    delimiter = delimiter or _find_delimiter(sample, options.text_column, usual)
    quotes = _uses_quotes(sample, delimiter) if options.quotes is None else options.quotes
    dialect = Dialect(delimiter, quotes)
    records = _sample(sample, dialect)
    rows = {number: record.cells for number, record in enumerate(records, 1)}
    header = find_header(rows, options, source.layout)
    rest = sample[records[header.first_row - 1].end :] if header.first_row else sample
    line = 1 + text.count("\n") - rest.count("\n")
    style = _style(source, dialect, sample[: 1 << 16], declared[0] if declared else "", header)
    body = chain([rest.encode(errors="surrogateescape")], chunks)
    for table in _Parser(source, dialect, header.names).tables(line, body):
        yield Batch.of(table, style=style, uniform=True)


@dataclass(frozen=True)
class _Parser:
    source: Input
    dialect: Dialect
    names: list[str]

    @cached_property
    def _joined_rows(self) -> str | None:
        doubtful = self.source.options.quotes is None and len(self.names) > 1
        return self.dialect.joined_rows(len(self.names)) if doubtful else None

    def tables(self, line: int, chunks: Iterator[bytes]) -> Iterator[pa.Table]:
        rest = b""  # the start of a row whose quoted cell goes on in the next chunk
        for chunk in chunks:
            data = rest + chunk
            end = self._last_row_end(data)
            table = self._standard(data[:end]) if end else None
            if table is None:
                table, end = self._tolerant(line, data, final=len(rest) > _LONGEST_QUOTE)
            rest, line = data[end:], line + data.count(b"\n", 0, end)
            yield table
        if rest:
            yield self._tolerant(line, rest, final=True)[0]

    def _last_row_end(self, data: bytes) -> int:
        """Where the last whole row ends, if quotes come in pairs."""
        if self.dialect.quotes and not self.source.piped and data.count(b'"') % 2:
            end = len(data)
            for _ in range(100):
                end = data.rfind(b"\n", 0, max(data.rfind(b'"', 0, end), 0)) + 1
                if data.count(b'"', end) % 2:
                    return end
        return len(data)

    def _standard(self, data: bytes) -> pa.Table | None:
        """The rows as Arrow reads them, or None if any of them needs a closer look."""
        delimiter, quoted = self.dialect.delimiter, self.dialect.quotes and b'"' in data
        if quoted and not any_match(cut(data, [len(data)]), self.dialect.standard):
            return None
        single = len(self.names) == 1
        try:
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(
                    use_threads=False, block_size=len(data) + 1, column_names=self.names
                ),
                csv.ParseOptions(
                    delimiter=delimiter,
                    quote_char=quoted and '"',
                    newlines_in_values=True,
                    ignore_empty_lines=not single,
                ),
                csv.ConvertOptions(column_types=dict.fromkeys(self.names, pa.string())),
            )
        except pa.ArrowInvalid:
            return None
        if quoted and self._joined_rows and len(table) < data.count(b"\n"):
            lines = pc.binary_join_element_wise(*table.columns, literal(delimiter))
            if any_match(lines, self._joined_rows):
                return None
        return table if single else _without_blank_rows(table)

    def _tolerant(self, line: int, data: bytes, final: bool) -> tuple[pa.Table, int]:
        """The rows, read one by one, and how many bytes they took."""
        text, end, rows = data.decode(errors="surrogateescape"), 0, []
        for cells, start, end in self.dialect.rows(text, final):
            if self._is_row(cells, text[start:end].rstrip("\r\n"), line):
                rows.append(cells)
            line += text.count("\n", start, end)
        columns = [strings([row[at] for row in rows]) for at in range(len(self.names))]
        unread = len(text[end:].encode(errors="surrogateescape"))
        return pa.table(columns, names=self.names), len(data) - unread

    def _is_row(self, cells: list[str], raw: str, line: int) -> bool:
        """Blank records are passed over, and malformed ones rejected."""
        width = len(self.names)
        if width > 1 and is_blank(cells):
            return False
        if _UNDECODED.search(raw):
            raw = raw.encode(errors="surrogateescape").decode(errors="backslashreplace")
            self.source.reject(BrokenRow(line, "bytes", BAD_BYTES, raw))
        elif len(cells) < width or not is_blank(cells[width:]):
            # Excel with another delimiter took whole rows for cells, and saved them so.
            if (whole := re.fullmatch(_QUOTED + "[,;\t]*", raw)) and width > 1:
                inner = _sample(whole[1].replace('""', '"') + " ", self.dialect)
                if len(inner[0].cells) == width:
                    raise WrappedRows(line)
            amount = "fewer" if len(cells) < width else "more"
            problem = f"the table has {width} columns, but this row has {amount}; mend it"
            self.source.reject(BrokenRow(line, "cells", problem, raw))
        elif "\n" in raw and self._joined_rows and re.match(self._joined_rows, raw):
            raise AmbiguousQuotes(line)
        else:
            return True
        return False


def _without_blank_rows(table: pa.Table) -> pa.Table:
    """Spreadsheets save an empty row as a line of separators."""
    filled = None
    for column in table.columns:
        here = pc.match_substring_regex(column, r"\S")
        filled = here if filled is None else pc.or_(filled, here)
        if pc.all(filled).as_py():
            return table
    return table.filter(filled)
