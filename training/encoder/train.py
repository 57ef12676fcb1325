"""Train every head of the encoder at once: `python -m training.encoder.train DATA WORK`."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

import polaridad
from training.encoder import network
from training.encoder.batches import UNKNOWN, Encoded, Wanted, encode, pack
from training.encoder.network import Logits, Network, Packed
from training.sampling import Sampler

Batches = Iterator[tuple[Packed, Wanted]]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_WARM_UP_STEPS = 40
_CHECKPOINT_STEPS = 200
_AVERAGE_DECAY = 0.997
# Each emotion is rare, so that unweighted it would seldom pass one half.
_PRESENT_MARK_WEIGHT = 2.5
# Word pieces are seen seldom and heads are small, so both may move faster than the layers.
_RATE_FACTORS = {"pieces": 4, "head": 5, "marks": 5, "spans": 5}


def _known_mean(logits: Tensor, wanted: Tensor) -> Tensor:
    total = functional.cross_entropy(logits, wanted, ignore_index=UNKNOWN, reduction="sum")
    return total / (wanted != UNKNOWN).sum().clamp(min=1)


def loss_of(logits: Logits, wanted: Wanted) -> Tensor:
    strong_p, p, neu, n, strong_n, none = wanted.levels.T
    levels = (
        wanted.groups * logits.groups.log_softmax(1)
        + torch.stack([p, neu, n], 1) * functional.logsigmoid(-logits.splits)
        + torch.stack([strong_p, none, strong_n], 1) * functional.logsigmoid(logits.splits)
    )
    known = wanted.marks != UNKNOWN
    marks = functional.binary_cross_entropy_with_logits(
        logits.marks[known],
        wanted.marks[known].float(),
        pos_weight=torch.tensor(_PRESENT_MARK_WEIGHT),
        reduction="sum",
    )
    tags, signs, aspects = wanted.spans
    return (
        -levels.sum(1).mean()
        + 1.5 * marks / known.sum().clamp(min=1)
        + 0.1 * _known_mean(logits.stars, wanted.stars)
        + 1.5 * _known_mean(logits.tags, tags)
        + 0.7 * _known_mean(logits.signs, signs)
        + 0.3 * _known_mean(logits.aspects, aspects)
    )


def endless_texts(sampler: Sampler, tokenizer: Tokenizer) -> Iterator[Encoded]:
    """Tweets' labels are softened by the linear model, which knows the lexicon's slang."""
    linear = polaridad.load("fast")
    while True:
        example = sampler.for_encoder()
        advised = example.source in ("emo50k", "haha2021", "semeval2018_emoji") and example.votes
        yield encode(example, tokenizer, linear.predict_proba(example.text) if advised else None)


def endless_batches(texts: Iterator[Encoded], window: int = network.WINDOW) -> Batches:
    for parts in pack(texts, window):
        yield tuple(type(part)(*(field.to(DEVICE) for field in part)) for part in parts)


def fit(
    model: Network, losses: Iterator[Tensor], steps: int, rates: tuple[float, float], work: Path
) -> None:
    """A step for each loss, at a rate that goes from the first to the last."""
    groups = [
        {"params": part.parameters(), "factor": _RATE_FACTORS.get(name, 1)}
        for name, part in model.named_children()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(_AVERAGE_DECAY))
    began, recent = time.monotonic(), []
    for step, loss in zip(range(1, steps + 1), losses, strict=False):
        rate = rates[0] + (rates[1] - rates[0]) * step / steps
        for group in optimiser.param_groups:
            group["lr"] = group["factor"] * rate * min(1, step / _WARM_UP_STEPS)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        average.update_parameters(model)
        recent.append(loss.item())
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            network.save(model, work / "latest.safetensors")
            network.save(average.module, work / "average.safetensors")
            minutes, mean = (time.monotonic() - began) / 60, sum(recent) / len(recent)
            print(f"step {step}, {minutes:.1f} min, loss {mean:.3f}", flush=True)
            recent.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="the folder that `prepare` made")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rates", type=float, nargs=2, required=True, metavar=("FIRST", "LAST"))
    parser.add_argument("--seed", type=int, default=0)
    settings = parser.parse_args()
    torch.manual_seed(settings.seed)
    tokenizer = Tokenizer.from_file(str(settings.work / "tokenizer.json"))
    model = network.load(settings.work / "latest.safetensors").to(DEVICE)
    batches = endless_batches(endless_texts(Sampler(settings.data, settings.seed), tokenizer))
    losses = (loss_of(model(batch), wanted) for batch, wanted in batches)
    fit(model, losses, settings.steps, settings.rates, settings.work)


if __name__ == "__main__":
    main()
