import json

import pytest
from typer.testing import CliRunner

from polaridad.cli import app


def test_json_has_offsets_and_adds_up():
    text = "No me gustó nada, pero el camarero un 10 😊"
    answer = json.loads(CliRunner().invoke(app, ["explain", "--json", "-m", "fast", text]).output)
    assert [text[part["start"] : part["end"]] for part in answer["parts"]][-1] == "😊"
    total = answer["bias"] + sum(part["weight"] for part in answer["parts"])
    assert total == pytest.approx(answer["score"], abs=1e-4)


def test_a_terminal_gets_colour_but_not_the_texts_own_escapes():
    text = "[blink]horrible \x1b]0;title\x07"
    shown = (
        CliRunner().invoke(app, ["explain", text], env={"FORCE_COLOR": "1", "TERM": "xterm"}).output
    )
    assert "\x1b[" in shown
    assert "blink" in shown
    assert "\x1b]" not in shown
