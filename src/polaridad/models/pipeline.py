"""Everything that a model has learnt, and the one pass of texts through it."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, cast

import numpy as np
from numpy import ndarray

from polaridad.models.encoder import EncoderScorer
from polaridad.models.heads import MAIN, OPINIONS, ChoiceHead, Head, WordsHead
from polaridad.models.linear import LinearScorer
from polaridad.models.opinions import find_opinions
from polaridad.models.questions import POLARITY_ALONE, Question
from polaridad.models.scorers import Job, Outputs, Scorer
from polaridad.models.targets import polarity_towards
from polaridad.recipes import Recipe
from polaridad.runtime.arrays import require_array
from polaridad.runtime.batches import Texts, as_sequence, map_batches
from polaridad.runtime.texts import RawTexts
from polaridad.runtime.threads import thread_count
from polaridad.text.cleaning import Cleaner
from polaridad.text.foreign import language_of
from polaridad.text.language import Language
from polaridad.text.non_answers import NonAnswers


class Answers(NamedTuple):
    """What a pass found. Each array and list has an item for each text."""

    outputs: dict[str, ndarray]
    """By head."""
    blank: ndarray
    non_answers: ndarray
    details: dict[str, list[Any]]
    """Opinions, languages, and under `targets` the polarities towards each, as far as asked for."""

    @staticmethod
    def joined(parts: "list[Answers]") -> "Answers":
        if len(parts) == 1:
            return parts[0]
        outputs, blank, non_answers, details = zip(*parts, strict=True)
        return Answers(
            {name: np.concatenate([part[name] for part in outputs]) for name in outputs[0]},
            np.concatenate(blank),
            np.concatenate(non_answers),
            {name: [item for part in details for item in part[name]] for name in details[0]},
        )


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Texts are cleaned once, each scorer reads them once, and the heads read the sums."""

    recipe: Recipe
    cleaner: Cleaner
    scorers: tuple[Scorer, ...]
    heads: dict[str, Head]
    bias: ndarray
    """Where the main head's outputs start; the others' start at zero."""
    non_answers: NonAnswers = field(default_factory=NonAnswers)

    def __post_init__(self) -> None:
        require_array(self.bias, np.float32, (self.head.width,))
        scored = {item for scorer in self.scorers for item in scorer.widths().items()}
        if scored != {(name, head.width) for name, head in self.heads.items()}:
            raise ValueError("its scorers and its heads do not agree")

    @cached_property
    def head(self) -> ChoiceHead:
        """The one that gives the model's labels."""
        return cast(ChoiceHead, self.heads[MAIN])

    @cached_property
    def linear(self) -> list[LinearScorer]:
        return [scorer for scorer in self.scorers if isinstance(scorer, LinearScorer)]

    @cached_property
    def encoder(self) -> EncoderScorer | None:
        return next((s for s in self.scorers if isinstance(s, EncoderScorer)), None)

    @cached_property
    def language(self) -> Language | None:
        return self.linear[0].normalizer.language if self.linear else None

    @cached_property
    def batch_characters(self) -> int:
        return min(scorer.batch_characters for scorer in self.scorers)

    def _answer(self, question: Question, job: Job, texts: RawTexts) -> Answers:
        cleaned, outputs = self.cleaner(texts), Outputs({}, {})
        for name in question.heads:
            head = self.heads[name]
            if isinstance(head, WordsHead):
                outputs.of_words[name] = []
            else:
                outputs.of_texts[name] = np.zeros((texts.lengths.size, head.width), np.float32)
        outputs.of_texts[MAIN][:] = self.bias
        blank, *_ = [scorer.add_outputs(cleaned, outputs, job) for scorer in self.scorers]
        answers = Answers(outputs.of_texts, blank, self.non_answers.find(cleaned) & ~blank, {})
        if "language" in question.add:
            answers.details["language"] = list(map(language_of, cleaned.strings()))
        if OPINIONS in outputs.of_words:
            self._read_words(question, texts, cleaned, outputs, answers)
        return answers

    def _read_words(
        self,
        question: Question,
        texts: RawTexts,
        cleaned: RawTexts,
        outputs: Outputs,
        answers: Answers,
    ) -> None:
        head = cast(WordsHead, self.heads[OPINIONS])
        read = outputs.of_words[OPINIONS]
        if question.wants_opinions:
            silent = answers.blank | answers.non_answers
            answers.details[OPINIONS] = [
                [] if silent[row] else find_opinions(head, self.cleaner, text, pieces)
                for row, (text, pieces) in enumerate(zip(texts.strings(), read, strict=True))
            ]
        answers.details["targets"] = [
            [polarity_towards(target, head, text, pieces) for target in question.targets]
            for text, pieces in zip(cleaned.strings(), read, strict=True)
        ]

    def run(
        self, texts: Texts, threads: int | None = None, question: Question = POLARITY_ALONE
    ) -> tuple[Answers, ndarray]:
        """The answers, and the places of the missing texts."""
        rows, threads = as_sequence(texts), thread_count(threads)
        work = partial(self._answer, question, Job(max(1, threads // max(1, len(rows))), {}))
        batches, missing = map_batches(work, rows, threads, self.batch_characters)
        return Answers.joined(batches), missing

    def outputs(self, texts: Texts, threads: int | None = None) -> ndarray:
        """The main head's raw outputs."""
        return self.run(texts, threads)[0].outputs[MAIN]
