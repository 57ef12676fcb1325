import gzip

import pytest

from polaridad.errors import PolaridadError
from polaridad.tables import streams


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("count", range(47, 53))
def test_the_first_accent_may_come_late(read, small_blocks, encoding, count):
    texts = ["hola"] * count + ["¡pésimo!"]
    assert read("a.txt", "\n".join(texts).encode(encoding))[1] == texts


@pytest.mark.parametrize("text", ["é" * 300, "😍" * 300, "é\0", "😍😍😍", "ñ", "𝐡𝐨𝐥𝐚", "Ã¡", "«»…"])
def test_utf8_is_never_taken_for_something_else(read, text):
    assert read("a.txt", f"dice {text}\n")[1] == [f"dice {text}"]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_bad_byte_is_named_by_its_line(read, name):
    with pytest.raises(PolaridadError, match=r"line 3: .*encoding"):
        read(name, "texto\nmás\n".encode() + b"caf\xe9\n")


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "cp850", "utf-16le", "utf-16be"])
@pytest.mark.parametrize("text", ["pésimo", "Qué asco, mañana más"])
def test_older_encodings(read, encoding, text):
    assert read("a.txt", text.encode(encoding))[1] == [text]


def test_an_encoding_that_does_not_exist(read):
    with pytest.raises(PolaridadError, match="no encoding"):
        read("a.txt", "hola", encoding="zip")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_line_ends_end_a_line(read, newline):
    texts = ["a\u2028b\x0cc", None, "d"]
    assert read("a.txt", newline.join([texts[0], "", "d", "", ""]))[1] == texts


def test_gzip_is_known_by_its_bytes(read):
    packed = gzip.compress(b"id,texto\n1,hola\n")
    assert read("a.csv.GZ", packed)[1] == read("a.csv", packed)[1] == ["hola"]
    with pytest.raises(PolaridadError, match="cut short"):
        read("a.csv.gz", packed[:-9])


def test_limits(read, monkeypatch):
    monkeypatch.setattr(streams, "FREE_EXPANSION", 1 << 20)
    monkeypatch.setattr(streams, "MAX_ROW_BYTES", 1 << 20)
    with pytest.raises(PolaridadError, match="200 times"):
        read("a.txt.gz", gzip.compress(b"a\n" * 4_000_000))
    with pytest.raises(PolaridadError, match="line 2 is over 1 MB"):
        read("a.txt", b"a\n" + b"a" * 4_000_000)


@pytest.mark.parametrize("text", ["¡Fatal!", "mal 😡", "PÉSIMO", "“bien”"])
def test_a_bad_byte_garbles_no_other_line(read, text):
    rejects = []
    assert read("a.txt", f"{text}\n".encode() + b"caf\xe9\n", rejects.append)[1] == [text]
    assert [reject.number for reject in rejects] == [2]
