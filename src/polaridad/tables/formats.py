"""Telling what kind of file an input is."""

import re
import zipfile
from contextlib import suppress

from polaridad.errors import WrongKindOfFile
from polaridad.tables.columns import TEXT, candidates
from polaridad.tables.headers import SAMPLE_ROWS
from polaridad.tables.streams import Input, extension_of
from polaridad.tables.whatsapp import is_chat

# A text may start like any kind of file (`BMW`, like a bitmap), but has no control bytes.
_NOT_TEXT = re.compile(rb"(?s)%PDF-|\{\\rtf|(?!\xff\xfe|\xfe\xff|\xef\xbb\xbf).{0,500}?[\x00-\x08]")


def format_of(source: Input) -> str:
    """What the user says, else the first bytes of a binary file, the extension or the look."""
    options, extension = source.options, extension_of(source.layout.file)
    if options.format is not None:
        return options.format
    if binary := _binary_format(source, extension):
        return binary
    head = source.head.lstrip()[: 1 << 16].decode(errors="replace")
    if re.match(r"(?s)<\?xml.{,4096}?<(?:\w+:)?Workbook\b", head):
        raise WrongKindOfFile("an Excel 2003 XML workbook", "xml")
    is_page = re.match(
        r"(?i)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|meta|body|table)\b", head
    )
    if is_page or ("xls" in extension and re.match(r"<\w|MIME-Version:", head)):
        raise WrongKindOfFile("a web page", "html")
    if extension in ("csv", "tsv", "jsonl", "json", "xml"):
        return extension
    first, *_ = lines = head.split("\n")[:SAMPLE_ROWS]
    if is_chat(lines):
        return "whatsapp"
    if re.match(r'\{\s*("[^"]*"\s*:|$)|\[\s*(\{|"[^"]*"\s*[,\]]|$)', first):
        return "json"
    if re.match(r"<\?xml|<tweets", first):
        return "xml"
    if _is_delimited(lines):
        return "csv"
    is_table = options.delimiter or options.header or options.header_row or "xls" in extension
    return "csv" if is_table or options.text_column not in (None, "text") else "txt"


def _is_delimited(lines: list[str]) -> bool:
    """Unlike prose, a table has no space after its separators, and as many in most lines."""
    first, *rest = [re.split(r"[,;|](?! )|\t", line.strip()) for line in lines if line] or [[]]
    is_header = len(first) > 1 and all(len(cell.split()) < 4 for cell in first)
    is_regular = sum(len(cells) == len(first) for cells in rest) > max(0.7 * len(rest), 1)
    if is_regular and (is_header or "\t" in lines[0].strip()):
        return True
    return bool(
        (is_header and candidates(first, TEXT)) or re.match(r"\d{5,}\t|sep=.\r?$", lines[0])
    )


def _binary_format(source: Input, extension: str) -> str | None:
    start = source.start
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    if start.startswith(b"PK\x03\x04"):
        parts = zipfile.ZipFile(source.whole).namelist()
        if "xl/workbook.xml" in parts:
            return "xlsx"
        if b"opendocument.spreadsheet" in start[:200] or extension == "ods":
            return "ods"
        if "[Content_Types].xml" not in parts and "mimetype" not in parts:
            raise WrongKindOfFile("a zip archive, to be unpacked first", "zip")
    elif start.startswith(b"\xd0\xcf\x11\xe0") and extension not in ("doc", "ppt", "msg"):
        return "xls"
    if _NOT_TEXT.match(start):
        import puremagic

        with suppress(puremagic.PureError):
            # Given a name, puremagic would open that file, though it may only be an upload's.
            kinds = puremagic.magic_string(start)
            for kind in sorted(kinds, key=lambda kind: kind.extension != f".{extension}")[:1]:
                if kind.byte_match and start[kind.offset :].startswith(kind.byte_match):
                    raise WrongKindOfFile(kind.name, kind.extension.lstrip("."))
        if start.count(b"\0\0", 0, 1000) > 1:  # not even UTF-16
            raise WrongKindOfFile("binary data", "")
    return None
