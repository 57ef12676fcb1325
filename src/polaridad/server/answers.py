"""What the API answers. FastAPI describes each route from its method's signature and docstring."""

import re
from typing import Any

from polaridad.errors import PolaridadError
from polaridad.models.model import Model
from polaridad.report.quotes import shades
from polaridad.server.schemas import MAX_EXPLAINED_LENGTH, Explained, ExplainRequest, PredictRequest

_HALF_AN_EMOJI = re.compile("[\ud800-\udfff]")
Answer = dict[str, Any]


class Answers:
    def __init__(self, model: Model, threads: int | None) -> None:
        self._model, self._threads = model, threads
        # This also compiles and loads all that a first request would wait for.
        self.is_quick = model.explain("hola").additive
        model.assess(["hola"])

    def predict(self, asked: PredictRequest) -> Answer:
        """A result for each text, in order."""
        results = self._model.assess(asked.texts, asked.levels, self._threads)
        scores = [None] * len(asked.texts) if results.score is None else results.score.tolist()
        rows = zip(results.names(), results.confidence.tolist(), scores, strict=True)
        return {"results": [{"polarity": p, "confidence": c, "score": s} for p, c, s in rows]}

    def explain(self, asked: ExplainRequest) -> Answer:
        """Each text's result, and how far each of its words moved it."""
        self._model.labels_at(asked.levels)
        if sum(len(text or "") for text in asked.texts) > MAX_EXPLAINED_LENGTH:
            raise PolaridadError(
                f"/explain takes up to {MAX_EXPLAINED_LENGTH:,} characters in all; send fewer"
            )
        return {"results": [self._explained(text, asked.levels) for text in asked.texts]}

    def verdict(self, asked: ExplainRequest) -> Answer:
        """For the page, whose confidence is that of three levels: `P` or `P+` is no real doubt."""
        verdicts = self.predict(asked)["results"]
        coarse = self._model.assess(asked.texts, self._model.levels and 3)
        for text, verdict, sure in zip(asked.texts, verdicts, coarse.confidence, strict=True):
            verdict["confidence"] = float(sure)
            if self.is_quick:
                verdict["shades"] = self._explained(text, None).shades
        return {"results": verdicts}

    def _explained(self, text: str | None, levels: int | None) -> Explained:
        if text is None:
            return Explained(polarity=None, confidence=None, score=None)
        found = self._model.explain(_HALF_AN_EMOJI.sub("\ufffd", text), levels)
        return Explained.model_validate(found.to_dict() | {"shades": shades(found)})
