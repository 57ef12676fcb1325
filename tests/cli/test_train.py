import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import polaridad
from polaridad import PolaridadError
from polaridad.recipes import PAPER, get_recipe


def test_it_writes_the_model_that_the_library_trains(command, labelled):
    done = command("train", "-i", labelled, "-o", "a.model", "--recipe", "paper", "--seed", 3)

    assert "90 texts (P: 30, NEU: 30, N: 30)" in done.stdout
    rows = [line.rsplit(",", 1) for line in labelled.read_text("utf-8").splitlines()[1:]]
    texts, labels = [text.strip('"') for text, _ in rows], [label for _, label in rows]
    expected = polaridad.train(texts, labels, PAPER.replace(seed=3)).predict_proba(texts)
    assert (polaridad.load("a.model").predict_proba(texts) == expected).all()


def test_any_labels_from_a_pipe_and_skipped_rows_are_told(command):
    rows = "texto,tema\nno llega,envío\nmuy caro,precio\n,precio\nhola,\n"
    done = command("train", "-o", "a.model", "--label-column", "tema", input=rows)
    assert polaridad.load("a.model").labels == ("envío", "precio")
    assert "1 without a text and 1 without a label" in done.stderr


def test_levels_are_merged_first(command):
    Path("a.csv").write_text("text,label\ngenial,P+\nbien,P\nmal,N\nmesa,NONE\n")
    command("train", "-i", "a.csv", "-o", "a.model", "--levels", 3)
    assert polaridad.load("a.model").labels == ("P", "NEU", "N")


def test_a_misspelt_polarity_is_pointed_out(command):
    Path("a.csv").write_text("text,label\nbien,positivo\nmal,negativo\nfatal,negatibo\n")
    assert "'negatibo'" in command("train", "-i", "a.csv", "-o", "a.model").stderr


def test_tuning_tells_its_choice_and_saves_it(command, labelled):
    tuning = "--tune", "--minutes", 0.05, "--save-recipe", "chosen.toml"
    done = command("train", "-i", labelled, "-o", "a.model", *tuning)
    assert "Chose" in done.stdout and "On 18 rows that the search never saw" in done.stdout
    assert get_recipe("chosen.toml") == polaridad.load("a.model").recipe


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o a.csv", "also an input"),
        ("-o .", "is a folder"),
        ("-o fast", "means a bundled model"),
        ("-o -", "not a file"),
        ("-o nowhere/a.model", "folder does not exist"),
        ("-o a.model --save-recipe a.model", "two outputs"),
        ("-o a.model --minutes 1", "add --tune"),
        ("-o a.model --recipe quick", "no recipe 'quick'"),
        ("-o a.model --label-column id", "no two rows have the same label"),
    ],
)
def test_refusals_change_nothing(command, arguments, message):
    rows = "id,text,label\n" + "".join(f"{n},texto {n},{'PN'[n % 2]}\n" for n in range(30))
    Path("a.csv").write_text(rows)
    with pytest.raises(PolaridadError, match=message):
        command("train", "-i", "a.csv", *arguments.split())
    assert [path.read_text() for path in Path().iterdir()] == [rows]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("options", "title"), [([], b"Training"), (["--tune"], b"Tuning")])
def test_a_terminal_shows_progress_and_ctrl_c_ends_the_work(tmp_path, options, title):
    draw = random.Random(0)
    rows = (f"{draw.randbytes(60).hex(' ', 4)},{n % 6}\n" for n in range(20_000))
    (tmp_path / "a.csv").write_text("text,label\n" + "".join(rows))
    screen, terminal = os.openpty()
    arguments = ["train", "-i", "a.csv", "-o", "a.model", "--recipe", "paper", *options]
    with subprocess.Popen(
        [sys.executable, "-m", "polaridad", *arguments],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stdin=subprocess.DEVNULL,
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while title not in shown:
            shown += os.read(screen, 4096)
        time.sleep(1.5)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(30) in (130, -signal.SIGINT)
    shown += os.read(screen, 1 << 16)
    os.close(screen)
    assert b"Traceback" not in shown
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
