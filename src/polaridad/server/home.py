"""The page's HTML. It carries its phrases in every language, and its scripts draw the rest."""

import mimetypes
import tomllib
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from polaridad.labels import LEVELS
from polaridad.models.heads import OPINIONS
from polaridad.models.model import BUNDLED, Model
from polaridad.report import wording as report
from polaridad.report.correction import FEWEST_CHECKED
from polaridad.report.figures import DOUBTFUL
from polaridad.report.own_labels import offered_labels
from polaridad.report.wording import LANGUAGES
from polaridad.server import schemas

PAGES = Path(__file__).with_name("pages")
SCRIPTS = PAGES / "scripts"
_STYLES = (report.PAGES / "base.css", report.PAGES / "report.css", PAGES / "page.css")
_FROM_THE_REPORT = ("language", "level", "aspect", "short_aspect")

mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say that it is plain text


class Home:
    def __init__(self, model: Model, name: str, locked: bool, language: str | None) -> None:
        self._language = language
        style = "".join(path.read_text("utf-8") for path in _STYLES)
        self._policy = (
            f"default-src 'none'; style-src 'sha256-{_digest(style)}'; script-src 'self'; "
            "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'none'"
        )
        levels = [count for count in LEVELS if count <= (model.levels or 0)]
        settings = {
            "phrases": {language: phrases(language) for language in LANGUAGES},
            "locked": locked,
            "levels": levels,
            "schemes": {count: model.labels_at(count) for count in levels},
            "has_details": OPINIONS in model.heads,
            "user_labels": offered_labels(model.labels_at(model.levels)),
            "teachable": name in BUNDLED,
            "fewest_checked": FEWEST_CHECKED,
            "doubtful": DOUBTFUL,
            "longest": schemas.MAX_EXPLAINED_LENGTH,
            "megabytes": schemas.MAX_UPLOAD_BYTES // 10**6,
        }
        templates = Environment(
            loader=FileSystemLoader(PAGES), autoescape=True, undefined=StrictUndefined
        )
        page = templates.get_template("page.html")
        self._pages = {
            language: page.render(language=language, style=Markup(style), settings=settings)
            for language in LANGUAGES
        }

    async def answer(self, request: Request) -> HTMLResponse:
        # Browsers list the languages that they accept with the favourite first.
        accepted = request.headers.get("accept-language", "").lower().split(",")
        wanted = [request.query_params.get("lang"), self._language]
        wanted += [entry.strip()[:2] for entry in accepted]
        language = next((code for code in wanted if code in LANGUAGES), None) or LANGUAGES[0]
        headers = {"Content-Security-Policy": self._policy}
        return HTMLResponse(self._pages[language], headers=headers)


def phrases(language: str) -> dict[str, Any]:
    def translated(entry: Any) -> Any:
        if isinstance(entry, list):
            return entry[LANGUAGES.index(language)]
        return {key: translated(inner) for key, inner in entry.items()}

    own = tomllib.loads((PAGES / "wording.toml").read_text("utf-8"))
    return translated({key: report.Wording.phrases[key] for key in _FROM_THE_REPORT} | own)


def _digest(style: str) -> str:
    return b64encode(sha256(style.encode()).digest()).decode()
