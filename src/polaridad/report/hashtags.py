"""The hashtags that go with each side."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polaridad.report.rows import AssessedRows

_MOST, _FEWEST_TEXTS = 8, 5
_HASHTAG = r"^(?P<tag>\d*\pL[\pL\pM\d_]*)"
_INSIDE = r"([\pL\d_&/])#", r"\1 "  # a sign inside a word, link or entity opens no hashtag


class Hashtag(NamedTuple):
    name: str
    side: str
    on_side: int
    texts: int


def hashtags(rows: AssessedRows) -> list[Hashtag]:
    """For each side, the commonest of those that recur and whose texts are mostly on it."""
    places = np.flatnonzero(marked := pc.match_substring(rows.texts, "#").to_numpy())
    texts = rows.texts.filter(marked).cast(pa.large_string()).combine_chunks()
    pieces = pc.list_slice(pc.split_pattern(pc.replace_substring_regex(texts, *_INSIDE), "#"), 1)
    matches = pc.extract_regex(pieces.flatten(), _HASHTAG)
    spellings = matches.drop_null().field("tag")
    places = places[pc.list_parent_indices(pieces).filter(matches.is_valid()).to_numpy()]
    tags = pc.utf8_lower(spellings).dictionary_encode().indices.to_numpy().astype(np.int64)
    once = np.unique(tags * len(rows.texts) + places, return_index=True)[1]
    uses, sides = tags[once], rows.side[places[once]]
    totals, found = np.bincount(uses), []
    for at, side in enumerate(rows.sides):
        counts = np.bincount(uses[sides == at], minlength=totals.size)
        mostly = np.flatnonzero((2 * counts > totals) & (counts >= _FEWEST_TEXTS))
        for tag in mostly[np.argsort(-counts[mostly], kind="stable")[:_MOST]]:
            name = spellings[once[np.searchsorted(uses, tag)]]
            found.append(Hashtag(f"#{name}", side, int(counts[tag]), int(totals[tag])))
    return found
