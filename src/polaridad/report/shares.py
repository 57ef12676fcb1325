"""How many texts got each label."""

from typing import NamedTuple

import numpy as np

from polaridad.report.rows import AssessedRows
from polaridad.report.tallies import Share, apportion, points, share

_FROM_BEST_TO_WORST = ("P+", "P", "NEU", "NONE", "N", "N+")


class LabelShare(NamedTuple):
    label: str
    texts: int
    share: Share
    percent: int
    """Rounded so that a side's labels add up to the side, and polarities to 100."""


def label_shares(rows: AssessedRows) -> list[LabelShare]:
    counts, total = dict(zip(rows.labels, rows.counts.tolist(), strict=True)), rows.codes.size
    percents = {label: points(count / total) for label, count in counts.items()}
    order = [rows.labels[code] for code in np.argsort(-rows.counts, kind="stable")]
    if rows.polar:
        order = [label for label in _FROM_BEST_TO_WORST if label in counts]
        wholes = [points(part.value) for part in rows.tally()[0].shares]
        for side, whole in enumerate([*wholes, 100 - sum(wholes)]):
            labels = [label for label in order if rows.side_of(label) == side]
            parts = apportion([counts[label] for label in labels], total, whole)
            percents.update(zip(labels, parts, strict=True))
    return [
        LabelShare(label, counts[label], share(counts[label], total), percents[label])
        for label in order
    ]
