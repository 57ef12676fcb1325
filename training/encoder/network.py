"""A BERT-style encoder that reads many texts packed into each row, with little padding."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

HEADS = {384: 12, 768: 12, 1024: 16}
"""Attention heads, by width."""
NORM_EPSILON = 1e-5
WINDOW = 256
"""Pieces in a row, and so in the longest text with its two marks."""


class Packed(NamedTuple):
    pieces: Tensor
    positions: Tensor
    owners: Tensor
    """For each piece the number of its text, or -1 for padding."""
    starts: Tensor
    """For each text, where it starts in the flattened rows."""
    allowed: Tensor
    """For each text, which of the six levels agree with its label: all, if it has none."""


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = HEADS[width]
        self.qkv = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.mix_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)
        self.down_norm = nn.LayerNorm(width, NORM_EPSILON)

    def forward(self, states: Tensor, mask: Tensor, dropout: float) -> Tensor:
        qkv = self.qkv(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(*qkv.unbind(), attn_mask=mask)
        mixed = self.mix(attended.transpose(1, 2).flatten(2))
        states = self.mix_norm(states + functional.dropout(mixed, dropout))
        change = self.down(functional.gelu(self.up(states)))
        return self.down_norm(states + functional.dropout(change, dropout))


class Network(nn.Module):
    def __init__(self, pieces: int, width: int, depth: int) -> None:
        super().__init__()
        self.dropout = 0.1
        self.pieces = nn.Embedding(pieces, width)
        self.positions = nn.Embedding(WINDOW, width)
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(width) for _ in range(depth))
        self.head = nn.Linear(width, 6)
        self.guess = nn.Linear(width, width)
        self.guess_norm = nn.LayerNorm(width, NORM_EPSILON)
        self.guess_bias = nn.Parameter(torch.zeros(pieces))

    def forward(self, batch: Packed) -> list[Tensor]:
        """Each layer's state of each piece, with the rows flattened."""
        dropout = self.dropout if self.training else 0.0
        mask = batch.owners[:, None, :, None] == batch.owners[:, None, None, :]
        states = self.norm(self.pieces(batch.pieces) + self.positions(batch.positions))
        states = functional.dropout(states, dropout)
        results = []
        for layer in self.layers:
            states = layer(states, mask, dropout)
            results.append(states.flatten(0, 1))
        return results

    def classify(self, states: list[Tensor], batch: Packed) -> Tensor:
        """Logits of the groups P, NEU and N, then of P+, NONE and N+ within their groups."""
        return self.head(states[-1][batch.starts]).float()

    def guess_pieces(self, states: Tensor) -> Tensor:
        guess = self.guess_norm(functional.gelu(self.guess(states)))
        return functional.linear(guess, self.pieces.weight, self.guess_bias).float()


def log_probabilities(logits: Tensor) -> Tensor:
    """From the tree's six logits to the levels P+, P, NEU, N, N+ and NONE."""
    groups = logits[:, :3].log_softmax(1)
    p, neu, n = (groups + functional.logsigmoid(-logits[:, 3:])).unbind(1)
    strong_p, none, strong_n = (groups + functional.logsigmoid(logits[:, 3:])).unbind(1)
    return torch.stack([strong_p, p, neu, n, strong_n, none], 1)


def save(network: Network, path: Path) -> None:
    save_file({name: value.half().cpu() for name, value in network.state_dict().items()}, path)


def load(path: Path) -> Network:
    weights = {name: value.float() for name, value in load_file(path).items()}
    depth = sum(name.endswith("qkv.weight") for name in weights)
    with torch.device("meta"):
        network = Network(*weights["pieces.weight"].shape, depth)
    network.load_state_dict(weights, assign=True)
    return network
