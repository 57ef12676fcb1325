import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from polaridad.cli import app
from polaridad.errors import PolaridadError

EXAMPLE = Path(__file__).parents[2] / "examples" / "opiniones.csv"
COMMAND = [sys.executable, "-m", "polaridad", "predict"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def predict(*arguments, stdin=None):
    return CliRunner().invoke(app, ["predict", *map(str, arguments)], stdin, catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_texts_as_arguments_or_piped():
    given = rows(predict("Me encanta", "Pésimo servicio", "--levels", 3))
    assert [row["polarity"] for row in given] == ["P", "N"]
    assert list(given[0]) == ["text", "polarity", "confidence", "score"]
    assert rows(predict("--levels", 3, stdin="Me encanta\nPésimo servicio\n")) == given
    assert rows(predict(""))[0]["polarity"] == "NONE"


def test_a_file_keeps_its_rows_and_columns():
    predict("-i", EXAMPLE, "-o", "out.csv", "--threads", 1)
    before, after = (
        list(csv.reader(path.read_text("utf-8").splitlines()))
        for path in (EXAMPLE, Path("out.csv"))
    )
    assert [row[:4] for row in after] == before
    assert after[0][4:] == ["polarity", "confidence", "score"]


def test_files_from_a_shell_pattern():
    Path("a.txt").write_text("uno\n")
    Path("b.txt").write_text("dos\n")
    assert [row["text"] for row in rows(predict("-i", "a.txt", "b.txt"))] == ["uno", "dos"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text,score\na,9\n"), ("a.jsonl", '{"text":"a","score":"9"}')]
)
def test_an_existing_column_is_never_overwritten(name, content):
    Path(name).write_text(content)
    (row,) = rows(result := predict("-i", name))
    assert "ours are named 'new_polarity'" in result.stderr
    assert "my_score" in rows(predict("-i", name, "--prefix", "my_"))[0]
    assert row["score"] == "9" and -1 <= row["new_score"] <= 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-i a.csv -o ./a.csv", "also an input"),
        ("-i a.csv --rejects a.csv", "also an input"),
        ("-i a.csv -o b.csv --rejects b.csv", "two outputs"),
        ("-i a.csv -o b.doc", "extension"),
        ("-i a.csv -o nowhere/b.csv", "folder"),
        ("-i a.csv --text-column otra --rejects b.csv", "'id', 'texto'"),
        ("-i a.csv hola", "not both"),
        ("-i a.csv -o b.csv", "line 3.*--rejects"),
        ("a.csv", "put -i"),
        ("hola -m a.csv -o a.csv", "also an input"),
        ("-i a.csv --sheet a --sheet b", "one sheet"),
    ],
)
def test_mistakes_change_no_file(arguments, message):
    Path("a.csv").write_text(content := "id,texto\n1,hola\n2,a,b\n")
    with pytest.raises(PolaridadError, match=message):
        predict(*arguments.split())
    assert [path.read_text() for path in Path().iterdir()] == [content]


def test_rejects_let_the_job_go_on():
    Path("a.csv").write_text("id,texto\n1,hola\n2,a,b\n3,fin\n")
    result = predict("-i", "a.csv", "--rejects", "bad.jsonl")
    assert [row["id"] for row in rows(result)] == ["1", "3"]
    reject = json.loads(Path("bad.jsonl").read_text())
    assert (reject["file"], reject["line"], reject["row"]) == ("a.csv", 3, "2,a,b")
    assert "bad.jsonl: 1" in result.stderr


def test_a_live_pipe_is_answered_line_by_line_and_a_closed_one_ends_quietly():
    with subprocess.Popen(COMMAND, bufsize=0, **PIPES) as process:
        for text in ("hola", "", "adiós"):
            process.stdin.write(f"{text}\n".encode())
            assert json.loads(process.stdout.readline())["text"] == text
        process.stdout.close()
        process.stdin.write(b"nadie escucha\n")
        assert process.stderr.read() == b""


@posix
def test_a_kill_leaves_the_earlier_file():
    Path("out.jsonl").write_text("antes")
    with subprocess.Popen([*COMMAND, "-o", "out.jsonl"], bufsize=0, **PIPES) as process:
        process.stdin.write(b"hola\n")
        while not any(part.stat().st_size for part in Path().glob(".*.part")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGKILL)
    assert Path("out.jsonl").read_text() == "antes"


@posix
def test_a_terminal_gets_a_table_that_texts_cannot_control():
    screen, terminal = os.openpty()
    text = "[bold]mal\x1b]0;x\x07\x9b2J\u202e\nfin"
    subprocess.run(
        [*COMMAND, text], stdout=terminal, env=os.environ | {"NO_COLOR": "1"}, check=True
    )
    os.close(terminal)
    header, row = os.read(screen, 9999).decode().splitlines()
    os.close(screen)
    assert header.split() == ["polarity", "confidence", "score", "text"]
    assert row.isprintable() and "[bold]mal" in row


def test_a_short_run_imports_nothing_it_can_do_without():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:]]
    for arguments in (["hola"], ["-i", EXAMPLE, "-o", "out.csv"]):
        log = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True)
        imported = {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
        assert "pyarrow" in imported
        assert not imported & {"pandas", "sklearn", "scipy.sparse", "rich"}
