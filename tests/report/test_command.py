import subprocess
import sys

import openpyxl


def run(*arguments):
    """Without the extra `plots`, which the report must not need."""
    code = "import sys; sys.modules['matplotlib'] = None; from polaridad.cli import main; main()"
    command = [sys.executable, "-c", code, "report", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def test_a_page_of_a_sample_names_its_sheet_and_column(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Respuestas"
    book.active.append(["marca", "zona", "¿Qué opinas?"])
    for n in range(60):
        book.active.append(["ab"[n % 2], "xyz"[n % 3], f"La paella número {n} estaba riquísima"])
    book.save(source := tmp_path / "encuesta.xlsx")
    options = ["--by", "marca", "--by", "zona", "--target", "arroz=paella", "--sample", 40]
    done = run("-i", source, "-o", tmp_path / "r.html", "--title", "Mayo", "--lang", "en", *options)
    assert "Read a random sample: 40 of 60 texts." in done.stderr
    page = (tmp_path / "r.html").read_text("utf-8")
    for part in [
        *["<h1>Mayo</h1>", "<h2>By marca</h2>", "<h2>By zona</h2>", "random sample: 40 of 60"],
        "The balance towards “arroz” is +100, in 40 texts.",
        "Read from “encuesta.xlsx”, sheet “Respuestas”, column “¿Qué opinas?”.",
    ]:
        assert part in page


def test_a_workbook(opinions, tmp_path):
    done = run("-i", opinions, "-o", tmp_path / "r.xlsx", "--by", "marca", "--model", "fast")
    assert done.returncode == 0, done.stderr
    rows = list(openpyxl.load_workbook(tmp_path / "r.xlsx")["Por marca"].values)[1:]
    assert sum(row[1] for row in rows) == 60


def test_it_never_overwrites_data(opinions, tmp_path):
    data = tmp_path / "datos.csv"
    data.write_text("texto\nhola\n")
    for source in (data, opinions):
        assert run("-i", source, "-o", data).returncode == 1
    assert data.read_text() == "texto\nhola\n"
