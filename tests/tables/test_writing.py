import csv
import gzip
import io
import json
import os
import random
import shutil
import subprocess
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from polaridad.errors import PolaridadError
from polaridad.tables import Batch, in_memory, write
from polaridad.tables.writing import output_format


@pytest.mark.parametrize(
    ("saved", "expected"),
    [("utf-8", "utf-8"), ("utf-8-sig", "utf-8-sig"), ("cp1252", "utf-8-sig"), ("utf-16", "utf-16")],
)
def test_a_csv_comes_out_as_it_went_in(convert, saved, expected):
    content = ';id;texto;x;x\r\n0;007;"Sí; ""claro""";-1,50;03/04/2025\r\n1;;NA;;null\r\n'
    assert convert(in_memory("a.csv", content.encode(saved)), "b.csv") == content.encode(expected)


def test_our_numbers_suit_the_spreadsheet(convert):
    output = convert(in_memory("a.csv", b"id;texto\n1;fatal\n2;\n"), "b.csv", label=True).decode()
    _, first, second = (line.split(";") for line in output.splitlines())
    assert first[2] == "N" and first[3].startswith("0,") and first[4].startswith("-0,")
    assert second == ["2", "", "", "", ""]


RISKY = ["=1+1", "@SUM(1;2)", "+SUM (1)", "-2+cmd|' /C x'!A0", "+[a.xlsx]b!A1", "\t=1", " =1"]
HARMLESS = ["@ana hola :(", "+34 600", "-mal", "-5", "a=b"]


def test_only_what_could_run_is_guarded_and_it_is_read_without_its_guard(read):
    for verbatim, mark in (True, ""), (False, "'"):
        batch = Batch.of({"=t": RISKY + HARMLESS})
        written = write([batch], target := in_memory("a.csv"), verbatim=verbatim)
        cells = [row[0] for row in csv.reader(io.StringIO(target.getvalue().decode("utf-8-sig")))]
        assert cells == [mark + text for text in ["=t", *RISKY]] + HARMLESS
        assert written.guarded == 8 * len(mark)
    assert read("a.csv", target.getvalue(), header=True)[1] == RISKY + HARMLESS


@pytest.mark.skipif(not (shutil.which("soffice") or "CI" in os.environ), reason="no LibreOffice")
def test_libreoffice_runs_no_guarded_cell_and_its_own_files_are_read(tmp_path, read):
    def resave(extension, *names):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--infilter=CSV:44,34,76"]
        command += ["--convert-to", extension, *names]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    batch = Batch.of({"texto": [*RISKY, *HARMLESS, '=HYPERLINK("a")']})
    write([batch], tmp_path / "guarded.csv")
    write([batch], tmp_path / "bare.csv", verbatim=True)
    resave("ods", "guarded.csv", "bare.csv")
    guarded, bare = (zipfile.ZipFile(tmp_path / f"{name}.ods") for name in ("guarded", "bare"))
    assert b"table:formula" in bare.read("content.xml")
    assert b"table:formula" not in guarded.read("content.xml")
    assert read("a.ods", (tmp_path / "guarded.ods").read_bytes())[1][:2] == RISKY[:2]


def test_a_csv_gets_excels_mark_unless_it_came_without_one(convert):
    plain = in_memory("a.csv", "texto\nmás\n".encode())
    assert convert(plain, "b.csv") == plain.getvalue()
    marked = plain.getvalue().decode().encode("utf-8-sig")
    assert convert(plain, "b.csv", for_excel=True) == marked
    assert convert(in_memory("a.jsonl", '{"texto": "más"}'.encode()), "b.csv") == marked


def test_nested_numbers_that_json_lacks(convert):
    columns = {"text": ["NaN"], "v": [[float("nan"), float("inf")]]}
    pq.write_table(pa.table(columns), parquet := in_memory("a.parquet"))
    lines = in_memory("a.jsonl", b'{"text": "NaN", "v": [NaN, Infinity]}')
    for source in (parquet, lines):
        assert convert(source, "b.jsonl") == b'{"text": "NaN", "v": [null, "Infinity"]}\n'


def test_decimals_are_numbers_in_excel_unless_it_would_round_them(convert, read):
    columns = {"text": ["a"], "price": [Decimal("1.50")], "long": [Decimal("1.234567890123456789")]}
    pq.write_table(pa.table(columns), source := in_memory("a.parquet"))
    (row,), _ = read("b.xlsx", convert(source, "b.xlsx"))
    assert (row["price"], row["long"]) == (1.5, "1.234567890123456789")


@pytest.mark.parametrize("name", ["b.xlsx", "b.csv", "b.jsonl"])
def test_a_time_that_python_cannot_hold(convert, name):
    table = pa.table({"text": ["a"], "at": pa.array([2**62], pa.timestamp("ms"))})
    pq.write_table(table, source := in_memory("a.parquet"))
    with pytest.raises(PolaridadError, match="write Parquet"):
        convert(source, name)
    assert pq.read_table(io.BytesIO(convert(source, "b.parquet"))).equals(table)


