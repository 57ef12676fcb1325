import io
import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from polaridad.errors import MAX_TEXT_LENGTH, PolaridadError, WrongKindOfFile
from polaridad.tables import Batch, Reader, in_memory, write


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("hola, texto\n[risas] {ja}\n", ["hola, texto", "[risas] {ja}"]),
        ("<3 te quiero\n", ["<3 te quiero"]),
        ("[VÍDEO] qué bien\n", ["[VÍDEO] qué bien"]),
        ("Folio\tQué le pareció el hotel\n1\tMuy mal\n2\tMuy bien\n", ["Muy mal", "Muy bien"]),
        ("Folio;Queja\n1;Muy mal\n2;Muy bien\n", ["Muy mal", "Muy bien"]),
        ("Mal,mal\nBien, bien\nFatal\n", ["Mal,mal", "Bien, bien", "Fatal"]),
        ("id;Comentario\n1;hola\n", ["hola"]),
        ("770000001\tmuy buen día\tP\n", ["muy buen día"]),
        ("<tweets><tweet><content>hola</content></tweet></tweets>", ["hola"]),
    ],
)
def test_without_an_extension_the_look_decides(read, content, texts):
    assert read("pipe", content)[1] == texts


def test_the_user_has_the_last_word_on_the_format(read):
    assert read("a.csv", "id,texto\n", format="txt")[1] == ["id,texto"]
    assert read("a.txt", "qué mal día\t1\n", delimiter="tab")[1] == ["qué mal día"]


def test_parquet(read):
    file = io.BytesIO()
    columns = {
        "text": pa.array(["co…", None]).dictionary_encode(),
        "note_tweet": [{"text": "completo"}, None],
    }
    pq.write_table(pa.table(columns), file)
    assert read("a.parquet", file.getvalue())[1] == ["completo", None]
    with pytest.raises(PolaridadError, match=r"a\.parquet: it is damaged"):
        read("a.parquet", file.getvalue()[:-20])


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_text_over_the_limit(read, name):
    texts = ["é" * MAX_TEXT_LENGTH, "a" * (MAX_TEXT_LENGTH + 1), "fin"]
    lines = ["text", *texts] if name == "a.csv" else [json.dumps({"text": text}) for text in texts]
    with pytest.raises(PolaridadError, match=r"row 2: .*2,000,000"):
        read(name, "\n".join(lines))
    rejects = []
    rows, kept = read(name, "\n".join(lines), rejects.append)
    assert ([len(text) for text in kept], len(rows), len(rejects)) == ([MAX_TEXT_LENGTH, 3], 2, 1)


def test_several_files_and_progress(tmp_path):
    (tmp_path / "a.txt").write_text("uno\n")
    (tmp_path / "b.csv").write_text("texto\ndos\n")
    reader = Reader([tmp_path / "a.txt", tmp_path / "b.csv"])
    seen = [(batch.texts.to_pylist(), reader.fraction) for batch in reader]
    assert seen == [(["uno"], pytest.approx(4 / 14)), (["dos"], 1)]


def test_a_preview_needs_no_text_column():
    assert Reader(in_memory("a.csv", b"q1,q2\na,b\n")).preview()[0].text_columns == ["q1", "q2"]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "png"),
        (b"%PDF-1.4\n", "pdf"),
        (b"$FL2@(#) IBM SPSS STATISTICS\x02\0\0\0", "sav"),
        (b"<!DOCTYPE html><table>", "html"),
        (bytes(range(7, 9)) + bytes(99), ""),
    ],
)
def test_another_kind_of_file_is_named(read, content, kind):
    with pytest.raises(WrongKindOfFile) as caught:
        read("a.csv", content)
    assert caught.value.extension == kind


@pytest.mark.parametrize("start", ["<div>", "<style>td {}</style>", "MIME-Version: 1.0"])
def test_any_web_page_named_xls(read, start):
    with pytest.raises(WrongKindOfFile, match="a web page"):
        read("a.xls", f"{start}\n<table><tr><td>Muy mal</td></tr></table>")


def test_a_text_that_starts_like_a_bitmap(read):
    assert read("a.txt", "BMW es genial\n")[1] == ["BMW es genial"]


@pytest.mark.parametrize("categories", [False, True])
def test_a_repeated_long_value_makes_small_batches(categories):
    long = pa.DictionaryArray.from_arrays([0] * 2000, ["a" * 20_000])
    table = pa.table({"text": ["hola"] * 2000, "long": long})
    pq.write_table(table, source := in_memory("a.parquet"), store_schema=categories)
    assert max(len(batch.texts) for batch in Reader(source)) == 1024


def test_a_pipe_that_says_it_can_seek_as_on_windows():
    class Boastful(io.BufferedReader):
        def seekable(self):
            return True

    pq.write_table(pa.table({"text": ["hola"]}), file := io.BytesIO())
    out, into = os.pipe()
    os.write(into, file.getvalue())
    os.close(into)
    with Boastful(io.FileIO(out)) as pipe:
        assert [batch.texts.to_pylist() for batch in Reader(pipe)] == [["hola"]]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.parquet", "a.xlsx", "whole"])
def test_progress_follows_the_rows_in_every_format(name):
    texts = [f"{at:05} " + "muy mal " * 12 for at in range(20_000)]
    if name == "whole":
        source = in_memory("a.json", json.dumps({"rows": [{"text": t} for t in texts]}).encode())
    else:
        write([Batch.of({"text": texts})], source := in_memory(name))
    reader, shares = Reader(source), []
    for _ in reader:
        shares.append(reader.fraction)
        assert reader.fraction == pytest.approx(reader.layouts[0].rows / len(texts), abs=0.01)
    assert shares[0] < 0.9 and shares[-1] == 1
