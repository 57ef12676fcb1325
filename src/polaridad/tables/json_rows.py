"""Reading JSON Lines and JSON documents. Each row keeps its own spelling, for JSON output."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice, repeat
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from polaridad.errors import BrokenRow, PolaridadError
from polaridad.tables import posts
from polaridad.tables.arrays import any_match, flat, lines_of, spell, strings, valid_json
from polaridad.tables.batch import ROWS, Batch, columns_of
from polaridad.tables.columns import plain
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
    long_posts: dict[str, str] | None = None
    """For an X archive: the texts of the posts that it cuts short."""
    records: list[posts.Record] = field(default_factory=list)
    lines: list[str | None] = field(default_factory=list)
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
            self.lines.append(valid_json(_one_line(raw) if _CONTROL.search(raw) else raw))
        else:
            self.records += inner
            self.lines += [spell(record) for record in inner]
            self.included |= posts.included_posts(value)

    def batches(self) -> Iterator[Batch]:
        """One value may hold all the rows of a large file."""
        records, lines, included = self.records, self.lines, self.included
        self.records, self.lines, self.included = [], [], {}
        for start in range(0, len(records), ROWS):
            self.source.waiting = max(len(records) - start - ROWS, 0)
            part = records[start : start + ROWS]
            yield Batch(
                cache(partial(columns_of, part)),
                json_lines=strings(lines[start : start + ROWS]),
                fields=partial(_field_columns, part),
                picked=partial(self._texts, part, included),
            )

    def _texts(
        self, records: list[posts.Record], included: dict[str, posts.Record], column: str
    ) -> pa.Array:
        # Rows put together from several places may spell the key in several ways.
        spellings = [key for key in set().union(*records) if plain(key) == plain(column)]
        keys = (
            column if column in row else next((key for key in spellings if key in row), column)
            for row in records
        )
        texts = list(map(posts.text_of, records, keys, repeat(included)))
        if self.long_posts is not None:
            texts = [posts.uncut(text, self.long_posts) for text in texts]
            self.source.layout.cut_posts += sum(bool(posts.CUT.search(t or "")) for t in texts)
        return strings(texts)


def _field_columns(records: list[posts.Record]) -> pa.Table:
    return columns_of([dict(_fields(record)) for record in records])


def _fields(record: posts.Record, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each value with its path, such as `comment.body`."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{path}{key}.")
        else:
            yield path + key, value


def _one_line(raw: str) -> str:
    """A value without the line breaks that lay it out, and with control characters escaped."""

    def mend(match: re.Match[str]) -> str:
        return _CONTROL.sub(lambda char: json.dumps(char[0])[1:-1], match[1] or "")

    return re.sub(r'(?s)("(?:[^"\\]++|\\.)*+")|[\r\n\t]\s*', mend, raw)


def read_json(source: Input) -> Iterator[Batch]:
    """Extensions are no guide: many `.json` files hold lines, and some `.jsonl` an array."""
    head = source.head.decode(errors="replace").lstrip()
    # An object that its first line leaves open has been laid out over many.
    is_document = re.match(r"\[|window\.|\{\s*[\r\n]|\{[^\n]*[\[{,] *\r?\n(?!\{\")", head)
    return _read_document(source) if is_document else _read_lines(source)


def _read_lines(source: Input) -> Iterator[Batch]:
    rows = _Rows(source)
    alone = b"\n" not in source.head.strip() and not source.piped
    for first, chunk in source.chunks():
        columns = source.layout.text_columns
        if len(columns) == 1 and (batch := _plain_lines(chunk, columns[0])):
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
        yield from rows.batches()


def _problem(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    return f"this is not valid JSON ({getattr(error, 'msg', 'a number is too long')}); mend it"


def _plain_lines(chunk: bytes, column: str) -> Batch | None:
    """Arrow picks out the texts alone, unless some line needs a closer look."""
    try:
        lines = pc.ascii_trim_whitespace(lines_of(chunk))
        texts = pyarrow.json.read_json(
            pa.BufferReader(chunk),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(chunk) + 1),
            pyarrow.json.ParseOptions(
                explicit_schema=pa.schema({column: pa.string()}), unexpected_field_behavior="ignore"
            ),
        )[column]
    except ValueError:
        return None
    if any_match(lines, posts.MARKS + "|NaN|Infinity"):
        return None
    whole = pc.all(pc.and_(pc.starts_with(lines, "{"), pc.ends_with(lines, "}"))).as_py()
    openings = pc.count_substring_regex(lines, r"[\[{]")
    if not whole or len(texts) != len(lines) or pc.max(openings).as_py() > MAX_NESTING:
        return None
    if texts.null_count and texts.null_count > len(re.findall(_null(column), chunk)):
        return None
    parse = cache(lambda: columns_of([_DECODER.decode(line) for line in lines.to_pylist()]))
    return Batch(parse, json_lines=lines, picked={column: flat(texts)}.get)


def _null(key: str) -> bytes:
    return b'"' + re.escape(key.encode()) + b'": ?null'


def _read_document(source: Input) -> Iterator[Batch]:
    """Arrays are read an item at a time, so memory does not grow with them."""
    rows, blocks = _Rows(source), codecs.iterdecode(source.blocks(), "utf-8")
    text, at, line, in_array = next(blocks, ""), 0, 1, False
    if archive := _ARCHIVE.match(text):
        at, rows.long_posts = archive.end(), posts.long_posts(source.layout.file)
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
            yield from rows.batches()
            # The value may only be cut short by the end of the block.
            if more := "".join(islice(blocks, 1 + (len(text) - at) // BLOCK_BYTES)):
                check_row_size(len(text) - at, line)
                text, at = text[at:] + more, 0
                continue
            if at == len(text) and not in_array:
                return
            line += text.count("\n", at, getattr(error, "pos", at))
            raise PolaridadError(f"line {line}: {_problem(error)}") from None
        rows.add(value, raw, line, whole_file=not in_array)
        line, at = line + raw.count("\n"), end
