"""Training the averaged perceptron, on the very features that the normaliser computes."""

import numba
import numpy as np

from polaridad.text.normalizer import Normalizer
from polaridad.text.records import END_OF_TEXT, FUNCTION_WORD, INTERJECTION, WORD
from polaridad.text.tagging import FEATURE_COUNT, TAG_COUNT, WEIGHT_ROWS, best_tag, context_rows
from training.dictionary.treebanks import Sentence, tokens_with_tags

_EPOCHS = 12
# Most words of a new text were never seen tagged, so training often hides which word it is.
_HIDDEN_SHARE = 0.3
_FEATURES_OF_IDENTITY = 3
_RESOLUTION = 8


@numba.njit
def _train(
    tokens: np.ndarray,
    letters: np.ndarray,
    entries: np.ndarray,
    gold: np.ndarray,
    spans: np.ndarray,
) -> np.ndarray:
    np.random.seed(0)
    weights = np.zeros((WEIGHT_ROWS, TAG_COUNT), np.int64)
    weighted_updates = np.zeros_like(weights)
    rows, step = np.empty(FEATURE_COUNT, np.uint32), 1
    for _ in range(_EPOCHS):
        for sentence in np.random.permutation(len(spans)):
            for at in range(spans[sentence, 0], spans[sentence, 1]):
                if tokens[at]["kind"] != WORD:
                    continue
                context_rows(tokens, at, letters, entries, rows)
                profile = entries[tokens[at]["word"]]["profile"]
                tokens[at]["tag"] = best_tag(weights, rows, profile)
                shown = rows[_FEATURES_OF_IDENTITY * (np.random.random() < _HIDDEN_SHARE) :]
                guess = best_tag(weights, shown, profile)
                possible = profile & FUNCTION_WORD or gold[at] <= INTERJECTION
                if 0 <= gold[at] < TAG_COUNT and possible and guess != gold[at]:
                    for row in shown:
                        for tag, change in ((gold[at], 1), (np.int64(guess), -1)):
                            weights[row, tag] += change
                            weighted_updates[row, tag] += change * step
                step += 1
    return weights - weighted_updates / step


def train_tagger(sentences: list[Sentence], normalizer: Normalizer) -> np.ndarray:
    tokens, letters, gold = tokens_with_tags(sentences, normalizer)
    ends = np.flatnonzero(tokens["kind"] == END_OF_TEXT)
    spans = np.column_stack([np.concatenate([[0], ends[:-1] + 1]), ends])
    weights = _train(tokens, letters, normalizer.vocabulary.entries, gold, spans)
    return np.round(weights * _RESOLUTION).astype(np.int16)
