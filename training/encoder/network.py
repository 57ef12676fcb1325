"""A BERT-style encoder that reads many texts packed into each row, with little padding."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from polaridad.labels import ASPECTS, EMOTIONS, LEVELS
from polaridad.models.heads import WordsHead

HEAD_WIDTH = 32
NORM_EPSILON = 1e-5
WINDOW = 256
"""Pieces in a row, and so in the longest text with its two marks."""
MARKS = (*EMOTIONS, "irony", "insult")
TAGS = WordsHead.places
SIGNS = LEVELS[3]
PIECE_OUTPUTS = (len(TAGS), len(SIGNS), len(ASPECTS))
_STARS = 5
# Where the processor lacks it, bfloat16 is emulated, and far slower than float32.
_BFLOAT16 = torch.cuda.is_available() or torch.cpu.get_capabilities().get("avx512_bf16", False)


class Packed(NamedTuple):
    pieces: Tensor
    positions: Tensor
    owners: Tensor
    """For each piece the number of its text, or -1 for padding."""
    starts: Tensor
    """For each text, where it starts in the flattened rows."""


class Logits(NamedTuple):
    groups: Tensor
    """For each text: P, NEU and N."""
    splits: Tensor
    """For each text: P+, NONE and N+ against the other level of their groups."""
    marks: Tensor
    stars: Tensor
    tags: Tensor
    """For each piece, as are the signs and aspects."""
    signs: Tensor
    aspects: Tensor
    states: list[Tensor]
    """What each layer gives."""


class Layer(nn.Module):
    """Attention, then a feed-forward block. Either may have been pruned."""

    def __init__(self, width: int, attended: int, hidden: int) -> None:
        super().__init__()
        self.qkv = nn.Linear(width, 3 * attended)
        self.mix = nn.Linear(attended, width)
        self.mix_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.up = nn.Linear(width, hidden)
        self.down = nn.Linear(hidden, width)
        self.down_norm = nn.LayerNorm(width, NORM_EPSILON)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        shape = 3, self.mix.in_features // HEAD_WIDTH, HEAD_WIDTH
        queries, keys, values = self.qkv(states).unflatten(-1, shape).permute(2, 0, 3, 1, 4)
        # On a CPU, PyTorch's fused attention trains a quarter slower than this.
        scores = (queries * HEAD_WIDTH**-0.5) @ keys.transpose(-1, -2) + mask
        attended = (scores.softmax(-1) @ values).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.mix(attended))
        return self.down_norm(states + self.down(functional.gelu(self.up(states))))


class Network(nn.Module):
    def __init__(self, pieces: int, width: int, layers: list[tuple[int, int]]) -> None:
        super().__init__()
        self.pieces = nn.Embedding(pieces, width)
        self.positions = nn.Embedding(WINDOW, width)
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.dropout = nn.Dropout(0.1)
        self.layers = nn.ModuleList(Layer(width, *inner) for inner in layers)
        self.head = nn.Linear(width, 6)
        self.marks = nn.Linear(width, len(MARKS) + _STARS)
        self.spans = nn.Linear(width, sum(PIECE_OUTPUTS))

    def forward(self, batch: Packed) -> Logits:
        same_text = batch.owners[:, None, :, None] == batch.owners[:, None, None, :]
        mask = torch.where(same_text, 0.0, -1e4).bfloat16()
        with torch.autocast(batch.pieces.device.type, torch.bfloat16, _BFLOAT16):
            states = self.norm(self.pieces(batch.pieces) + self.positions(batch.positions))
            given = [self.dropout(states)]
            for layer in self.layers:
                given.append(layer(given[-1], mask))
        states = self.dropout(given[-1].flatten(0, 1).float())
        firsts = states[batch.starts]
        return Logits(
            *self.head(firsts).split(3, 1),
            *self.marks(firsts).split([len(MARKS), _STARS], 1),
            *self.spans(states).split(PIECE_OUTPUTS, 1),
            given[1:],
        )


def save(network: Network, path: Path) -> None:
    save_file({name: value.half().cpu() for name, value in network.state_dict().items()}, path)


def load(path: Path) -> Network:
    weights = load_file(path)
    depth = sum(name.endswith("qkv.weight") for name in weights)
    layers = [
        tuple(weights[f"layers.{at}.{part}.weight"].shape[1] for part in ("mix", "down"))
        for at in range(depth)
    ]
    network = Network(*weights["pieces.weight"].shape, layers)
    network.load_state_dict({name: weights[name] for name in network.state_dict()})
    return network
