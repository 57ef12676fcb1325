import subprocess
import sys

from typer.testing import CliRunner

from polaridad.cli import app


def test_an_argument():
    result = CliRunner().invoke(app, ["normalize", "--recipe", "paper", "ruidoooo :("])
    assert result.output == "ruido _negativo\n"


def test_steps():
    lines = CliRunner().invoke(app, ["normalize", "--steps", "tqmmm"]).output.splitlines()
    assert ["abbreviations", "te", "quiero", "mucho"] in [line.split() for line in lines]


def test_each_line_of_a_pipe_gets_a_line():
    command = [sys.executable, "-m", "polaridad", "normalize"]
    done = subprocess.run(command, input=b"holaaa\n\nya, bien\n", capture_output=True, check=True)
    assert done.stdout.splitlines() == [b"hola", b"", b"ya , bien"]
