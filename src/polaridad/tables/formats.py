"""Telling what kind of file an input is."""

import re
import zipfile
from contextlib import suppress

from polaridad.errors import PolaridadError, WrongKindOfFile
from polaridad.tables.columns import TEXT, candidates
from polaridad.tables.streams import Input, extension_of
from polaridad.tables.whatsapp import MESSAGE

FORMATS = ("csv", "tsv", "jsonl", "json", "txt", "whatsapp", "parquet", "xlsx", "xls", "ods", "xml")
ALIASES = {"ndjson": "jsonl", "js": "json", "tab": "tsv", "pq": "parquet"}
# A text may start like any kind of file (`BMW`, like a bitmap), but has no control bytes.
_NOT_TEXT = re.compile(rb"(?s)%PDF-|\{\\rtf|(?!\xff\xfe|\xfe\xff|\xef\xbb\xbf).{0,500}?[\x00-\x08]")


def format_of(source: Input) -> str:
    """What the user says, else the first bytes of a binary file, the extension or the look."""
    options, extension = source.options, extension_of(source.layout.file)
    if options.format is not None:
        if options.format not in FORMATS:
            raise PolaridadError(f"the input format should be one of {', '.join(FORMATS)}")
        return options.format
    if binary := _binary_format(source, extension):
        return binary
    head = source.head.lstrip()[:4096].decode(errors="replace")
    if re.match(r"(?is)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|meta|body|table)\b", head):
        raise WrongKindOfFile("a web page", "html")
    if re.match(r"(?s)<\?xml.*<(?:\w+:)?Workbook\b", head):
        raise WrongKindOfFile("an Excel 2003 XML workbook", "xml")
    if (named := ALIASES.get(extension, extension)) in ("csv", "tsv", "jsonl", "json", "xml"):
        return named
    first = head.partition("\n")[0]
    if MESSAGE.match(first):
        return "whatsapp"
    if re.match(r'\{\s*("[^"]*"\s*:|$)|\[\s*(\{|"[^"]*"\s*[,\]]|$)', first):
        return "json"
    if re.match(r"<\?xml|<tweets", first):
        return "xml"
    cells = re.split(r"[,;\t|](?! )", first)
    has_header = len(cells) > 1 and all(len(cell.split()) < 4 for cell in cells)
    if (has_header and candidates(cells, TEXT)) or re.match(r"\d{5,}\t|sep=.\r?$", first):
        return "csv"
    is_table = options.delimiter or options.header or options.header_row or "xls" in extension
    return "csv" if is_table or options.text_column not in (None, "text") else "txt"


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
            kind = puremagic.magic_string(start, source.layout.file)[0]
            if kind.byte_match and start[kind.offset :].startswith(kind.byte_match):
                raise WrongKindOfFile(kind.name, kind.extension.lstrip("."))
        if start.count(b"\0\0", 0, 1000) > 1:  # not even UTF-16
            raise WrongKindOfFile("binary data", "")
    return None
