"""Filling in the pages. Each carries its style and script, and a policy that allows only those."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from polaridad.report.wording import PAGES

_TEMPLATES = Environment(
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(zip=zip, clip=lambda name: name[:80] + "…" * (len(name) > 80))


def _joined(*paths: Path) -> Markup:
    return Markup("".join(path.read_text("utf-8") for path in paths))


def _hash(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"


def colour(tone: str) -> str:
    """The style sheet is the one place where colours are chosen."""
    return re.findall(rf"\.{tone} {{ --tone: (#\w+)", _joined(PAGES / "base.css"))[0]


class Page:
    """A template with the script and the style sheet of its name."""

    def __init__(
        self, folder: Path, name: str, *shared_styles: str, connect: str = "'none'"
    ) -> None:
        templates = _TEMPLATES.overlay(loader=FileSystemLoader([folder, PAGES]))
        self._template = templates.get_template(f"{name}.html")
        shared = [PAGES / style for style in ("base.css", *shared_styles)]
        self._style = _joined(*shared, folder / f"{name}.css")
        self._script = _joined(folder / f"{name}.js")
        self.policy = (
            f"default-src 'none'; style-src {_hash(self._style)}; "
            f"script-src {_hash(self._script)}; img-src data:; connect-src {connect}; "
            "base-uri 'none'; form-action 'none'"
        )

    def render(self, **values: Any) -> str:
        return self._template.render(
            style=self._style, script=self._script, policy=self.policy, **values
        )
