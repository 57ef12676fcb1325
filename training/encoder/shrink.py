"""Make a faster encoder that answers alike: `python -m training.encoder.shrink DATA WORK SMALL`.

A copy of the trained encoder is pruned a little at a time, and after each cut learns to imitate
the whole one. It needs no labels, so half of its texts are drawn from all the real ones.
"""

import argparse
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from training.bundle import ENCODER_CONSTANTS
from training.encoder import network, pruning
from training.encoder.batches import Encoded, encode
from training.encoder.network import Logits, Packed
from training.encoder.train import DEVICE, endless_batches, fit
from training.sampling import Sampler

_CUTS, _STEPS_AFTER_A_CUT, _BATCHES_TO_WEIGH = 8, 50, 12
# The encoder never reads more at once, and shorter rows halve the cost of attention.
_WINDOW = ENCODER_CONSTANTS.window + 2
_RATE = 2e-4
_TEMPERATURE = 2
_STATES_WEIGHT = 1.5


def _divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    softened = [(logits / _TEMPERATURE).log_softmax(-1).flatten(0, -2) for logits in (ours, theirs)]
    return _TEMPERATURE**2 * functional.kl_div(*softened, reduction="batchmean", log_target=True)


def _against_zero(logits: Tensor) -> Tensor:
    return functional.pad(logits[..., None], (0, 1))


def answers_apart(ours: Logits, theirs: Logits, batch: Packed) -> Tensor:
    real = batch.owners.flatten() >= 0
    return (
        _divergence(ours.groups, theirs.groups)
        + 0.5 * _divergence(_against_zero(ours.splits), _against_zero(theirs.splits))
        + 1.5 * _divergence(_against_zero(ours.marks), _against_zero(theirs.marks))
        + 1.5 * _divergence(ours.tags[real], theirs.tags[real])
        + 0.7 * _divergence(ours.signs[real], theirs.signs[real])
        + 0.2 * _divergence(ours.aspects[real], theirs.aspects[real])
    )


def states_apart(ours: Logits, theirs: Logits) -> Tensor:
    """Every second layer, which takes in those of the summary."""
    pairs = zip(ours.states[1::2], theirs.states[1::2], strict=True)
    return torch.stack([functional.mse_loss(a.float(), b.float()) for a, b in pairs]).mean()


def endless_texts(sampler: Sampler, tokenizer: Tokenizer) -> Iterator[Encoded]:
    while True:
        for real in sampler.tweets, sampler.tweets, sampler.customers:
            yield encode(sampler.augmenter.choice(real), tokenizer, window=_WINDOW)
            yield encode(sampler.for_encoder(), tokenizer, window=_WINDOW)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="the folder that `train` wrote to")
    parser.add_argument("small", type=Path, help="the folder to fill, or to go on from")
    parser.add_argument("--share", type=float, default=0.4, help="of the layers' cost to keep")
    parser.add_argument("--steps", type=int, required=True, help="after the last cut")
    parser.add_argument("--seed", type=int, default=2)
    settings = parser.parse_args()
    torch.manual_seed(settings.seed)
    settings.small.mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer.from_file(
        str(shutil.copy(settings.work / "tokenizer.json", settings.small))
    )
    whole = settings.work / "average.safetensors"
    teacher = network.load(whole).to(DEVICE).eval()
    stopped = settings.small / "latest.safetensors"
    student = network.load(stopped if stopped.exists() else whole).to(DEVICE)
    student.pieces.requires_grad_(False)
    teacher.requires_grad_(False)
    texts = endless_texts(Sampler(settings.data, settings.seed), tokenizer)
    batches = (batch for batch, _ in endless_batches(texts, _WINDOW))

    def imitation(batch: Packed) -> Tensor:
        ours, theirs = student(batch), teacher(batch)
        return answers_apart(ours, theirs, batch) + _STATES_WEIGHT * states_apart(ours, theirs)

    def sensitivity(batch: Packed) -> Tensor:
        """Imitation has no slope while the two agree; imitating a shaken copy has."""
        ours = student(batch)
        shaken = (logits.detach() + torch.randn_like(logits) for logits in ours[:-1])
        return answers_apart(ours, Logits(*shaken, []), batch)

    for cut in range(1, _CUTS + 1):
        budget = pruning.cost(teacher) * settings.share ** (cut / _CUTS)
        if pruning.cost(student) > budget:
            pruning.prune(student, budget, list(islice(batches, _BATCHES_TO_WEIGH)), sensitivity)
            print([(layer.mix.in_features, layer.down.in_features) for layer in student.layers])
        elif cut < _CUTS:
            continue
        steps, last_rate = (settings.steps, 0) if cut == _CUTS else (_STEPS_AFTER_A_CUT, _RATE / 4)
        fit(student, map(imitation, batches), steps, (_RATE, last_rate), settings.small)


if __name__ == "__main__":
    main()
