import io

import openpyxl
import pytest

from polaridad.report.findings import findings
from polaridad.report.wording import Wording
from polaridad.report.workbook import render_workbook


def opened(figures, *arguments):
    return openpyxl.load_workbook(io.BytesIO(render_workbook(figures, *arguments)))


def test_it_has_the_pages_tables(banks):
    book = opened(banks, "en", "Banks")
    assert book.sheetnames == [
        *["Findings", "Shares", "Aspects", "Subjects", "Emotions", "Hashtags", "Targets"],
        *["By banco", "Complaints by banco", "By zona", "Complaints by zona", "Over time"],
        *["Changes", "Agreement", "Examples", "What was left out", "Repeated texts"],
    ]
    sentences = [finding.sentence for finding in findings(banks, Wording("en"))]
    assert [cell for (cell,) in book["Findings"].values][:6] == ["Banks", *sentences]
    assert sum(row[2] for row in list(book["Shares"].values)[1:]) == pytest.approx(1)
    header, *rows = book["By banco"].values
    for row, group in zip(rows, banks.rankings[0].groups, strict=True):
        cells = dict(zip(header, row, strict=True))
        assert (cells["Group"], cells["Texts"]) == (group.name, group.tally.total)
        assert cells["Balance"] == group.tally.balance.value
        assert cells["Balance"] == round(100 * (cells["% Positive"] - cells["% Negative"]))


def test_users_text_stays_text(figures_of):
    names = ["=1+1", "<r>&</r>", "http://example.com"]
    long = "[a/b]: " + "x" * 40
    columns = {"texto": ["=SUM(1) Horrible"] * 3, f"{long}1": names, f"{long}2": names}
    book = opened(figures_of(columns, by=[f"{long}1", f"{long}2"]), None, "=2+2")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert {*names, "=2+2", "=SUM(1) Horrible"} <= {cell.value for cell in cells}
    assert sum(name.startswith("Por  a b") for name in book.sheetnames) == 2


def test_labels_that_are_not_polarities(figures_of, topics):
    columns = {
        "texto": ["el paquete no llega", "el paquete no llega", "la factura"],
        "g": ["a", "a", "b"],
    }
    header, first, _ = opened(figures_of(columns, topics, by=["g"]), "en")["By g"].values
    assert header[:4] == ("Group", "Texts", "envío", "<i>cobro</i>")
    assert first[:6] == ("a", 2, 2, 0, 1, 0)
