"""All that a report says, as plain data."""

from typing import NamedTuple

from polaridad.report import shares
from polaridad.report.drivers import Drivers, drivers
from polaridad.report.examples import Example, examples
from polaridad.report.rows import AssessedRows


class Figures(NamedTuple):
    rows: AssessedRows
    groups: list[shares.Group]
    trend: shares.Trend | None
    drivers: list[Drivers]
    examples: list[list[Example]]


def compute_figures(rows: AssessedRows) -> Figures:
    return Figures(rows, shares.breakdown(rows), shares.trend(rows), drivers(rows), examples(rows))
