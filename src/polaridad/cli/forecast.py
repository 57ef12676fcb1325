"""Saying, before a long job, how long it will take."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from polaridad.cli.notices import tell

if TYPE_CHECKING:
    from polaridad.models.model import Model

_LONG_SECONDS = 60
_CHARACTERS_OF_A_SHORT_JOB = 200_000
_TEXTS_TRIED, _CHARACTERS_TRIED = 64, 500


class Forecast:
    """Times the encoder on a few texts. Models without one are never slow."""

    def __init__(self, model: "Model", threads: int | None, has_alternative: bool = True) -> None:
        self._model, self._threads, self._has_alternative = model, threads, has_alternative
        self._characters, self._pace = 0, 0.0
        self.settled = model.pipeline.encoder is None

    def expect(
        self, texts: Sequence[str | None], share: float | None = 1.0, option: str = "--model"
    ) -> None:
        """These texts come next, and complete that share of the job, if it is known."""
        present = list(filter(None, texts))
        self._characters += sum(map(len, present))
        characters = self._characters / (share or 1)
        if self.settled or characters < _CHARACTERS_OF_A_SHORT_JOB or not present:
            return
        self._pace = self._pace or self._seconds_a_character(present)
        if (seconds := characters * self._pace) > _LONG_SECONDS:
            self.settled = True
            advice = f" {option} fast is far quicker, and less accurate."
            estimate = f"{'about' if share else 'at least'} {_in_words(seconds)}"
            tell(f"This will take {estimate}.{advice if self._has_alternative else ''}")

    def _seconds_a_character(self, texts: list[str]) -> float:
        tried = [text[:_CHARACTERS_TRIED] for text in texts[:: len(texts) // _TEXTS_TRIED + 1]]
        self._model.assess(tried[:1])  # the first call may compile
        began = time.perf_counter()
        self._model.assess(tried, threads=self._threads)
        return (time.perf_counter() - began) / sum(map(len, tried))


def _in_words(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes > 120:
        return f"{minutes / 60:.0f} hours"
    return f"{minutes} minutes" if minutes > 1 else "a minute"
