from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import polaridad
from polaridad import tables
from polaridad.report.columns import Choices
from polaridad.report.figures import compute_figures
from polaridad.report.findings import findings
from polaridad.report.rows import assess_rows
from polaridad.report.wording import Wording

BANKS = Path(__file__).parents[2] / "examples" / "bancos.csv"


def _read(columns):
    file = tables.in_memory("rows.parquet")
    tables.write([tables.Batch.of(columns)], file)
    return tables.Reader(file)


@pytest.fixture(scope="session")
def assessed(fast):
    def assessed(columns, model=fast, **choices):
        return assess_rows(model, _read(columns), Choices(**choices))

    return assessed


@pytest.fixture(scope="session")
def figures_of(fast):
    def figures_of(columns, model=fast, **choices):
        reader = _read(columns)
        return compute_figures(assess_rows(model, reader, Choices(**choices)), reader.layouts)

    return figures_of


@pytest.fixture(scope="session")
def texts():
    """So many positive, negative and neutral texts, on which any model agrees."""

    def texts(positive=0, negative=0, neutral=0):
        return (
            ["Excelente, me encanta"] * positive
            + ["Pésimo, horrible"] * negative
            + ["¿A qué hora abren los sábados?"] * neutral
        )

    return texts


@pytest.fixture(scope="session")
def said():
    """The findings in English, by section."""
    return lambda figures: {x.section: x.sentence for x in findings(figures, Wording("en"))}


@pytest.fixture(scope="session")
def banks_file():
    return BANKS


@pytest.fixture(scope="session")
def bank_rows():
    targets = {"tarjeta": ["tarjetas"], "trato": [], "app": ["aplicación"], "Andorra": []}
    choices = Choices(by=["banco", "zona"], targets=targets)
    return assess_rows(polaridad.load("accurate"), tables.Reader(BANKS), choices)


@pytest.fixture(scope="session")
def banks(bank_rows):
    return compute_figures(bank_rows, [tables.Layout("bancos.csv", text_columns=["texto"])])


@pytest.fixture(scope="session")
def shuffled():
    """The same texts, dealt anew among the groups and dates."""

    def shuffled(rows, seed):
        order = np.random.default_rng(seed).permutation(rows.codes.size)
        groupings = [by[order] for by in rows.groupings]
        return replace(rows, groupings=groupings, dates=rows.dates[order], targets={})

    return shuffled
