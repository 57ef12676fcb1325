import pytest

import polaridad
from polaridad import tables
from polaridad.report.rows import Choices, assess_rows


@pytest.fixture(scope="session")
def assessed():
    def assessed(columns, model=None, **choices):
        file = tables.in_memory("rows.parquet")
        tables.write([tables.Batch.of(columns)], file)
        return assess_rows(model or polaridad.load("fast"), tables.Reader(file), Choices(**choices))

    return assessed
