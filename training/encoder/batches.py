"""Tokenise texts and pack them into rows."""

import os
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import torch
from augment import Drawn, Sampler
from corpus import LABELS
from network import WINDOW, Packed
from tokenizers import Tokenizer
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

START, PAD, END, UNKNOWN, MASK = range(5)
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LEVELS_OF = {None: LABELS, "P*": ("P+", "P"), "N*": ("N", "N+"), "NEU*": ("NEU", "NONE")}
ALLOWED = {
    label: [level in LEVELS_OF.get(label, (label,)) for level in LABELS]
    for label in (*LABELS, *LEVELS_OF)
}


def pack(texts: Iterable[Drawn], tokenizer: Tokenizer, rows: int) -> Iterator[Packed]:
    """Batches that keep the texts in order. Each text goes in the first row that has room."""
    waiting: list[tuple[int, list[int], str | None]] = []
    used = np.zeros(rows, int)
    for text, label in texts:
        pieces = [START, *tokenizer.encode(text).ids[2 - WINDOW :], END]
        if used.min() + len(pieces) > WINDOW:
            yield lay_out(waiting, rows)
            waiting, used[:] = [], 0
        row = int(np.argmax(used + len(pieces) <= WINDOW))
        waiting.append((row * WINDOW + int(used[row]), pieces, label))
        used[row] += len(pieces)
    yield lay_out(waiting, rows)


def lay_out(placed: list[tuple[int, list[int], str | None]], rows: int) -> Packed:
    grid = np.tile([[PAD], [0], [-1]], rows * WINDOW)
    for number, (start, pieces, _) in enumerate(placed):
        span = slice(start, start + len(pieces))
        grid[0, span], grid[1, span], grid[2, span] = pieces, np.arange(len(pieces)), number
    return Packed(
        *torch.from_numpy(grid).view(3, rows, WINDOW),
        torch.tensor([start for start, _, _ in placed]),
        torch.tensor([ALLOWED[label] for _, _, label in placed]),
    )


def on_device(batch: Packed) -> Packed:
    return Packed(*(part.to(DEVICE, non_blocking=True) for part in batch))


class Stream(IterableDataset):
    """Batches of the texts that `draw` makes with `sampler`, without end."""

    def __init__(
        self, sampler: Sampler, draw: Callable[[], Drawn], tokenizer: Tokenizer, rows: int
    ) -> None:
        self.sampler, self.draw, self.tokenizer, self.rows = sampler, draw, tokenizer, rows

    def __iter__(self) -> Iterator[Packed]:
        self.sampler.seed(get_worker_info().seed)
        return pack(iter(self.draw, None), self.tokenizer, self.rows)

    def batches(self) -> Iterator[Packed]:
        workers = min(8, os.cpu_count() or 1)
        loader = DataLoader(self, None, num_workers=workers, pin_memory=DEVICE == "cuda")
        return map(on_device, loader)
