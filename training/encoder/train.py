"""Run stages of training in a folder that prepare.py made, on a GPU if there is one."""

import argparse
import copy
import json
import time
from collections.abc import Callable
from pathlib import Path

import network
import numpy as np
import torch
from augment import Drawn, Sampler
from batches import DEVICE, MASK, Stream, on_device, pack
from corpus import LABELS, Example, is_held_out, read_jsonl
from network import Network, Packed, log_probabilities
from sklearn.metrics import f1_score
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

GROUP_OF = {"P+": 0, "P": 0, "NEU": 1, "NONE": 1, "N": 2, "N+": 2}
GROUPING = np.eye(3)[[GROUP_OF[level] for level in LABELS]]
TEACHER_RATES = (2e-5, 3e-5, 2.5e-5)
MATCHED_DEPTHS = (0.5, 0.8, 1.0)
"""Where, as shares of their depths, the student's states learn to predict the teacher's."""


def label_loss(logits: Tensor, batch: Packed) -> Tensor:
    return -log_probabilities(logits).masked_fill(~batch.allowed, -1e4).logsumexp(1).mean()


def optimiser_for(model: nn.Module, rate: float, decay: float) -> torch.optim.Optimizer:
    """AdamW, with a rate that shrinks by `decay` for each layer below the top."""
    depth = len(model.layers)
    groups: dict[tuple[int, bool], list[Tensor]] = {}
    for name, value in model.named_parameters():
        part, number, *_ = [*name.split("."), ""]
        below = depth if part in ("pieces", "positions", "norm") else 0
        below = depth - 1 - int(number) if part == "layers" else below
        groups.setdefault((below // 4 * 4, value.ndim > 1), []).append(value)
    settings = [
        {"params": values, "lr": rate * decay**below, "weight_decay": 0.01 * is_matrix}
        for (below, is_matrix), values in groups.items()
    ]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), eps=1e-6, fused=True)


def average(models: list[Network]) -> Network:
    """Runs from one start can be averaged weight by weight: an ensemble at the cost of one."""
    result = copy.deepcopy(models[0])
    states = [model.state_dict() for model in models]
    result.load_state_dict({key: sum(s[key] for s in states) / len(states) for key in states[0]})
    return result


def standardise(states: Tensor) -> Tensor:
    """A few of XLM-R's dimensions are far larger than the rest, and would be all that counts."""
    states = states.float()
    return (states - states.mean(0)) / (states.std(0) + 1e-3)


