"""The opinions and emotions of many texts, kept as columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy import ndarray

from polaridad.labels import ASPECTS
from polaridad.models.results import Results

SIGNS = {"P": 1, "NEU": 0, "N": -1}
_COLUMNS = pa.schema(
    {
        "row": pa.int64(),
        "start": pa.int32(),
        "end": pa.int32(),
        "words": pa.string(),
        "clause": pa.string(),
        "aspect": pa.int8(),
        "sign": pa.int8(),
        "confidence": pa.float32(),
        "implied": pa.bool_(),
    }
)


@dataclass(frozen=True)
class Opinions:
    rows: ndarray
    """The rows that were read for them, in order: all, or a sample."""
    table: pa.Table
    """A line for each opinion, in the order of the rows."""
    emotions: dict[str, ndarray]
    """For each emotion, its probability in each of `rows`."""

    @staticmethod
    def of(results: Results, kept: ndarray, rows: ndarray) -> "Opinions":
        """From the texts of `results` at the places `kept`, which are the report's `rows`."""
        lines = [
            {
                "row": row,
                "start": opinion.start,
                "end": opinion.end,
                "words": opinion.text,
                "clause": opinion.clause,
                "aspect": ASPECTS.index(opinion.aspect),
                "sign": SIGNS[opinion.polarity],
                "confidence": opinion.confidence,
                "implied": opinion.implied,
            }
            for at, row in zip(kept.tolist(), rows.tolist(), strict=True)
            for opinion in results.opinions[at]
        ]
        emotions = {name: results.emotions[name][kept] for name in results.emotions.labels}
        return Opinions(rows, pa.Table.from_pylist(lines, _COLUMNS), emotions)

    @staticmethod
    def joined(parts: list["Opinions"]) -> "Opinions":
        return Opinions(
            np.concatenate([part.rows for part in parts]),
            pa.concat_tables(part.table for part in parts).combine_chunks(),
            {name: np.concatenate([p.emotions[name] for p in parts]) for name in parts[0].emotions},
        )

    def __getitem__(self, column: str) -> ndarray:
        return self._numbers[column]

    @cached_property
    def _numbers(self) -> dict[str, ndarray]:
        return {x.name: self.table[x.name].to_numpy() for x in _COLUMNS if x.type != pa.string()}

    @cached_property
    def praised(self) -> ndarray:
        """For each of `rows` and each aspect, whether the text praises it."""
        return self._held(1)

    @cached_property
    def criticised(self) -> ndarray:
        return self._held(-1)

    def _held(self, sign: int) -> ndarray:
        held, chosen = np.zeros((self.rows.size, len(ASPECTS)), bool), self["sign"] == sign
        held[np.searchsorted(self.rows, self["row"][chosen]), self["aspect"][chosen]] = True
        return held
