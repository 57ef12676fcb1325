"""From a path, a pipe or an upload to blocks of UTF-8."""

import codecs
import gzip
import io
import os
import re
import select
import stat
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from polaridad.errors import BrokenRow, PolaridadError, UnknownEncoding
from polaridad.tables.options import Layout, ReadOptions

Source = str | os.PathLike[str] | IO[bytes]

BLOCK_BYTES = 1 << 20
MAX_ROW_BYTES = 128 << 20
MAX_EXPANSION = 200
"""How many times its own size an archive may unpack to, once past `FREE_EXPANSION` bytes."""
FREE_EXPANSION = 256 << 20

ALIASES = {"ndjson": "jsonl", "js": "json", "tab": "tsv", "pq": "parquet", "qrel": "run"}
BAD_BYTES = "these bytes do not fit the file's encoding"

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS = [*_UNICODE, "cp1252", "mac-roman", "cp850"]
# In UTF-8: a Spanish letter, `¡`, `¿`, or the start of a curly quote or of an emoji.
_SURELY_UTF8 = re.compile(rb"\xc3[\x81-\xbc]|\xc2[\xa1\xbf]|\xe2\x80[\x90-\xa6]|\xf0\x9f")


def in_memory(name: str, data: bytes = b"") -> io.BytesIO:
    """A source or target that never touches the disk; the name's extension gives its format."""
    file = io.BytesIO(data)
    file.name = name
    return file


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "input"))


def extension_of(name: str) -> str:
    """`csv` for `Tweets.CSV.gz`, and `jsonl` for its other name, `ndjson`."""
    extension = Path(name.lower().removesuffix(".gz")).suffix.lstrip(".")
    return ALIASES.get(extension, extension)


def size_of(source: Source) -> int:
    """Zero for a pipe. A missing file is found out here, before any long work."""
    if isinstance(source, str | os.PathLike):
        return 0 if source == "-" else Path(source).stat().st_size
    return 0 if _is_pipe(source) else source.seek(0, os.SEEK_END)


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
        raise PolaridadError(
            f"it unpacks to over {MAX_EXPANSION} times its size; "
            "if you trust it, unpack it or save it as CSV"
        )


