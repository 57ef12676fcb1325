"""What the API answers. FastAPI describes each route from its method's signature and docstring."""

import re
from collections.abc import Sequence
from typing import Any

from polaridad.errors import PolaridadError
from polaridad.models.columns import AS_LISTS, result_columns
from polaridad.models.heads import OPINIONS
from polaridad.models.model import Model
from polaridad.models.opinions import Opinion
from polaridad.models.results import Results
from polaridad.report.correction import correct
from polaridad.report.own_labels import offered_labels
from polaridad.report.page import render_correction
from polaridad.report.quotes import shades
from polaridad.report.wording import LANGUAGES
from polaridad.server.schemas import (
    CheckRequest,
    Explained,
    ExplainRequest,
    PredictRequest,
    TextsRequest,
)

_HALF_AN_EMOJI = re.compile("[\ud800-\udfff]")
_AWKWARD = "No me gustooo 😡 @ana #QueMal http://a.example\n<b>PÃ©simo</b> &amp; *caro*"
Answer = dict[str, Any]


class Answers:
    def __init__(self, model: Model, threads: int | None) -> None:
        self._model, self._threads = model, threads
        # This also compiles and loads all that a first request would wait for.
        self.is_quick = model.explain("hola").additive
        self.predict(PredictRequest(texts=[_AWKWARD]))

    def predict(self, asked: PredictRequest) -> Answer:
        """A result for each text, in order, with all that is asked for from one pass."""
        results = self._model.assess(
            asked.texts, asked.levels, self._threads, add=asked.add, targets=asked.targets
        )
        return {"results": _rows(results, asked.add)}

    def opinions(self, asked: TextsRequest) -> Answer:
        """What each text praises or criticises. It needs a model with the encoder."""
        found = self._model.opinions(asked.texts, self._threads)
        return {"results": [{OPINIONS: listed} for listed in _listed(found)]}

    def explain(self, asked: ExplainRequest) -> Answer:
        """Each text's result, and how far each of its words moved it."""
        self._model.labels_at(asked.levels)
        return {"results": [self._explained(text, asked.levels) for text in asked.texts]}

    def verdict(self, asked: ExplainRequest) -> Answer:
        """For the page, whose confidence is that of three levels: `P` or `P+` is no real doubt."""
        add = [OPINIONS] if OPINIONS in self._model.heads else []
        results = self._model.assess(asked.texts, self._model.levels, add=add)
        verdicts, coarse = _rows(results, add), results.at(self._model.levels and 3)
        for verdict, confidence in zip(verdicts, coarse.confidence.tolist(), strict=True):
            verdict["confidence"] = confidence
        if self.is_quick:
            for verdict, explained in zip(verdicts, self.explain(asked)["results"], strict=True):
                verdict["shades"] = explained.shades
        return {"results": verdicts}

    def check(self, asked: CheckRequest) -> Answer:
        """For the page: the report's section on corrected shares, in every language."""
        levels = self._model.levels
        labels = offered_labels(self._model.labels_at(levels))
        counts, chances = asked.population
        widths = {len(counts), len(chances), *(len(one.chances) for one in asked.sample)}
        if widths != {len(labels)} or sum(counts) < len(asked.sample):
            raise PolaridadError("these figures are not this model's; reload the page")
        found = correct(labels, asked.population, asked.sample)
        return {
            "sections": {code: render_correction(found, bool(levels), code) for code in LANGUAGES}
        }

    def _explained(self, text: str | None, levels: int | None) -> Explained:
        if text is None:
            return Explained(polarity=None, confidence=None, score=None)
        found = self._model.explain(_quotable(text), levels)
        return Explained.model_validate(found.to_dict() | {"shades": shades(found)})


def _rows(results: Results, add: Sequence[str]) -> list[Answer]:
    columns = result_columns(results, add, None, AS_LISTS)
    columns.setdefault("score", [None] * results.codes.size)
    if OPINIONS in add:
        columns[OPINIONS] = _listed(results.opinions)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _listed(opinions: list[list[Opinion]]) -> list[list[Answer]]:
    return [
        [x._asdict() | {"text": _quotable(x.text), "clause": _quotable(x.clause)} for x in own]
        for own in opinions
    ]


def _quotable(text: str) -> str:
    """JSON can bring us half an emoji, which UTF-8 cannot take back."""
    return _HALF_AN_EMOJI.sub("\ufffd", text)
