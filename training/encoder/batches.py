"""Tokenise texts and pack them, with what is known of them, into rows."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from polaridad.labels import ASPECTS
from polaridad.text.cleaning import get_cleaner
from training.corpus import GROUPING, LEVEL_WEIGHTS, Example
from training.encoder.network import MARKS, SIGNS, TAGS, WINDOW, Packed

START, PAD, END = range(3)
UNKNOWN = -1
_PIECES_IN_A_BATCH = 2_048
_TRIES_TO_FILL = 8
_ADVICE_SHARE = 0.3


class Wanted(NamedTuple):
    """What the network should say. Shares are zeros where unknown, and the rest UNKNOWN."""

    groups: Tensor
    levels: Tensor
    marks: Tensor
    stars: Tensor
    spans: Tensor
    """For each piece its tag, sign and aspect."""


class Encoded(NamedTuple):
    pieces: list[int]
    spans: np.ndarray
    groups: np.ndarray
    levels: np.ndarray
    marks: list[int]
    stars: int


def _piece_labels(example: Example, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    labels = np.full((3, starts.size), UNKNOWN)
    tags, signs, aspects = labels
    if example.opinions is not None:
        tags[:] = TAGS.index("outside")
    for span in (*(example.opinions or ()), *(example.targets or ())):
        inside = np.flatnonzero((span.start < ends) & (starts < span.end))
        # The opinions call most subjects of news neutral; the targets have the better view.
        if not (span.aspect and example.source == "news" and span.polarity == "NEU"):
            signs[inside] = SIGNS.index(span.polarity)
        if inside.size and span.aspect:
            tags[inside], aspects[inside] = TAGS.index("continues"), ASPECTS.index(span.aspect)
            tags[inside[0]] = TAGS.index("implied" if span.implied else "begins")
    return labels


def encode(
    example: Example, tokenizer: Tokenizer, advice: np.ndarray | None = None, window: int = WINDOW
) -> Encoded:
    """`advice` is another model's shares of the six levels, which soften the labels."""
    cleaned = get_cleaner().trace(example.text)
    encoding, kept = tokenizer.encode(cleaned.text), slice(2 - window, None)
    offsets = np.array(encoding.offsets[kept], int).reshape(-1, 2)
    spans = _piece_labels(example, cleaned.starts[offsets[:, 0]], cleaned.ends[offsets[:, 1] - 1])
    groups, levels = example.shares()
    if advice is not None:
        groups += _ADVICE_SHARE * (advice @ GROUPING - groups)
        levels += _ADVICE_SHARE * (advice - levels)
    groups += (levels * (LEVEL_WEIGHTS - 1)) @ GROUPING
    levels *= LEVEL_WEIGHTS
    marks = [UNKNOWN] * len(MARKS)
    if example.marks is not None:
        judged = MARKS[:-2] if example.source == "brighter" else MARKS
        marks[: len(judged)] = [int(mark in example.marks) for mark in judged]
    stars = example.stars - 1 if example.stars else UNKNOWN
    return Encoded([START, *encoding.ids[kept], END], spans, groups, levels, marks, stars)


def _lay_out(placed: list[tuple[int, Encoded]], rows: int, window: int) -> tuple[Packed, Wanted]:
    grid = np.tile([[PAD], [0], [-1]], rows * window)
    spans = np.full((3, rows * window), UNKNOWN)
    for number, (start, text) in enumerate(placed):
        stop = start + len(text.pieces)
        grid[0, start:stop], grid[1, start:stop] = text.pieces, range(len(text.pieces))
        grid[2, start:stop], spans[:, start + 1 : stop - 1] = number, text.spans
    starts, texts = zip(*placed, strict=True)
    fields = (np.array([getattr(text, name) for text in texts]) for name in Wanted._fields[:-1])
    return (
        Packed(*torch.from_numpy(grid).view(3, rows, window), torch.tensor(starts)),
        Wanted(*map(torch.from_numpy, (*fields, spans))),
    )


def pack(texts: Iterable[Encoded], window: int) -> Iterator[tuple[Packed, Wanted]]:
    """Batches of endless texts. One that finds no room waits for the next batch."""
    texts, waiting, rows = iter(texts), [], _PIECES_IN_A_BATCH // window
    while True:
        placed, used, queue, waiting = [], np.zeros(rows, int), waiting, []
        while queue or len(waiting) < _TRIES_TO_FILL:
            text = queue.pop(0) if queue else next(texts)
            fitting = np.flatnonzero(used + len(text.pieces) <= window)
            if fitting.size:
                placed.append((int(fitting[0] * window + used[fitting[0]]), text))
                used[fitting[0]] += len(text.pieces)
            else:
                waiting.append(text)
        yield _lay_out(placed, rows, window)
