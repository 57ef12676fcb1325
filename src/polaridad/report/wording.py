"""The pages' words, numbers and dates, in Spanish and English."""

import tomllib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from polaridad.errors import PolaridadError, UnclearDates

LANGUAGES = ("es", "en")
PAGES = Path(__file__).with_name("pages")
_SPANISH_MARKS = str.maketrans({",": "\u00a0", ".": ",", "%": "\u00a0%"})


@dataclass(frozen=True)
class Wording:
    language: str
    phrases: ClassVar = tomllib.loads((PAGES / "wording.toml").read_text("utf-8"))

    def __call__(self, key: str, **values: Any) -> str:
        return self._choose(self.phrases[key]).format(**values)

    def _choose(self, versions: list[str]) -> str:
        return versions[LANGUAGES.index(self.language)]

    def section(self, name: str) -> dict[str, str]:
        return {key: self._choose(versions) for key, versions in self.phrases[name].items()}

    def number(self, value: float, form: str = ",") -> str:
        text = format(value, form).replace("-", "−")
        return text.translate(_SPANISH_MARKS) if self.language == "es" else text

    def percent(self, share: float) -> str:
        """Rounding never makes a few pass for none, or most for all."""
        shown = min(max(share, 0.01), 0.99) if 0 < share < 1 else share
        sign = "" if abs(shown - share) < 0.005 else "<" if share < shown else ">"
        return sign + self.number(shown, ".0%")

    def interval(self, low: float, high: float) -> str:
        digits = int(high - low < 0.01)
        return f"{self.number(100 * low, f'.{digits}f')}–{self.number(high, f'.{digits}%')}"

    def texts(self, count: int) -> str:
        return self("one_text" if count == 1 else "many_texts", count=self.number(count))

    def problem(self, error: Exception) -> str:
        """Errors from other parts of the package are in English only."""
        if isinstance(error, UnclearDates):
            phrase = self.section("problems")[f"dates_{error.kind}"]
            return phrase.format(one=repr(error.one), other=repr(error.other))
        if not isinstance(error, Problem):
            return str(error)
        return self.section("problems")[error.key].format(**error.values)

    def date(self, moment: datetime, unit: str = "day") -> str:
        return self.section("dates")[unit].format(
            hour=moment.hour,
            day=moment.day,
            month=self("months").split()[moment.month - 1],
            year=moment.year,
        )


class Problem(PolaridadError):
    """An error that a page can tell in its reader's language."""

    def __init__(self, key: str, english: str = "", **values: str) -> None:
        self.key, self.values = key, {name: repr(value) for name, value in values.items()}
        say = Wording("en")
        super().__init__(english or f"{say.problem(self)}; {say.phrases['advice'][key]}")
