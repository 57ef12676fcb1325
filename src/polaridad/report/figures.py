"""All that a report says, as plain data. The page and the workbook are made from it alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polaridad.report.agreement import Agreement, agreement
from polaridad.report.aspects import (
    Aspect,
    Subject,
    aspects,
    compared_aspects,
    emotions,
    mentions,
    most_criticised,
)
from polaridad.report.correction import Correction, correction
from polaridad.report.differences import FALSE_ALARMS
from polaridad.report.groups import Ranking, ranking
from polaridad.report.hashtags import Hashtag, hashtags
from polaridad.report.omissions import Omissions, omissions
from polaridad.report.quotes import Quote, first_quotes
from polaridad.report.rows import AssessedRows
from polaridad.report.shares import LabelShare, label_shares
from polaridad.report.tallies import Tally
from polaridad.report.targets import Target, targets
from polaridad.report.trend import Trend, trend
from polaridad.tables import Layout

DOUBTFUL = 0.6
"""A label with less confidence is worth a look."""


@dataclass(frozen=True)
class Figures:
    polar: bool
    """Whether the labels are polarities. If not, there are no balances, and no tests of them."""
    sides: list[str]
    overall: Tally
    shares: list[LabelShare]
    correction: Correction | None
    read_for_opinions: int
    """The texts that aspects and emotions rest on: all, or a sample."""
    aspects: list[Aspect]
    most_criticised: list[Subject]
    emotions: list[tuple[str, int]]
    hashtags: list[Hashtag]
    targets: list[Target]
    rankings: list[Ranking]
    trend: Trend | None
    agreement: Agreement | None
    doubtful: int
    least_certain: list[Quote]
    clearest: list[list[Quote]]
    """For each side."""
    omissions: Omissions


def compute_figures(rows: AssessedRows, layouts: Sequence[Layout]) -> Figures:
    """`layouts` tell where the rows came from."""
    groupings = [by for by in rows.groupings if len(by.names) > 1]
    sections = len(groupings) + (rows.dates is not None) + (len(rows.targets) > 1)
    false_alarms = FALSE_ALARMS / max(sections, 1)
    subjects = mentions(rows)
    found = aspects(rows, subjects)
    compared = compared_aspects(found, rows.opinions.rows.size)
    doubtful = rows.confidence < DOUBTFUL
    return Figures(
        polar=rows.polar,
        sides=rows.sides,
        overall=rows.tally()[0],
        shares=label_shares(rows),
        # Each file has a sample of its own, and together they are no sample of the whole.
        correction=correction(rows) if len(layouts) == 1 else None,
        read_for_opinions=rows.opinions.rows.size,
        aspects=found,
        most_criticised=most_criticised(rows, subjects),
        emotions=emotions(rows),
        hashtags=hashtags(rows),
        targets=targets(rows, false_alarms),
        rankings=[ranking(rows, by, compared, false_alarms) for by in groupings],
        trend=trend(rows, compared, false_alarms),
        agreement=agreement(rows),
        doubtful=int(doubtful.sum()),
        least_certain=first_quotes(rows, doubtful, rows.confidence),
        clearest=[
            first_quotes(rows, (rows.side == side) & ~doubtful, -np.abs(rows.score))
            for side in range(len(rows.sides))
        ],
        omissions=omissions(rows, layouts),
    )