def test_the_extension_decides_in_any_folder():
    assert (output_format("/dev/shm/a.csv"), output_format("/dev/stdout")) == ("csv", "jsonl")
    with pytest.raises(PolaridadError, match="packed already"):
        output_format("a.xlsx.gz")


@pytest.mark.parametrize("name", ["b.jsonl", "b.json", "b.jsonl.gz"])
def test_json_rows_keep_their_spelling(convert, name):
    rows = [
        '{"id":12345678901234567890123,"text":"\\u00a1bien!","n":1.10,"u":{"a":[1,null]}}',
        "{ }",
    ]
    output = convert(in_memory("a.jsonl", "\n".join(rows).encode()), name, label=True)
    output = (gzip.decompress(output) if name.endswith("gz") else output).decode()
    assert rows[0][:-1] + ', "polarity": "P"' in output
    parsed = json.loads(output) if name == "b.json" else list(map(json.loads, output.splitlines()))
    assert parsed[1] == {"polarity": None, "confidence": None, "score": None}


def test_a_late_key_and_a_changed_type_lose_nothing(convert, small_blocks):
    rows = [{"text": "a", "id": 2**62, "n": 1}] * 100
    rows.append({"text": "b", "id": 0.5, "n": 2.5, "late": {"k": ["ñ"]}})
    source = in_memory("a.jsonl", "\n".join(map(json.dumps, rows)).encode())
    table = pq.read_table(io.BytesIO(convert(source, "b.parquet", label=True)))
    assert table.column_names == ["text", "id", "n", "late", "polarity", "confidence", "score"]
    assert table.select([1, 2, 3]).to_pylist()[-2:] == [
        {"id": str(2**62), "n": 1, "late": None},
        {"id": "0.5", "n": 2.5, "late": '{"k": ["ñ"]}'},
    ]
    assert convert(source, "b.csv").decode().endswith('b,0.5,2.5,"{""k"": [""ñ""]}"\n')


def test_parquet_types(convert):
    columns = {
        "text": ["hola"],
        "id": [2**63 - 1],
        "day": [date(2025, 4, 3)],
        "at": [datetime(2025, 4, 3, 10, tzinfo=UTC)],
        "price": [Decimal("1.50")],
        "large": [12345678901.5],
        "tags": [[{"a": 1}]],
        "raw": [b"\xff"],
    }
    pq.write_table(table := pa.table(columns), source := in_memory("a.parquet"))
    assert pq.read_table(io.BytesIO(convert(source, "b.parquet"))).equals(table)
    assert convert(source, "b.jsonl").decode() == (
        '{"text": "hola", "id": 9223372036854775807, "day": "2025-04-03", '
        '"at": "2025-04-03 10:00:00Z", "price": 1.50, "large": 12345678901.5, '
        '"tags": [{"a": 1}], "raw": "\\\\xff"}\n'
    )


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.json", "a.parquet", "a.xlsx"])
def test_any_text_survives_the_round_trip(read, name):
    draw = random.Random(0)
    signs = "añ😀 ,;\t\"'\\\n\r\x01\x85\u2028=<&"
    texts = ["a" + "".join(draw.choices(signs, k=draw.randrange(12))) for _ in range(300)]
    batch = Batch.of({"id": [f"r{at}" for at in range(300)], "texto": texts})
    write([batch], target := in_memory(name))
    assert read(name, target.getvalue(), quotes=True)[1] == texts


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.parquet", "a.xlsx"])
def test_no_rows(read, name):
    write([Batch.of({"id": [], "texto": []})], target := in_memory(name))
    with pytest.raises(PolaridadError, match="no rows"):
        read(name, target.getvalue())


@pytest.mark.parametrize("name", ["b.csv", "b.jsonl", "b.json"])
def test_a_second_thread_changes_nothing(convert, small_blocks, name):
    source = in_memory("a.txt", "".join(f"texto {at}\n" for at in range(500)).encode())
    assert convert(source, name, overlap=True) == convert(source, name)


def test_a_tass_run(convert):
    assert convert(in_memory("a.csv", b"id,texto\n07,fatal\n"), "a.run", label=True) == b"07\tN\n"
    with pytest.raises(PolaridadError, match="needs an id"):
        convert(in_memory("a.txt", b"fatal\n"), "a.run", label=True)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl.gz", "a.parquet", "a.xlsx"])
@pytest.mark.parametrize("mishap", [KeyboardInterrupt, OSError])
def test_a_failure_leaves_the_earlier_file(tmp_path, name, mishap):
    def batches():
        yield Batch.of_texts(["hola"])
        raise mishap

    (target := tmp_path / name).write_text("antes")
    with pytest.raises(mishap):
        write(batches(), target)
    assert (target.read_text(), list(tmp_path.iterdir())) == ("antes", [target])


def test_parquet_with_a_uuid_and_a_repeated_name(convert):
    columns = [["hola"], pa.array([b"a" * 16], pa.uuid()), [7]]
    pq.write_table(pa.table(columns, names=["text", "id", "id"]), source := in_memory("a.parquet"))
    assert json.loads(convert(source, "b.jsonl")) == {
        "text": "hola",
        "id": "61616161-6161-6161-6161-616161616161",
        "id (3)": 7,
    }
