import csv
import gzip
import io
import json
import random
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import polaridad
from polaridad.errors import PolaridadError
from polaridad.tables import Batch, Reader, in_memory, with_results, write


def convert(source, name, label=False, **options):
    batches = Reader(source)
    if label:
        batches = (with_results(b, polaridad.load().assess(b.texts, 3)) for b in batches)
    write(batches, target := in_memory(name), **options)
    return target.getvalue()


@pytest.mark.parametrize(
    ("saved", "expected"),
    [("utf-8", "utf-8"), ("utf-8-sig", "utf-8-sig"), ("cp1252", "utf-8-sig"), ("utf-16", "utf-16")],
)
def test_a_csv_comes_out_as_it_went_in(saved, expected):
    content = ';id;texto;x;x\r\n0;007;"Sí; ""claro""";-1,50;03/04/2025\r\n1;;NA;;null\r\n'
    assert convert(in_memory("a.csv", content.encode(saved)), "b.csv") == content.encode(expected)


def test_our_numbers_suit_the_spreadsheet():
    output = convert(in_memory("a.csv", b"id;texto\n1;fatal\n2;\n"), "b.csv", label=True).decode()
    _, first, second = (line.split(";") for line in output.splitlines())
    assert first[2] == "N" and first[3].startswith("0,") and first[4].startswith("-0,")
    assert second == ["2", "", "", "", ""]


def test_formulas_are_disarmed_but_numbers_are_not():
    risky, safe = ["=1+1", "@ana", "+34 600", "-mal", "\t=1", " =1"], ["-5", "+1,5", "-1e3", "a=b"]
    for verbatim, mark in (False, "'"), (True, ""):
        write([Batch.of({"=t": risky + safe})], target := in_memory("a.csv"), verbatim=verbatim)
        cells = [row[0] for row in csv.reader(io.StringIO(target.getvalue().decode()))]
        assert cells == [mark + text for text in ["=t", *risky]] + safe


@pytest.mark.parametrize("name", ["b.jsonl", "b.json", "b.jsonl.gz"])
def test_json_rows_keep_their_spelling(name):
    rows = [
        '{"id":12345678901234567890123,"text":"\\u00a1bien!","n":1.10,"u":{"a":[1,null]}}',
        "{ }",
    ]
    output = convert(in_memory("a.jsonl", "\n".join(rows).encode()), name, label=True)
    output = (gzip.decompress(output) if name.endswith("gz") else output).decode()
    assert rows[0][:-1] + ', "polarity": "P"' in output
    parsed = json.loads(output) if name == "b.json" else list(map(json.loads, output.splitlines()))
    assert parsed[1] == {"polarity": None, "confidence": None, "score": None}


def test_a_late_key_and_a_changed_type_lose_nothing(small_blocks):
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


def test_parquet_types():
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
    assert read(name, convert(in_memory("a.csv", b"id,texto\n"), name, label=True)) == ([], [])


@pytest.mark.parametrize("name", ["b.csv", "b.jsonl", "b.json"])
def test_a_second_thread_changes_nothing(small_blocks, name):
    source = in_memory("a.txt", "".join(f"texto {at}\n" for at in range(500)).encode())
    assert convert(source, name, overlap=True) == convert(source, name)


def test_a_tass_run():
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
