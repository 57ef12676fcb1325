"""One self-contained page about many texts."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from polaridad.evaluation import metrics
from polaridad.tables import LABEL
from polaridad.web import shares
from polaridad.web.chart import trend_chart
from polaridad.web.drivers import drivers
from polaridad.web.examples import examples
from polaridad.web.survey import COLOURS, DATE, GROUP, Survey
from polaridad.web.templates import Page, colour
from polaridad.web.wording import LANGUAGES, Wording


def render_report(survey: Survey, files: Sequence[str], model: str, language: str | None) -> bytes:
    """Without a language, the page holds both and follows the browser."""
    trend, outcomes = shares.trend(survey), survey.outcomes
    colours = [colour(survey.tone(side.label)) for side in survey.sides]
    page = Page("report").render(
        wordings=[Wording(code) for code in ([language] if language else LANGUAGES)],
        files=[PurePath(file).name for file in files],
        model=PurePath(model).name,
        survey=survey,
        total=survey.codes.size,
        column={role.noun: survey.columns.get(role) for role in (DATE, GROUP, LABEL)},
        coloured=survey.order[:COLOURS],
        tones=[survey.tone(survey.labels[code]) for code in survey.order[:COLOURS]],
        share=shares.share,
        groups=shares.breakdown(survey),
        trend=trend,
        chart=trend and partial(trend_chart, trend, colours),
        drivers=drivers(survey),
        examples=examples(survey),
        outcomes=outcomes,
        figures=outcomes and metrics.overall(outcomes.confusion),
    )
    return page.encode(errors="replace")  # a file's name may be no valid Unicode
