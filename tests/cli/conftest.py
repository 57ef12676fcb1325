from pathlib import Path

import pytest
from typer.testing import CliRunner

from polaridad.cli import app


@pytest.fixture
def labelled():
    """Ninety comments, thirty each of positivo, neutro and negativo."""
    return Path(__file__).parents[2] / "examples" / "etiquetadas.csv"


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `polaridad` in this process, in an empty folder. Bad input raises PolaridadError."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run
