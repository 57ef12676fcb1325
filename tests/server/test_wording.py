import dataclasses
import re

import pytest

from polaridad import errors
from polaridad.report.wording import LANGUAGES, Wording
from polaridad.server import refusals
from polaridad.server.home import phrases

KINDS = [
    *(kind for kind in errors.FileError.__subclasses__() if kind is not errors.NoLabels),
    *refusals.Refused.__subclasses__(),
    errors.UnclearDates,
]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", KINDS)
def test_the_page_words_each_error_from_its_own_fields(kind, language):
    problems = phrases(language)["problems"]
    worded = " ".join(p for name, p in problems.items() if name.split("_")[0] == kind.__name__)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    assert worded
    assert set(re.findall(r"\{(\w+)", worded)) <= {field.name for field in fields}
    assert "--" not in worded


def test_the_page_words_each_problem_of_the_report():
    keys = [key for key in Wording.phrases["problems"] if not key.startswith("dates_")]
    assert {f"Problem_{key}" for key in keys} <= phrases("es")["problems"].keys()
