"""Multiplying occurrences by a row of weights for each column."""

import numpy as np
from numpy import float32, ndarray, uint64

from polaridad.runtime.compilation import kernel, prefetch

# Six running sums stay in registers, so weights are cut into panels of six outputs.
PANEL = 6
_LOOK_AHEAD = 64


def as_panels(weights: ndarray) -> ndarray:
    """Weights of shape (columns, outputs) as (panels, 1 + columns, PANEL); row 0 is zeros."""
    padded = np.pad(weights.astype(float32), ((1, 0), (0, -weights.shape[1] % PANEL)))
    return np.ascontiguousarray(padded.reshape(len(padded), -1, PANEL).transpose(1, 0, 2))


@kernel
def add_products(
    columns: ndarray, values: ndarray, ends: ndarray, panels: ndarray, outputs: ndarray
) -> None:
    """Add to each text's outputs the weights of its columns, times their values."""
    for panel in range(len(panels)):
        weights, start = panels[panel], 0
        for text in range(ends.size):
            a = b = c = d = e = f = float32(0)
            for at in range(start, ends[text]):
                prefetch(weights, columns[uint64(min(at + _LOOK_AHEAD, columns.size - 1))])
                row, value = weights[columns[uint64(at)]], values[uint64(at)]
                a += value * row[0]
                b += value * row[1]
                c += value * row[2]
                d += value * row[3]
                e += value * row[4]
                f += value * row[5]
            for place, total in enumerate((a, b, c, d, e, f)):
                if panel * PANEL + place < outputs.shape[1]:
                    outputs[text, panel * PANEL + place] += total
            start = ends[text]
