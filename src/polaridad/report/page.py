"""One self-contained page about many texts."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from polaridad.evaluation import metrics
from polaridad.report import shares
from polaridad.report.chart import trend_chart
from polaridad.report.figures import Figures
from polaridad.report.rows import COLOURS, DATE, GROUP
from polaridad.report.templates import Page, colour
from polaridad.report.wording import LANGUAGES, PAGES, Wording
from polaridad.tables import LABEL


def render_page(figures: Figures, files: Sequence[str], model: str, language: str | None) -> bytes:
    """Without a language, the page holds both and follows the browser."""
    assessed, trend, outcomes = figures.rows, figures.trend, figures.rows.outcomes
    colours = [colour(assessed.tone(side.label)) for side in assessed.sides]
    page = Page(PAGES, "report").render(
        wordings=[Wording(code) for code in ([language] if language else LANGUAGES)],
        files=[PurePath(file).name for file in files],
        model=PurePath(model).name,
        assessed=assessed,
        total=assessed.codes.size,
        column={role.noun: assessed.columns.get(role) for role in (DATE, GROUP, LABEL)},
        coloured=assessed.order[:COLOURS],
        tones=[assessed.tone(assessed.labels[code]) for code in assessed.order[:COLOURS]],
        share=shares.share,
        groups=figures.groups,
        trend=trend,
        chart=trend and partial(trend_chart, trend, colours),
        drivers=figures.drivers,
        examples=figures.examples,
        outcomes=outcomes,
        figures=outcomes and metrics.overall(outcomes.confusion),
    )
    return page.encode(errors="replace")  # a file's name may be no valid Unicode
