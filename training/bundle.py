"""Build the bundled models: `python -m training.bundle DATA_FOLDER [--encoder FOLDER]`.

`fast` learns from the labelled texts and from what the encoder says of every text; `accurate` is
the two together. Without `--encoder`, the encoder is the one in the bundled `accurate`, and only
`fast` is written.
"""

import argparse
import dataclasses
from pathlib import Path

import numpy as np
from scipy import optimize

import polaridad
from polaridad.labels import LEVELS
from polaridad.learning.logistic import fit_logistic
from polaridad.learning.matrix import FeatureMatrix
from polaridad.models.encoder import Encoder
from polaridad.models.heads import Head, softmax
from polaridad.models.parameters import Parameters
from polaridad.models.scorers import EncoderScorer
from polaridad.models.storage import write_model
from polaridad.recipes import FAST, Block
from polaridad.runtime.atomic import replacing
from polaridad.runtime.batches import map_batches
from polaridad.text.language import DATA, spanish
from training import corpus

# The encoder's outputs come in this order too.
HEAD = Head(corpus.LABELS, groups=((1, 0), (2, 5), (3, 4)))
RECIPE = FAST.replace(
    blocks=(Block("counts", pairs=True, min_texts=4), Block("lexicon", scale=0.5)),
    c=4.0,
    start_from="",
)
_LABEL_SHARE = 0.5  # of a labelled text's target; the rest is the encoder's view
_UNLABELLED_WEIGHT = 0.5
_WRITTEN_WEIGHT = 1.5
_BALANCE = (0, 0.5)  # P, NEU and N keep their shares; the rare P+, N+ and NEU get a lift
_ENCODER_SHARE = 0.5


def encoder_view(encoder: Encoder, texts: list[str]) -> np.ndarray:
    batches, _ = map_batches(lambda batch: encoder.logits(batch.strings()), texts, batch_size=64)
    return HEAD.probabilities(np.concatenate(batches))


def targets_for(rows: list[corpus.Example], view: np.ndarray) -> np.ndarray:
    """For each text, a weight for each label."""
    targets = view * _UNLABELLED_WEIGHT
    for at, row in enumerate(rows):
        if row.label:
            targets[at] = view[at] * (1 - _LABEL_SHARE)
            targets[at, HEAD.labels.index(row.label)] += _LABEL_SHARE
            targets[at] *= 1 if row.source in corpus.TWEET_SOURCES else _WRITTEN_WEIGHT
    return targets


def fit_linear(texts: list[str], targets: np.ndarray) -> Parameters:
    design = FeatureMatrix(texts, RECIPE, spanish())
    weights, bias = fit_logistic(design.matrix, targets, HEAD, RECIPE.c, None, _BALANCE)
    return Parameters(RECIPE, HEAD, bias.astype(np.float32), (design.scorer(weights),))


def scaled(model: Parameters, factors: np.ndarray) -> Parameters:
    """The model with each output multiplied by its factor."""
    mix = np.diag(factors)
    return dataclasses.replace(
        model,
        bias=(model.bias * factors).astype(np.float32),
        scorers=tuple(scorer.mixed(mix) for scorer in model.scorers),
        encoder=model.encoder.mixed(mix) if model.encoder else None,
    )


def joined(linear: Parameters, encoder: Encoder) -> Parameters:
    weights = np.eye(HEAD.width, dtype=np.float32) * _ENCODER_SHARE
    linear = scaled(linear, np.full(HEAD.width, 1 - _ENCODER_SHARE))
    return dataclasses.replace(linear, encoder=EncoderScorer(encoder, weights))


def calibrated(model: Parameters, data: Path) -> Parameters:
    """Soften the choice among P, NEU and N until it fits xLiMe's labels. No label changes.

    People agree with a model less often than the model that labelled its training texts does, so
    confidence is fitted to people. xLiMe is 92% neutral, so its three labels count equally.
    """
    rows = corpus.benchmark(data, "xlime")
    texts = [row.text.replace("TUSERUSER", "@u").replace("TURLURL", "") for row in rows]
    codes = np.array([LEVELS[3].index(row.label) for row in rows])
    logits = HEAD.group_logits(model.outputs(texts)[0])

    def loss(factor: float) -> float:
        right = softmax(logits * factor)[np.arange(codes.size), codes]
        return -(np.log(right) / np.bincount(codes)[codes]).sum()

    factors = np.ones(HEAD.width)
    factors[: len(HEAD.groups)] = optimize.minimize_scalar(loss, bounds=(0.2, 2)).x
    return scaled(model, factors)


def save(model: Parameters, path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        write_model(model, file, effort=9)
    print(f"{path.name}: {path.stat().st_size:,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", type=Path, help="a folder that training/encoder exported")
    arguments = parser.parse_args()
    if folder := arguments.encoder:
        encoder = Encoder(
            (folder / "encoder.onnx").read_bytes(), (folder / "tokenizer.json").read_text("utf-8")
        )
    else:
        encoder = polaridad.load("accurate").parameters.encoder.encoder
    rows = [
        row
        for row in corpus.tweets(arguments.data) + corpus.written()
        if not corpus.is_held_out(row)
    ]
    texts = [row.text for row in rows]
    linear = fit_linear(texts, targets_for(rows, encoder_view(encoder, texts)))
    save(calibrated(linear, arguments.data), DATA / "fast.model")
    if arguments.encoder:
        save(calibrated(joined(linear, encoder), arguments.data), DATA / "accurate.model")


if __name__ == "__main__":
    main()
