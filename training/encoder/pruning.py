"""Take out the attention heads and feed-forward units that do least for the time they cost."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from training.encoder.network import HEAD_WIDTH, Network, Packed

# Microseconds for a tweet, as profiled in ONNX Runtime.
_HEAD_COST, _UNIT_COST = 6.0, 0.085
# Integer products run fastest on whole blocks of this many columns.
_UNITS_AT_A_TIME = 32
_RIDGE = 1e-3


@dataclass
class Block:
    """Attention or feed-forward: `opening` makes its units, and `closing` reads them."""

    opening: nn.Linear
    closing: nn.Linear
    unit_width: int
    unit_cost: float
    units_at_a_time: int
    inputs: list[Tensor] = field(default_factory=list)

    def describe_inputs(self) -> None:
        inputs = torch.cat(self.inputs).float()
        self.inputs.clear()
        self.mean = inputs.mean(0)
        centred = inputs - self.mean
        self.covariance = centred.T @ centred / len(inputs)
        self.covariance.diagonal().add_(_RIDGE * self.covariance.diagonal().mean())
        # Turns inputs into the part of each unit that the other units cannot stand in for.
        precision = torch.linalg.inv(self.covariance)
        own = [
            precision[at : at + self.unit_width, at : at + self.unit_width]
            for at in range(0, len(precision), self.unit_width)
        ]
        self.unique = precision @ torch.block_diag(*torch.linalg.inv(torch.stack(own)))
        self.worth = torch.zeros(len(own), device=inputs.device)

    def add_worth(self, inputs: Tensor, gradient: Tensor, owners: Tensor) -> None:
        """The square of how far each text's loss would move without each unit."""
        real = owners >= 0
        moves = ((inputs[real] - self.mean) @ self.unique) * gradient[real]
        by_unit = moves.unflatten(1, (-1, self.unit_width)).sum(2)
        by_text = by_unit.new_zeros(owners.max() + 1, len(self.worth))
        self.worth += by_text.index_add_(0, owners[real], by_unit).square().sum(0)

    def keep(self, units: Tensor) -> None:
        """The kept units take over what the others did, by least squares."""
        width = self.closing.in_features
        kept = torch.arange(width, device=units.device).view(-1, self.unit_width)[units].flatten()
        weight = self.closing.weight.data
        refitted = torch.linalg.solve(
            self.covariance[kept][:, kept], self.covariance[kept] @ weight.T
        ).T.contiguous()
        self.closing.bias.data += weight @ self.mean - refitted @ self.mean[kept]
        self.closing.weight, self.closing.in_features = nn.Parameter(refitted), len(kept)
        rows = torch.cat([kept + start for start in range(0, self.opening.out_features, width)])
        self.opening.weight = nn.Parameter(self.opening.weight.data[rows])
        self.opening.bias = nn.Parameter(self.opening.bias.data[rows])
        self.opening.out_features = len(rows)


def _blocks(model: Network) -> list[Block]:
    return [
        block
        for layer in model.layers
        for block in (
            Block(layer.qkv, layer.mix, HEAD_WIDTH, _HEAD_COST, 1),
            Block(layer.up, layer.down, 1, _UNIT_COST, _UNITS_AT_A_TIME),
        )
    ]


def cost(model: Network) -> float:
    return sum(b.closing.in_features / b.unit_width * b.unit_cost for b in _blocks(model))


@contextmanager
def _listening(blocks: list[Block]) -> Iterator[None]:
    with ExitStack() as hooks:
        for block in blocks:
            hooks.enter_context(
                block.closing.register_forward_pre_hook(
                    lambda _, given, block=block: block.inputs.append(given[0])
                )
            )
        yield


def _weigh(
    model: Network, blocks: list[Block], batches: list[Packed], loss: Callable[[Packed], Tensor]
) -> None:
    with _listening(blocks):
        with torch.no_grad():
            for batch in batches:
                model(batch)
                for block in blocks:
                    block.inputs[-1] = block.inputs[-1][batch.owners >= 0]
        for block in blocks:
            block.describe_inputs()
        for batch in batches:
            value = loss(batch)
            inputs = [block.inputs.pop() for block in blocks]
            for block, own, gradient in zip(
                blocks, inputs, torch.autograd.grad(value, inputs), strict=True
            ):
                block.add_worth(own.detach(), gradient, batch.owners)


def prune(
    model: Network, budget: float, batches: list[Packed], loss: Callable[[Packed], Tensor]
) -> None:
    """Cut the model, in place, to a `cost` within the budget. No block is left empty."""
    blocks = _blocks(model)
    _weigh(model, blocks, batches, loss)
    offers = [
        (float(block.worth[units].mean()) / block.unit_cost if rank else math.inf, number, units)
        for number, block in enumerate(blocks)
        for rank, units in enumerate(
            block.worth.argsort(descending=True).split(block.units_at_a_time)
        )
    ]
    kept = [torch.zeros_like(block.worth, dtype=torch.bool) for block in blocks]
    for _, number, units in sorted(offers, key=lambda offer: -offer[0]):
        budget -= len(units) * blocks[number].unit_cost
        kept[number][units] = budget >= 0
    for block, units in zip(blocks, kept, strict=True):
        block.keep(units)
