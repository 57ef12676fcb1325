"""Every `python` and `bash` block of the docs runs, in order, beside a copy of `examples/`.

In a `bash` block, a line `# → ...` is part of what a terminal shows. Figures there may differ.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "NOTICE.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))]


def gist(text):
    return " ".join(re.sub(r"\x1b\[[\d;?]*\w|[+-]?\d*[.,]\d+|\d+ ?%", " ", text).split())


def run_in_a_terminal(code):
    screen, terminal = os.openpty()
    environment = os.environ | {"COLUMNS": "120"}
    command = ["bash", "-e", "-c", code]
    shell = subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    shown = bytearray()
    with contextlib.suppress(OSError):  # how Linux says that the terminal has closed
        while more := os.read(screen, 65536):
            shown += more
    assert shell.wait() == 0 and b"Traceback" not in shown, shown.decode()
    promised, rest = re.findall(r"^# → (.*)", code, re.MULTILINE), gist(shown.decode())
    assert promised, f"say what this shows:\n{code}\n{shown.decode()}"
    for line in promised:
        _, found, rest = rest.partition(gist(line))
        assert found, f"{line!r} is not in:\n{shown.decode()}"


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = [
        "import runpy",
        f"run_in_a_terminal = runpy.run_path({__file__!r})['run_in_a_terminal']",
    ]
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        script.append(code if language == "python" else f"run_in_a_terminal({code!r})")
    (tmp_path / "page.py").write_text("\n".join(script), "utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "page.py"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