def open_zip(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_expansion(sum(part.file_size for part in archive.infolist()), len(data))
    return archive


def check_row_size(size: int, line: int) -> None:
    if size > MAX_ROW_BYTES:
        raise PolaridadError(
            f"the row at line {line} is over {MAX_ROW_BYTES >> 20} MB; check the file's format"
        )


class Input:
    """An open source, unpacked and decoded as it is read."""

    def __init__(
        self, layout: Layout, file: Any, options: ReadOptions, reject: Callable[[BrokenRow], None]
    ) -> None:
        self.layout, self.options, self.reject = layout, options, reject
        self.piped = _is_pipe(file)
        self.waiting = 0
        """Rows in the bytes read so far that have not gone into a batch yet."""
        self._source = self._file = self._packed = file
        self._unpacked = 0
        self.start = self._read()
        """The first bytes, by which binary formats are known."""
        if self.start.startswith(b"\x1f\x8b"):
            self._packed = _Replay(self.start, file)
            self._file = gzip.GzipFile(fileobj=self._packed)
            self.start = self._read()
        self._blocks = self._transcode()

    def _read(self) -> bytes:
        """A full block, or from a pipe as much as there is now."""
        if self._file is not self._packed:
            block = self._file.read(BLOCK_BYTES)
            self._unpacked += len(block)
            check_expansion(self._unpacked, self._packed.count)
            return block
        if not self.piped:
            return self._file.read(BLOCK_BYTES)
        block = bytearray(more := self._file.read1(BLOCK_BYTES))
        while more and len(block) < BLOCK_BYTES and _is_ready(self._file):
            block += (more := self._file.read1(BLOCK_BYTES))
        return bytes(block)

    @cached_property
    def whole(self) -> IO[bytes]:
        """The bytes as a file that can seek, which binary formats need."""
        if self._file is self._packed and not self.piped:
            self._file.seek(0)
            return self._file
        return io.BytesIO(b"".join([self.start, *iter(self._read, b"")]))

    def share_done(self, size: int) -> float:
        """The share of a file of this size that the batches so far stand for."""
        read = 1 if "whole" in vars(self) else self._source.tell() / size
        return read * self.layout.rows / max(self.layout.rows + self.waiting, 1)

    def _transcode(self) -> Iterator[bytes]:
        """Bytes that do not fit the encoding stay invalid, for the reader to name their line."""
        block, decoder, layout = self.start, None, self.layout
        while block:
            if layout.encoding is None and (not block.isascii() or b"\0" in block[:4]):
                block += b"" if block[-1] < 0x80 else self._file.readline(256)  # a cut letter
                layout.encoding = _detect_encoding(block)
            if (codec := codecs.lookup(layout.encoding or "utf-8").name).startswith("utf-8"):
                yield block
            else:
                errors = "surrogatepass" if codec.startswith("utf") else "surrogateescape"
                decoder = decoder or codecs.getincrementaldecoder(codec)(errors)
                yield decoder.decode(block).encode(errors="surrogatepass")
            block = self._read()
        if decoder:
            decoder.decode(b"", final=True)

    @cached_property
    def head(self) -> bytes:
        """The start of the text, one whole line at least, by which its layout is worked out."""
        head = bytearray()
        for block in self._blocks:
            head += block
            if b"\n" in block or b"\r" in block or re.match(rb"(\xef\xbb\xbf)?\s*[\[<]", head):
                break
            check_row_size(len(head), 1)
        if not self.piped and len(self.start) < BLOCK_BYTES and b"\n" in head:
            head = head.removesuffix(b"\n") + b"\n"  # the file ends here: its last line counts too
        return bytes(head).removeprefix(codecs.BOM_UTF8)

    def blocks(self) -> Iterator[bytes]:
        """All the text, cut anywhere."""
        yield self.head
        yield from self._blocks

    def chunks(self) -> Iterator[tuple[int, bytes]]:
        """All the text, in whole lines, each piece with the number of its first line."""
        old_mac = b"\r" in self.head and b"\n" not in self.head
        line, rest = 1, bytearray()
        for block in self.blocks():
            block = block.replace(b"\r", b"\n") if old_mac else block
            # Blank lines wait for what follows them, since those that end a file are not rows.
            last = len(block if self.piped else block.rstrip(b"\r\n"))
            end = (block.find(b"\n", last) if last else -1) + 1 or block.rfind(b"\n", 0, last) + 1
            if end:
                chunk, rest = b"".join([rest, memoryview(block)[:end]]), bytearray()
                yield line, chunk
                line += chunk.count(b"\n")
            rest += memoryview(block)[end:]
            check_row_size(len(rest), line)
        if rest.strip():
            yield line, bytes(rest.rstrip(b"\r\n")) + b"\n"

    def lines(self, first: int, chunk: bytes) -> Iterator[tuple[int, str]]:
        """A chunk's lines and their numbers."""
        for number, line in enumerate(chunk.split(b"\n")[:-1], first):
            try:
                yield number, line.decode().rstrip("\r")
            except UnicodeDecodeError:
                shown = line.decode(errors="backslashreplace")
                self.reject(BrokenRow(number, "bytes", BAD_BYTES, shown))


def _detect_encoding(block: bytes) -> str:
    # For one damaged letter, the detector would read all of a UTF-8 file as DOS, in silence.
    if _SURELY_UTF8.search(block) and not block.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-8-sig" if block.startswith(codecs.BOM_UTF8) else "utf-8"
    import chardet

    found = chardet.detect(
        block, max_bytes=len(block), include_encodings=_ENCODINGS, no_match_encoding=None
    )
    if found["encoding"] is None:
        raise UnknownEncoding
    return codecs.lookup(found["encoding"]).name


def _is_pipe(file: IO[bytes]) -> bool:
    """On Windows, a pipe says that it can seek."""
    try:
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except OSError:
        return not file.seekable()


def _is_ready(pipe: IO[bytes]) -> bool:
    return os.name == "posix" and bool(select.select([pipe], [], [], 0.002)[0])


class _Replay(io.RawIOBase):
    """A file whose first bytes were already read; it counts what it hands out."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest, self.count = io.BytesIO(start), rest, 0

    def read(self, size: int = -1) -> bytes:
        data = self._start.read(size) or self._rest.read(size)
        self.count += len(data)
        return data


@contextmanager
def opened(source: Source) -> Iterator[IO[bytes]]:
    """The source as a binary file, from its start; only a file that we opened gets closed."""
    with ExitStack() as stack:
        if source == "-":
            yield sys.stdin.buffer
        elif isinstance(source, str | os.PathLike):
            yield stack.enter_context(Path(source).open("rb"))
        else:
            if not _is_pipe(source):
                source.seek(0)
            yield source
