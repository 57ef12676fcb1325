"""Putting one question to a model about batch after batch."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from polaridad.cli.forecast import Forecast
from polaridad.cli.notices import tell

if TYPE_CHECKING:
    from polaridad.models.results import Results


class Asker:
    """Also counts the texts in other languages, where that slows nothing or is asked for."""

    def __init__(
        self,
        model: str,
        levels: int | None,
        threads: int | None,
        add: list[str],
        targets: dict[str, list[str]] | None = None,
    ) -> None:
        from polaridad.models.model import load
        from polaridad.models.questions import Question

        self.model = load(model)
        self.labels = self.model.labels_at(levels)
        question = Question.of(add, targets, self.model.heads)
        self.add = question.add
        self._counts_languages = "language" in self.add or bool(self.model.pipeline.encoder)
        self._settings = levels, threads, targets
        self._languages: Counter[str | None] = Counter()
        self.forecast = Forecast(self.model, threads, has_alternative=len(question.heads) == 1)

    def __call__(self, texts: Any) -> "Results":
        levels, threads, targets = self._settings
        add = [*self.add, "language"] if self._counts_languages else self.add
        results = self.model.assess(texts, levels, threads, add=add, targets=targets)
        if self._counts_languages:
            self._languages.update(results.languages)
        return results

    def tell_languages(self) -> None:
        foreign = [
            (code, n) for code, n in self._languages.most_common() if code not in ("es", None)
        ]
        if foreign:
            counts = ", ".join(f"{code} {count:,}" for code, count in foreign)
            tell(
                "Texts that are clearly not Spanish, whose results mean little: "
                f"{sum(count for _, count in foreign):,} ({counts})."
            )
