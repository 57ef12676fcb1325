"""Build the bundled models: `python -m training.bundle DATA_FOLDER [--encoder FOLDER]`.

`fast` learns from the labels and from what the encoder says of every text; `accurate` is the two
together. Without `--encoder`, the encoder is the one in the bundled `accurate`.
"""

import argparse
import dataclasses
from pathlib import Path

import numpy as np
from scipy import optimize

import polaridad
from polaridad.labels import ASPECTS, EMOTIONS
from polaridad.learning.logistic import fit_logistic
from polaridad.learning.matrix import FeatureMatrix
from polaridad.models import heads
from polaridad.models.encoder import Encoder, EncoderConstants, EncoderScorer
from polaridad.models.heads import MAIN, OPINIONS, ChoiceHead, FlagsHead, WordsHead, softmax
from polaridad.models.pipeline import Pipeline
from polaridad.models.storage import write_model
from polaridad.recipes import FAST, Block
from polaridad.runtime.atomic import replacing
from polaridad.text.cleaning import cleaner_for
from polaridad.text.language import DATA, spanish
from polaridad.text.non_answers import NonAnswers
from polaridad.text.normalizer import get_normalizer
from training import corpus
from training.corpus import GROUPING, Example
from training.sampling import Sampler

# The encoder's outputs come in this order too.
HEAD = ChoiceHead(corpus.LABELS, groups=((1, 0), (2, 5), (3, 4)))
HEADS = {
    MAIN: HEAD,
    OPINIONS: WordsHead(corpus.GROUPS, ASPECTS, threshold=0.5),
    heads.EMOTIONS: FlagsHead(EMOTIONS),
}
# In longer windows a quarter of the opinions go unseen, and the polarity gains nothing.
ENCODER_CONSTANTS = EncoderConstants(window=126, opinion_power=4, ending_weight=0, summary_start=14)
RECIPE = FAST.replace(
    blocks=(Block("counts", pairs=True, min_texts=4), Block("lexicon", scale=0.5)),
    c=4.0,
    start_from="",
)
_LABEL_SHARE = 0.4  # of a labelled text's target; the rest is the encoder's view
_BALANCE = (0, 0.5)  # P, NEU and N keep their shares; the rare P+, N+ and NEU get a lift
_ENCODER_SHARE = 0.55


def encoder_alone(encoder: Encoder) -> Pipeline:
    columns = np.eye(encoder.width, dtype=np.float32)
    polarity, emotions, _ = np.hsplit(columns, np.cumsum([HEAD.width, len(EMOTIONS)]))
    scorer = EncoderScorer(encoder, {MAIN: polarity, heads.EMOTIONS: emotions}, OPINIONS)
    non_answers = NonAnswers(tuple(phrase for (phrase,) in spanish().rows("non_answers")))
    bias = np.zeros(HEAD.width, np.float32)
    return Pipeline(RECIPE, cleaner_for(RECIPE.steps), (scorer,), HEADS, bias, non_answers)


def targets_for(rows: list[tuple[Example, np.ndarray]], view: np.ndarray) -> np.ndarray:
    """For each text, a weight for each label. The view shares out a vote of either strength."""
    targets = view.copy()
    for at, (row, weight) in enumerate(rows):
        if row.votes:
            groups, levels = row.shares()
            unshared = (groups - levels @ GROUPING) / (view[at] @ GROUPING + 1e-9)
            voted = levels + view[at] * (GROUPING @ unshared)
            targets[at] += _LABEL_SHARE * (voted - view[at])
        targets[at] *= weight
    return targets


def fit_linear(texts: list[str], targets: np.ndarray, non_answers: NonAnswers) -> Pipeline:
    features = FeatureMatrix(texts, RECIPE, get_normalizer(spanish(), RECIPE.steps), HEAD.width)
    weights, bias = fit_logistic(features.matrix, targets, HEAD, RECIPE.c, None, _BALANCE)
    scorers, bias = (features.scorer(weights),), bias.astype(np.float32)
    return Pipeline(RECIPE, features.cleaner, scorers, {MAIN: HEAD}, bias, non_answers)


def scaled(model: Pipeline, factors: np.ndarray | float) -> Pipeline:
    """The model with each output multiplied by its factor."""
    mix = np.eye(HEAD.width) * factors
    scorers = tuple(scorer.mixed(mix) for scorer in model.scorers)
    return dataclasses.replace(model, bias=(model.bias @ mix).astype(np.float32), scorers=scorers)


def joined(linear: Pipeline, encoder: Pipeline) -> Pipeline:
    linear, encoder = scaled(linear, 1 - _ENCODER_SHARE), scaled(encoder, _ENCODER_SHARE)
    return dataclasses.replace(encoder, bias=linear.bias, scorers=linear.scorers + encoder.scorers)


def calibrated(model: Pipeline, data: Path) -> Pipeline:
    """Soften the choice among P, NEU and N until it fits people's labels. No label changes.

    People agree with a model less often than the model that labelled its training texts does, so
    confidence is fitted to people. xLiMe is 92% neutral, so its three labels count equally.
    """
    rows = corpus.benchmark(data, "xlime")
    texts = [row.text.replace("TUSERUSER", "@u").replace("TURLURL", "") for row in rows]
    codes = np.array([corpus.GROUPS.index(row.label) for row in rows])
    logits = HEAD.group_logits(model.outputs(texts))

    def loss(factor: float) -> float:
        right = softmax(logits * factor)[np.arange(codes.size), codes]
        return -(np.log(right) / np.bincount(codes)[codes]).sum()

    factors = np.ones(HEAD.width)
    factors[: len(HEAD.groups)] = optimize.minimize_scalar(loss, bounds=(0.2, 2)).x
    return scaled(model, factors)


def save(model: Pipeline, path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        write_model(model, file, effort=9)
    print(f"{path.name}: {path.stat().st_size:,} bytes")


def read_encoder(folder: Path | None) -> Encoder:
    if folder is None:
        return polaridad.load("accurate").pipeline.encoder.encoder
    tokenizer = (folder / "tokenizer.json").read_text("utf-8")
    return Encoder((folder / "encoder.onnx").read_bytes(), tokenizer, ENCODER_CONSTANTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", type=Path, help="a folder that training.encoder exported to")
    arguments = parser.parse_args()
    encoder = encoder_alone(read_encoder(arguments.encoder))
    rows = Sampler(arguments.data, seed=0).for_linear()
    texts = [row.text for row, _ in rows]
    view = HEAD.probabilities(encoder.outputs(texts))
    linear = fit_linear(texts, targets_for(rows, view), encoder.non_answers)
    save(calibrated(linear, arguments.data), DATA / "fast.model")
    save(calibrated(joined(linear, encoder), arguments.data), DATA / "accurate.model")


if __name__ == "__main__":
    main()