class Training:
    def __init__(self, work: Path, scale: float, rows: int | None) -> None:
        self.work, self.scale, self.rows = work, scale, rows
        self.tokenizer = Tokenizer.from_file(str(work / "tokenizer.json"))
        self.examples = self.read("texts")
        self.sampler = Sampler(0).fill(self.examples)
        held_out = [example for example in self.examples if example.label and is_held_out(example)]
        self.checks = {
            "dev": self.read("tass2020_dev"),
            "tweets": [e for e in held_out if e.source in ("emo50k", "haha2021", "news")],
            "written": [e for e in held_out if e.id.startswith("written")],
        }

    def read(self, name: str) -> list[Example]:
        return [Example(**row) for row in read_jsonl(self.work / f"{name}.jsonl")]

    def load(self, name: str) -> Network:
        return network.load(self.work / f"{name}.safetensors").to(DEVICE)

    def save(self, model: Network, name: str) -> None:
        self.report(model, name)
        network.save(model, self.work / f"{name}.safetensors")

    @torch.no_grad()
    def probabilities(self, model: Network, texts: list[str]) -> np.ndarray:
        model.eval()
        results = []
        for batch in map(on_device, pack(((t, None) for t in texts), self.tokenizer, 64)):
            with torch.autocast(DEVICE, torch.bfloat16):
                results.append(log_probabilities(model.classify(model(batch), batch)).exp())
        return torch.cat(results).cpu().numpy()

    def report(self, model: Network, name: str) -> None:
        """Print three-level macro-F1, and log loss in brackets."""
        figures = []
        for check, examples in self.checks.items():
            truth = [GROUP_OF[example.label] for example in examples]
            groups = self.probabilities(model, [example.text for example in examples]) @ GROUPING
            score = f1_score(truth, groups.argmax(1), average="macro")
            loss = -np.log(groups[np.arange(len(truth)), truth]).mean()
            figures.append(f"{check} {score:.4f} ({loss:.3f})")
        print(f"{name}:", *figures, flush=True)

    def fit(
        self,
        model: Network,
        draw: Callable[[], Drawn],
        loss_of: Callable[[Packed], Tensor],
        *,
        steps: int,
        rows: int,
        rate: float,
        decay: float = 1.0,
    ) -> None:
        steps = max(4, round(steps * self.scale))
        optimiser = optimiser_for(model, rate, decay)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (0.06 * steps), 1 - step / steps)
        )
        batches = Stream(self.sampler, draw, self.tokenizer, self.rows or rows).batches()
        model.train()
        began, losses = time.monotonic(), []
        for step, batch in zip(range(1, steps + 1), batches, strict=False):
            with torch.autocast(DEVICE, torch.bfloat16):
                loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.detach())
            if step % (steps // 4) == 0:
                mean, losses = torch.stack(losses).mean().item(), []
                print(f"  step {step} loss {mean:.3f} {time.monotonic() - began:.1f} s", flush=True)

    def fine_tune(self, start: Network, draw: Callable[[], Drawn], **settings: float) -> Network:
        model = copy.deepcopy(start)

        def loss_of(batch: Packed) -> Tensor:
            return label_loss(model.classify(model(batch), batch), batch)

        self.fit(model, draw, loss_of, decay=0.95, **settings)
        self.report(model, f"  {settings}")
        return model

    def distil(
        self, student: Network, teacher: Network, draw: Callable[[], Drawn], **settings: float
    ) -> None:
        """Teach the student the teacher's probabilities and inner states, on noisy texts."""
        table = functional.normalize(standardise(teacher.pieces.weight.detach()))
        neighbours = torch.cat([(part @ table.T).topk(17).indices for part in table.split(2048)])
        teacher = copy.deepcopy(teacher).bfloat16().eval()
        widths = student.head.in_features, teacher.head.in_features
        student.bridges = nn.ModuleList(nn.Linear(*widths) for _ in MATCHED_DEPTHS).to(DEVICE)
        student.dropout = 0.05
        state_weight = settings.pop("state_weight")

        def loss_of(batch: Packed) -> Tensor:
            pieces = batch.pieces
            noise = torch.rand(len(pieces), 1, device=DEVICE) * 0.5 - 0.25
            swapped = (torch.rand(pieces.shape, device=DEVICE) < noise) & (pieces > MASK)
            similar = neighbours[pieces, torch.randint_like(pieces, 1, 17)].clamp(min=MASK)
            batch = batch._replace(pieces=torch.where(swapped, similar, pieces))
            with torch.no_grad(), torch.autocast(DEVICE, enabled=False):
                theirs = teacher(batch)
                target = log_probabilities(teacher.classify(theirs, batch))
            ours = student(batch)
            found = log_probabilities(student.classify(ours, batch))
            loss = functional.kl_div(found, target, reduction="batchmean", log_target=True)
            real = batch.owners.flatten() >= 0
            for share, bridge in zip(MATCHED_DEPTHS, student.bridges, strict=True):
                own, wanted = (states[round(share * len(states)) - 1] for states in (ours, theirs))
                errors = (bridge(own) - standardise(wanted)).square().mean(1)
                loss = loss + state_weight * (errors * real).mean()
            return loss

        self.fit(student, draw, loss_of, **settings)
        del student.bridges

    def language(self) -> None:
        """Get the teacher used to tweets and to the folded vocabulary, by masked words."""
        model = self.load("teacher_base")

        def loss_of(batch: Packed) -> Tensor:
            chance = torch.rand(batch.pieces.shape, device=DEVICE)
            chosen = (chance < 0.2) & (batch.pieces > MASK)
            places = chosen.flatten().nonzero()[:, 0]
            masked = batch.pieces.masked_fill(chosen & (chance < 0.18), MASK)
            states = model(batch._replace(pieces=masked))[-1][places]
            wanted = batch.pieces.flatten()[places]
            return functional.cross_entropy(model.guess_pieces(states), wanted)

        self.fit(model, self.sampler.for_language, loss_of, steps=2400, rows=64, rate=1e-4)
        network.save(model, self.work / "teacher_language.safetensors")

    def teacher(self) -> None:
        start, draw = self.load("teacher_language"), self.sampler.for_teacher
        runs = [self.fine_tune(start, draw, steps=950, rows=24, rate=r) for r in TEACHER_RATES]
        self.save(average(runs), "teacher")

    def annotate(self) -> None:
        """Write teacher.jsonl, from which the linear model learns too."""
        self.sampler.seed(0)
        texts = [(example.id, example.text) for example in self.examples]
        for draw, count in (self.sampler.built, 30_000), (self.sampler.altered, 90_000):
            texts += [(f"{draw.__name__}-{number}", draw()[0]) for number in range(count)]
        texts = texts[: round(len(texts) * self.scale)]
        found = self.probabilities(self.load("teacher"), [text for _, text in texts])
        with (self.work / "teacher.jsonl").open("w", encoding="utf-8") as lines:
            for (name, text), row in zip(texts, found.astype(float).round(4), strict=True):
                record = {"id": name, "text": text, "probabilities": row.tolist()}
                print(json.dumps(record, ensure_ascii=False), file=lines)

    def student(self) -> None:
        model, teacher = self.load("student_base"), self.load("teacher")
        draw = self.sampler.for_student
        self.distil(model, teacher, draw, steps=6000, rows=64, rate=3e-4, state_weight=0.5)
        self.save(model, "student")

    def student_alone(self) -> None:
        """Without a GPU there is no teacher: the student learns from the labels themselves."""
        start, draw = self.load("student_base"), self.sampler.for_teacher
        start.pieces.requires_grad_(False)
        self.save(self.fine_tune(start, draw, steps=2400, rows=4, rate=1e-4), "student")

    def tass(self, names: tuple[str, ...] = ("tass2020_train", "tass2020_dev")) -> None:
        """For the benchmark only: TASS is for research, so this student is never shipped."""
        gold = [(e.text, f"{e.label}*") for name in names for e in self.read(name)]
        start, sampler = self.load("teacher"), self.sampler

        def draw_gold() -> Drawn:
            text, label = sampler.choice(gold)
            return sampler.vary(text), label

        def draw_mixed() -> Drawn:
            return draw_gold() if sampler.random() < 0.1 else sampler.for_student()

        steps = len(gold) // 24
        runs = [
            self.fine_tune(start, draw_gold, steps=steps, rows=8, rate=r) for r in TEACHER_RATES
        ]
        teacher, model = average(runs), self.load("student")
        self.report(teacher, "teacher_tass")
        self.distil(model, teacher, draw_mixed, steps=700, rows=64, rate=1e-4, state_weight=0.2)
        self.save(model, "student_tass" if len(names) > 1 else "student_tass_trial")

    def tass_trial(self) -> None:
        """The stage `tass` without the development set, on which its settings are chosen."""
        self.tass(("tass2020_train",))


def main() -> None:
    stages = ["language", "teacher", "annotate", "student", "tass_trial", "tass", "student_alone"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("stages", nargs="+", choices=stages)
    parser.add_argument("--scale", type=float, default=1.0, help="share of the steps to take")
    parser.add_argument("--rows", type=int, help="rows in a batch, if memory is short")
    arguments = parser.parse_args()
    training = Training(arguments.work, arguments.scale, arguments.rows)
    for stage in arguments.stages:
        torch.manual_seed(stages.index(stage))
        print(stage, flush=True)
        getattr(training, stage)()


if __name__ == "__main__":
    main()
