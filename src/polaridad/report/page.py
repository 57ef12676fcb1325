"""The figures as one self-contained page, whose policy allows only its own style and script."""

from base64 import b64encode
from hashlib import sha256
from pathlib import PurePath

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from polaridad.report import findings
from polaridad.report.chart import chart
from polaridad.report.correction import Correction
from polaridad.report.figures import DOUBTFUL, Figures
from polaridad.report.groups import SMALL
from polaridad.report.periods import FEWEST_TEXTS
from polaridad.report.wording import LANGUAGES, PAGES, Wording, clip

_COLOURS = 7
_TEMPLATES = Environment(
    loader=FileSystemLoader(PAGES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(zip=zip, clip=clip)


def render_page(
    figures: Figures, model: str, language: str | None = None, title: str | None = None
) -> bytes:
    """Without a language, the page holds both and follows the browser."""
    style, script = _joined("base.css", "report.css"), _joined("report.js")
    page = _TEMPLATES.get_template("report.html").render(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        wordings=[Wording(code) for code in ([language] if language else LANGUAGES)],
        figures=figures,
        correction=figures.correction,
        polar=figures.polar,
        model=PurePath(model).name,
        title=title,
        tones=_tones(figures),
        sentences=findings,
        chart=chart,
        limits={"small": SMALL, "thin": FEWEST_TEXTS, "doubtful": DOUBTFUL},
    )
    return page.encode(errors="replace")  # a file's name may be no valid Unicode


def render_correction(correction: Correction, polar: bool, language: str) -> str:
    """That section alone, which the server's page puts in a report that it already has."""
    section = _TEMPLATES.get_template("sections/correction.html")
    return section.render(correction=correction, polar=polar, say=Wording(language))


def _joined(*names: str) -> Markup:
    return Markup("".join((PAGES / name).read_text("utf-8") for name in names))


def _hash(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def _tones(figures: Figures) -> dict[str, str]:
    """The name of each label's colour in the style sheet."""
    labels = [line.label for line in figures.shares]
    if figures.polar:
        return {x: x.lower().replace("+", "-strong") for x in [*labels, *figures.sides]}
    return {label: f"c{rank}" if rank < _COLOURS else "none" for rank, label in enumerate(labels)}
