"""Counts of texts, and the shares and balances that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

_Z = 1.96


class Share(NamedTuple):
    """A figure and its 95% interval, as numbers or as arrays of them."""

    value: Any
    low: Any
    high: Any


def share(count: Any, total: Any) -> Share:
    """With Wilson's interval. NaN where the total is zero."""
    total = np.where(total > 0, total, np.nan)
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * np.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return Share(count / total, np.maximum(middle - margin, 0), np.minimum(middle + margin, 1))


def points(fraction: float) -> int:
    """The one rounding of the report. Halves go to the even side, so 62.5 and 37.5 make 100."""
    return round(round(100 * float(fraction), 9))


def apportion(counts: Sequence[int], total: int, whole: int) -> list[int]:
    """Each count's whole percentage of `total`, such that they add up to `whole`."""
    exact = 100 * np.array(counts) / total
    percents = np.floor(exact).astype(int)
    order, missing = np.lexsort((-exact, percents - exact)), whole - percents.sum()
    # When both sides were rounded up from a half, the rest must give a point back.
    percents[order[: abs(missing)]] += np.sign(missing)
    return percents.tolist()


@dataclass(frozen=True, eq=False)
class Tally:
    """One set of texts, or an array of sets.

    The last axis of `counts` has the report's sides (positive then negative, or a model's
    commonest labels), and then all other texts.
    """

    counts: ndarray

    @staticmethod
    def of(sides: ndarray, width: int, sets: Any = 0, size: int = 1) -> "Tally":
        """A tally for each of `size` sets, from each text's side and set."""
        cells = np.bincount(np.int64(width) * sets + sides, minlength=size * width)
        return Tally(cells.reshape(size, width))

    @staticmethod
    def of_complaints(complaints: Any, total: Any) -> "Tally":
        """Only negatives, so that more complaints are a lower balance."""
        return Tally(np.stack([0 * complaints, complaints, total - complaints], axis=-1))

    def __getitem__(self, sets: Any) -> "Tally":
        return Tally(self.counts[sets])

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts)

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(self.counts - other.counts)

    def together(self) -> "Tally":
        return Tally(self.counts.sum(axis=0))

    @property
    def total(self) -> Any:
        return self.counts.sum(axis=-1)

    @property
    def positive(self) -> Any:
        return self.counts[..., 0]

    @property
    def negative(self) -> Any:
        return self.counts[..., 1]

    @property
    def shares(self) -> list[Share]:
        """Of each side, for one set."""
        return [share(count, self.total) for count in self.counts[:-1]]

    @property
    def mean(self) -> Any:
        """The balance from -1 to 1: a positive text counts 1, and a negative one -1."""
        return (self.positive - self.negative) / np.maximum(self.total, 1)

    @property
    def variance(self) -> Any:
        return (self.positive + self.negative) / np.maximum(self.total, 1) - self.mean**2

    @property
    def bounds(self) -> tuple[Any, Any]:
        """Bonett and Price's 95% interval for `mean`, which adds one text to each side."""
        padded = Tally(self.counts + (np.arange(self.counts.shape[-1]) < 2))
        margin = _Z * np.sqrt(padded.variance / padded.total)
        return np.maximum(padded.mean - margin, -1), np.minimum(padded.mean + margin, 1)

    @property
    def balance(self) -> Share:
        """In points, for one set: the two shares as they are printed, one less the other."""
        value = points(self.positive / self.total) - points(self.negative / self.total)
        low, high = map(points, self.bounds)
        return Share(value, min(low, value), max(high, value))
