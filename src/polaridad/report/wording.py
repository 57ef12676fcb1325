"""The pages' words, numbers and dates, in Spanish and English."""

import tomllib
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, ClassVar

from polaridad.errors import PolaridadError, UnclearDates
from polaridad.report.periods import Period
from polaridad.report.tallies import points

LANGUAGES = ("es", "en")
PAGES = Path(__file__).with_name("pages")
_SPANISH_MARKS = str.maketrans({",": "\u00a0", ".": ",", "%": "\u00a0%"})
_LONGEST_NAME = 80


def clip(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…"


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

    def percent(self, share: float, rounded: int | None = None) -> str:
        """Rounding never makes a few pass for none, or most for all."""
        rounded = points(share) if rounded is None else rounded
        shown = min(max(rounded, 1), 99) if 0 < share < 1 else rounded
        sign = "" if shown == rounded else "<" if rounded < shown else ">"
        return sign + self.number(shown / 100, ".0%")

    def signed(self, value: int) -> str:
        return self.number(value, "+") if value else "0"

    def interval(self, low: float, high: float) -> str:
        digits = int(high - low < 0.01)
        return f"{self.number(100 * low, f'.{digits}f')}–{self.number(high, f'.{digits}%')}"

    def texts(self, count: int) -> str:
        return self("one_text" if count == 1 else "many_texts", count=self.number(count))

    def origin(self, file: str, sheet: str | None, columns: list[str]) -> str:
        return self(
            "origin",
            file=clip(file),
            sheet=self("in_sheet", name=clip(sheet)) if sheet else "",
            columns=", ".join(self("quoted", name=clip(column)) for column in columns),
        )

    def unused(self, column: str, error: Exception) -> str:
        return self("unused", column=clip(column), why=self.problem(error))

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
            quarter=(moment.month + 2) // 3,
            year=moment.year,
        )

    def period(self, period: Period) -> str:
        first, last = period.starts
        unit = "day" if period.unit == "week" else period.unit
        last += timedelta(days=6 * (period.unit == "week"))
        start, end = self.date(first, unit), self.date(last, unit)
        if start == end:
            return start
        return f"{start.removesuffix(f' {last.year}')} – {end}"

    def label(self, label: str, polar: bool, section: str = "level") -> str:
        return self.section(section)[label] if polar else clip(label)

    def group(self, name: str) -> str:
        return clip(name) or self("no_group")

    def column(self, name: str) -> str:
        """A grouping without a name is that of the file's several text columns."""
        return clip(name) or self("question")


class Problem(PolaridadError):
    """An error that a page can tell in its reader's language."""

    def __init__(self, key: str, english: str = "", **values: str) -> None:
        self.key, self.values = key, {name: repr(value) for name, value in values.items()}
        say = Wording("en")
        super().__init__(english or f"{say.problem(self)}; {say.phrases['advice'][key]}")
