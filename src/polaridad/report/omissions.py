"""What was read, what was left out, and the texts that come many times."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from polaridad.errors import PolaridadError
from polaridad.report.quotes import excerpt
from polaridad.report.rows import COUNTED, FOREIGN, NON_ANSWER, AssessedRows
from polaridad.tables import Layout

# A text is repeated often if it fills this share of the rows, within these bounds.
_OFTEN, _FEWEST_REPEATS, _ALWAYS_OFTEN = 0.005, 5, 20
_MOST_REPEATED, _LONGEST = 8, 100


class Origin(NamedTuple):
    file: str
    sheet: str | None
    columns: list[str]


class Repeated(NamedTuple):
    text: str
    times: int
    label: str | None
    """None if it is left out."""
    group: str
    """The group that has most of them, if one does."""


class Omissions(NamedTuple):
    origins: list[Origin]
    with_text: int
    read: int
    """Fewer than `with_text` if a sample was asked for."""
    without_text: int
    non_answers: int
    foreign: int
    repeated: list[Repeated]
    doubts: dict[str, PolaridadError]

    @property
    def left_out(self) -> int:
        """Of the texts that were read."""
        return self.non_answers + self.foreign

    @property
    def accounts(self) -> list[tuple[str, int]]:
        """From all the rows, through each reason that left some out, to those that count."""
        reasons = {
            "without_text": self.without_text,
            "not_sampled": self.with_text - self.read,
            "non_answers": self.non_answers,
            "foreign": self.foreign,
        }
        return [
            ("all_rows", self.with_text + self.without_text),
            *((reason, count) for reason, count in reasons.items() if count),
            ("counted", self.read - self.left_out),
        ]


def omissions(rows: AssessedRows, layouts: Sequence[Layout]) -> Omissions:
    source = rows.source
    fates = np.bincount(source.fates, minlength=3).tolist()
    return Omissions(
        origins=[Origin(PurePath(x.file).name, x.sheet, x.text_columns) for x in layouts],
        with_text=source.with_text,
        read=source.fates.size,
        without_text=source.without_text,
        non_answers=fates[NON_ANSWER],
        foreign=fates[FOREIGN],
        repeated=_repeated(rows),
        doubts=source.doubts,
    )


def _repeated(rows: AssessedRows) -> list[Repeated]:
    source = rows.source
    coded = source.texts.cast(pa.large_string()).dictionary_encode()
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in coded.chunks])
    counts = np.bincount(codes)
    often = np.flatnonzero(counts >= np.clip(_OFTEN * codes.size, _FEWEST_REPEATS, _ALWAYS_OFTEN))
    found = []
    for code in often[np.argsort(-counts[often], kind="stable")[:_MOST_REPEATED]]:
        places = np.flatnonzero(codes == code)
        first, label, group = places[0], None, ""
        if source.fates[first] == COUNTED:
            label = rows.labels[rows.codes[np.count_nonzero(source.fates[:first] == COUNTED)]]
        for by in source.groupings[:1]:
            members = np.bincount(by.codes[places])
            group = by.names[members.argmax()] if 2 * members.max() > places.size else ""
        text = excerpt(source.texts[first].as_py(), _LONGEST)
        found.append(Repeated(text, places.size, label, group))
    return found
