"""What only a process of its own can show."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polaridad

PREDICT = [
    sys.executable,
    "-m",
    "polaridad",
    "predict",
    "-mfast",
    "--levels=3",
    "Pésimo servicio 😡",
]


def start(command, **environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | environment, encoding="utf-8", **pipes)


def finish(process):
    output, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    return output, errors


def copy_of_package(folder):
    unwanted = shutil.ignore_patterns("__pycache__", "accurate.model")
    return shutil.copytree(Path(polaridad.__file__).parent, folder / "polaridad", ignore=unwanted)


def test_kernels_and_loader_stay_within_bounds():
    fuzzer = [sys.executable, Path(__file__).with_name("fuzz.py")]
    assert finish(start(fuzzer, NUMBA_BOUNDSCHECK="1"))[0] == "sound\n"


def test_two_first_runs_at_once_then_a_cached_one_then_an_edit(tmp_path):
    package = copy_of_package(tmp_path)
    firsts = [start(PREDICT, PYTHONPATH=str(tmp_path)) for _ in range(2)]
    (one, notice), (other, _) = map(finish, firsts)
    assert json.loads(one)["polarity"] == "N"
    assert "compiling" in notice
    assert finish(start(PREDICT, PYTHONPATH=str(tmp_path))) == (one, "") == (other, "")

    # A full disk or a crash can leave a cache's index or its data empty.
    emptied = [next(package.glob("runtime/__pycache__/*_insert*.nbi"))]
    for path in [*emptied, *package.glob("features/__pycache__/*add_products*.nbc")]:
        path.write_bytes(b"")
    assert finish(start(PREDICT, PYTHONPATH=str(tmp_path)))[0] == one
    assert finish(start(PREDICT, PYTHONPATH=str(tmp_path))) == (one, "")

    # The kernel that reads this constant is in a file that does not change.
    records = package / "text/records.py"
    records.write_text(records.read_text("utf-8") + "\nLONGEST_WORD = 200\n", "utf-8")
    edited = start(PREDICT, PYTHONPATH=str(tmp_path))
    assert "compiling" in edited.stderr.readline()
    edited.kill()
    edited.communicate()


def test_it_runs_with_nowhere_to_write_and_the_c_locale(tmp_path):
    package = copy_of_package(tmp_path)
    # Permissions do not stop root, but a file where a folder should be stops everyone.
    for folder in [path for path in package.iterdir() if path.is_dir()]:
        (folder / "__pycache__").touch()
    nowhere = str(package / "py.typed/home")
    homeless = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere)
    output, _ = finish(start(PREDICT, PYTHONPATH=str(tmp_path), LC_ALL="C", **homeless))
    assert json.loads(output).items() >= {"text": PREDICT[-1], "polarity": "N"}.items()


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "polaridad", *arguments]
    return {line.rpartition("|")[2].strip() for line in finish(start(command))[1].splitlines()}


def test_starting_up_imports_only_what_it_needs():
    assert not imported_by("--help") & {"numba", "numpy", "pyarrow"}
    unneeded = {"pandas", "scipy.sparse", "sklearn", "ftfy", "py3langid"}
    assert not imported_by("predict", "hola") & unneeded
    assert not imported_by("predict", "-m", "fast", "hola") & {*unneeded, "onnxruntime"}
