"""Everything that a model has learnt."""

from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from polaridad.models.heads import Head
from polaridad.models.results import Results
from polaridad.models.scorers import EncoderScorer, TermScorer
from polaridad.recipes import Recipe
from polaridad.runtime.batches import BATCH_TEXTS, Texts, map_batches
from polaridad.runtime.texts import RawTexts
from polaridad.text.language import Language

# Small enough that threads share the work evenly and Ctrl-C is heeded at once.
_ENCODER_BATCH = 16


@dataclass(frozen=True, eq=False)
class Parameters:
    """Outputs are the bias plus what each scorer adds; the head turns them into labels."""

    recipe: Recipe
    head: Head
    bias: ndarray
    scorers: tuple[TermScorer, ...]
    encoder: EncoderScorer | None = None

    @property
    def language(self) -> Language:
        return self.scorers[0].normalizer.language

    def _batch_outputs(self, texts: RawTexts) -> tuple[ndarray, ndarray]:
        outputs = np.empty((texts.lengths.size, self.bias.size), np.float32)
        outputs[:] = self.bias
        blanks = [scorer.add_outputs(texts, outputs) for scorer in self.scorers]
        if self.encoder:
            self.encoder.add_outputs(texts, outputs)
        return outputs, blanks[0]

    def outputs(self, texts: Texts, threads: int | None = None) -> tuple[ndarray, ndarray, ndarray]:
        """Raw outputs, whether each text is blank, and the places of the missing ones."""
        size = _ENCODER_BATCH if self.encoder else BATCH_TEXTS
        batches, missing = map_batches(self._batch_outputs, texts, threads, size)
        if len(batches) == 1:
            return *batches[0], missing
        outputs, blank = map(np.concatenate, zip(*batches, strict=True))
        return outputs, blank, missing

    def assess(self, texts: Texts, levels: int | None, threads: int | None) -> Results:
        self.head.view(levels)  # refuse wrong levels before the work, not after
        return Results(self.head, *self.outputs(texts, threads), levels)
