from datetime import datetime

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polaridad.errors import PolaridadError
from polaridad.tables.dates import guess_dates, read_dates


def read(*cells, order=None):
    return read_dates(pa.array(cells, pa.string()), order).hours.tolist()


@pytest.mark.parametrize(
    ("cell", "hour"),
    [
        ("2025-03-14", 0),
        ("2025/3/14", 0),
        ("20250314", 0),
        ("2025-03-14T21:05:09.000Z", 21),
        ("2025-03-14 21:05:09-06:00", 21),
        ("Fri Mar 14 21:05:09 +0000 2025", 21),
        ("Fri, 14 Mar 2025 21:05:09 GMT", 21),
        ("9:05 p. m. · 14 mar. 2025", 21),
        ("9:05 PM · Mar 14, 2025", 21),
        (" 14/03/2025 ", 0),
        ("14-3-25", 0),
        ("14.03.2025 9:05", 9),
        ("14/03/2025 12:05:09\u00a0a.\u00a0m.", 0),
        ("14/03/2025 12:05:09 p. m.", 12),
        ("3/14/2025 9:05 PM", 21),
        ("14-mar-25", 0),
        ("viernes, 14 de marzo de 2025", 0),
        ("March 14th, 2025", 0),
        ("45730", 0),
        ("45730,875", 21),
        ("1741986309", 21),
        ("1741986309000", 21),
    ],
)
def test_ways_of_writing_one_day(cell, hour):
    assert read(cell) == [datetime(2025, 3, 14, hour)]


@pytest.mark.parametrize("cell", ["2025-08", "08/2025", "agosto de 2025", "Aug 2025"])
def test_a_month_is_its_first_day(cell):
    assert read(cell) == [datetime(2025, 8, 1)]


def test_what_is_no_date():
    cells = [
        None,
        "",
        "ayer",
        "31/02/2025",
        "2025-13-01",
        "0000-00-00",
        "9999-12-31",
        "7",
        "14 mar",
    ]
    assert read(*cells) == [None] * len(cells)


def test_the_column_settles_the_order():
    assert read("03/04/2025", "13/04/2025")[0] == datetime(2025, 4, 3)
    assert read("03/04/2025", "04/13/2025")[0] == datetime(2025, 3, 4)
    assert read("03/04/2025", order="mdy") == [datetime(2025, 3, 4)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["03/04/2025", "05/05/2025"], "'03/04/2025'.*unclear"),
        (["25-03-01", "25-03-02"], "unclear"),
        (["03/04/2025", "13/13/2025"], "unclear"),
        (["13/04/2025", "04/14/2025"], "'13/04/2025' starts with the day"),
        ([f"2025-0{n}-04" for n in range(1, 8)] + ["13/04/2025"], "Excel seems to have swapped"),
    ],
)
def test_day_and_month_are_never_guessed(cells, message):
    with pytest.raises(PolaridadError, match=message):
        read(*cells)


def test_the_year_is_the_end_that_changes_least():
    assert read("25-03-01", "25-03-28")[1] == datetime(2025, 3, 28)
    assert read("21-03-25", "28-03-25")[1] == datetime(2025, 3, 28)
    assert read("25-03-01", order="ymd") == [datetime(2025, 3, 1)]


def test_the_date_column_is_found_by_what_it_holds():
    columns = {"cp": ["28001"], "tel": ["5512345678"], "texto": ["hola"], "at": ["2024-05-02"]}
    assert guess_dates(pa.table(columns)) == "at"
    assert guess_dates(pa.table(columns | {"Fecha": ["1/1/2024"]})) == "Fecha"
    assert guess_dates(pa.table(columns).drop_columns("at")) is None


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%a %b %d %H:%M:%S +0000 %Y"]),
)
def test_dates_are_read_rightly_or_refused(moments, layout):
    cells = [moment.strftime(layout) for moment in moments]
    try:
        assert read(*cells) == [m.replace(minute=0, second=0, microsecond=0) for m in moments]
    except PolaridadError:
        assert max(moment.day for moment in moments) <= 12
