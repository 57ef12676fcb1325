"""Reading JSON Lines and JSON documents. Each row keeps its own spelling, for JSON output."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from polaridad.errors import BrokenRow, PolaridadError
from polaridad.tables import posts
from polaridad.tables.arrays import any_match, flat, strings
from polaridad.tables.batch import ROWS, Batch, columns_of
from polaridad.tables.columns import TEXT, candidates, find_column, plain, text_candidates
from polaridad.tables.streams import BLOCK_BYTES, Input, check_row_size

MAX_NESTING = 200

_DECODER = json.JSONDecoder(strict=False)
_ARCHIVE = re.compile(r"\s*window\.[\w.]+ *=")  # how X's account archives begin
_CONTROL = re.compile(r"[\x00-\x1f]")
_TOO_DEEP = f"it is nested over {MAX_NESTING} levels deep; flatten it"


def _check_nesting(value: Any, raw: str) -> None:
    if raw.count("[") + raw.count("{") > MAX_NESTING:
        level = [value]
        for _ in range(MAX_NESTING):
            groups = (item.values() if isinstance(item, dict) else item for item in level)
            level = [item for group in groups for item in group if isinstance(item, list | dict)]
        if level:
            raise RecursionError


@dataclass
class _Rows:
    """Rows that wait to become a batch."""

    source: Input
    column: str | None = None
    records: list[posts.Record] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    included: dict[str, posts.Record] = field(default_factory=dict)

    def add(self, value: Any, raw: str, line: int, whole_file: bool = False) -> None:
        wanted = self.source.options.text_column
        if value is None or isinstance(value, str):
            name = wanted or "text"
            value, raw = {name: value}, f"{{{json.dumps(name)}: {raw}}}"
        if not isinstance(value, dict):
            problem = 'a row should be an object, like {"text": "hola"}'
            self.source.reject(BrokenRow(line, "json", problem, raw))
        elif (inner := posts.unwrap(value, wanted, whole_file)) is None:
            self.records.append(value)
            self.lines.append(_one_line(raw) if _CONTROL.search(raw) else raw)
        else:
            self.records += inner
            self.lines += [json.dumps(record, ensure_ascii=False) for record in inner]
            self.included |= posts.included_posts(value)

    def take(self) -> Batch:
        records, lines, included = self.records, self.lines, self.included
        self.records, self.lines, self.included = [], [], {}
        load = cache(lambda: columns_of(records))
        self.column = column = self.column or self._find_column(records, load())
        texts = None
        if column:
            # Rows put together from several places may spell the key in several ways.
            names = {name for record in records for name in record}
            spellings = [column, *(name for name in names if candidates([name], TEXT, column))]
            keys = (next((key for key in spellings if key in row), column) for row in records)
            pairs = zip(records, keys, strict=True)
            texts = strings([posts.text_of(record, key, included) for record, key in pairs])
        return Batch(load, texts, json_lines=strings(lines))

    def _find_column(self, records: list[posts.Record], table: pa.Table) -> str | None:
        """A key, or a path into an object such as `comment.body`; None if that is unclear."""
        wanted = self.source.options.text_column
        if wanted and any(posts.dig(record, wanted) is not None for record in records):
            return wanted
        found = text_candidates(table, wanted)
        if len(set(map(plain, found))) != 1:
            return None
        inner = next((row[found[0]] for row in records if isinstance(row.get(found[0]), dict)), ())
        return find_column([f"{found[0]}.{key}" for key in inner], TEXT) if inner else found[0]


def _one_line(raw: str) -> str:
    """A value without the line breaks that lay it out, and with control characters escaped."""

    def mend(match: re.Match[str]) -> str:
        return _CONTROL.sub(lambda char: json.dumps(char[0])[1:-1], match[1] or "")

    return re.sub(r'(?s)("(?:[^"\\]++|\\.)*+")|[\r\n\t]\s*', mend, raw)


def read_json(source: Input) -> Iterator[Batch]:
    """Extensions are no guide: many `.json` files hold lines, and some `.jsonl` an array."""
    head = source.head.decode(errors="replace").lstrip()
    # An object that its first line leaves open has been laid out over many.
    is_document = re.match(r"\[|\{\s*\n|\{[^\n]*[\[{,] *\r?\n(?!\{\")", head) or _ARCHIVE.match(
        head
    )
    return _read_document(source) if is_document else _read_lines(source)


def _read_lines(source: Input) -> Iterator[Batch]:
    rows = _Rows(source)
    alone = b"\n" not in source.head.strip() and not source.piped
    for first, chunk in source.chunks():
        if rows.column and (batch := _plain_lines(chunk, rows.column)):
            yield batch
            continue
        for number, line in source.lines(first, chunk):
            if line := line.strip().lstrip("\ufeff").removesuffix(","):
                try:
                    _check_nesting(value := _DECODER.decode(line), line)
                except (ValueError, RecursionError) as error:
                    source.reject(BrokenRow(number, "json", _problem(error), line))
                else:
                    rows.add(value, line, number, alone and number == 1)
        if rows.records:
            yield rows.take()


def _problem(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    return f"this is not valid JSON ({getattr(error, 'msg', 'a number is too long')}); mend it"


def _plain_lines(chunk: bytes, column: str) -> Batch | None:
    """Arrow picks out the texts alone, unless some line needs a closer look."""
    try:
        lines = pc.split_pattern(strings([chunk.decode().strip()]), "\n").flatten()
        texts = pyarrow.json.read_json(
            pa.BufferReader(chunk),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(chunk) + 1),
            pyarrow.json.ParseOptions(
                explicit_schema=pa.schema({column: pa.string()}), unexpected_field_behavior="ignore"
            ),
        )[column]
    except ValueError:
        return None
    if any_match(lines, posts.MARKS):
        return None
    lines = pc.ascii_trim_whitespace(lines)
    whole = pc.all(pc.and_(pc.starts_with(lines, "{"), pc.ends_with(lines, "}"))).as_py()
    openings = pc.count_substring_regex(lines, r"[\[{]")
    if not whole or len(texts) != len(lines) or pc.max(openings).as_py() > MAX_NESTING:
        return None
    if texts.null_count and texts.null_count > len(re.findall(_null(column), chunk)):
        return None
    parse = cache(lambda: columns_of([_DECODER.decode(line) for line in lines.to_pylist()]))
    return Batch(parse, flat(texts), json_lines=lines)


def _null(key: str) -> bytes:
    return b'"' + re.escape(key.encode()) + b'": ?null'


def _read_document(source: Input) -> Iterator[Batch]:
    """Arrays are read an item at a time, so memory does not grow with them."""
    rows, blocks = _Rows(source), codecs.iterdecode(source.blocks(), "utf-8")
    text, at, line, in_array, size = next(blocks, ""), 0, 1, False, 0
    if archive := _ARCHIVE.match(text):
        at = archive.end()
    gap = re.compile(r"[\s,]*")
    while True:
        start = next(gap.finditer(text, at)).end()
        line, at = line + text.count("\n", at, start), start
        if text[at : at + 1] == "[]"[in_array]:
            at, in_array = at + 1, not in_array
            continue
        try:
            value, end = _DECODER.raw_decode(text, at)
            _check_nesting(value, raw := text[at:end])
        except RecursionError:
            raise PolaridadError(f"line {line}: {_TOO_DEEP}") from None
        except ValueError as error:
            # The value may only be cut short by the end of the block.
            if more := "".join(islice(blocks, 1 + (len(text) - at) // BLOCK_BYTES)):
                check_row_size(len(text) - at, line)
                text, at = text[at:] + more, 0
                continue
            if at == len(text) and not in_array:
                break
            line += text.count("\n", at, getattr(error, "pos", at))
            raise PolaridadError(f"line {line}: {_problem(error)}") from None
        rows.add(value, raw, line, whole_file=not in_array)
        line, at, size = line + raw.count("\n"), end, size + len(raw)
        if len(rows.records) >= ROWS or size > BLOCK_BYTES:
            size = 0
            yield rows.take()
    if rows.records:
        yield rows.take()
