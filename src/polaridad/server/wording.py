"""The page's words, beside the report's."""

import tomllib
from pathlib import Path

from polaridad.report.wording import LANGUAGES, Wording

PAGES = Path(__file__).with_name("pages")


class PageWording(Wording):
    phrases = Wording.phrases | tomllib.loads((PAGES / "wording.toml").read_text("utf-8"))


def preferred_language(accepted: str) -> str:
    """From an Accept-Language header, which browsers write with the favourite first."""
    named = (entry.strip()[:2].lower() for entry in accepted.split(","))
    return next((language for language in named if language in LANGUAGES), LANGUAGES[0])
