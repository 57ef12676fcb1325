"""Training on some rows and labelling others, many times over, in worker processes.

Threads would not do: liblinear has one random generator for a whole process, and neither it nor
BLAS can be interrupted, whereas a process can be ended at once.
"""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from polaridad.recipes import Recipe
from polaridad.runtime.processes import available_cores, process_pool

# Each worker holds a whole training, so large files get fewer workers.
_MOST_ROWS_AT_ONCE = 1_000_000


class Trial(NamedTuple):
    """A recipe, the rows that it learns from, and the texts that it is then asked about."""

    recipe: Recipe
    texts: ndarray
    labels: ndarray
    questions: ndarray

    @staticmethod
    def holding_out(held_out: ndarray, recipe: Recipe, texts: ndarray, labels: ndarray) -> "Trial":
        return Trial(recipe, texts[~held_out], labels[~held_out], texts[held_out])


class Answers(NamedTuple):
    labels: list[str]
    confidence: ndarray


def _answer(trial: Trial) -> Answers:
    from polaridad.learning.training import train
    from polaridad.models.model import load

    if len(set(trial.labels)) == 1:  # the other label's only row is among the questions
        return Answers([trial.labels[0]] * trial.questions.size, np.ones(trial.questions.size))
    if trial.recipe.start_from and (scorer := load(trial.recipe.start_from).pipeline.encoder):
        scorer.encoder.remember()
    model = train(trial.texts, trial.labels, trial.recipe, threads=1)
    results = model.assess(trial.questions, threads=1)
    return Answers(results.names(), results.confidence)


class TrialPool:
    """Processes for at most `trials` trials at a time on `rows` rows. Leaving `with` ends them."""

    def __init__(self, rows: int, trials: int, threads: int | None = None) -> None:
        count = min(threads or available_cores(), trials, _MOST_ROWS_AT_ONCE // rows)
        self._workers = max(count, 1)
        self._pool = process_pool(self._workers)

    def __enter__(self) -> "TrialPool":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(kill_workers=True)

    def _start(self, trial: Trial) -> "Future[Answers]":
        """loky prints a traceback if it is ended while a job waits to enter its short queue."""
        future = self._pool.submit(_answer, trial)
        while not (future.running() or future.done()):
            time.sleep(0.001)
        return future

    def run(self, trials: Sequence[Trial], seconds: float | None = None) -> Iterator[Answers]:
        """Each trial's answers, in order. Raises TimeoutError after `seconds`."""
        deadline = None if seconds is None else time.monotonic() + seconds
        try:
            coming = map(self._start, trials)
            started = deque(islice(coming, 2 * self._workers))
            while started:
                yield started.popleft().result(deadline and deadline - time.monotonic())
                started.extend(islice(coming, 1))
        except BrokenExecutor:
            raise ChildProcessError(
                "a training process was killed, probably for lack of memory: use fewer --threads"
            ) from None
