"""From the body of an API request to the body of its answer."""

import re
from typing import Any

from pydantic_core import to_json

from polaridad.errors import PolaridadError
from polaridad.models.model import Model
from polaridad.report.examples import shades
from polaridad.server.schemas import MAX_EXPLAINED_LENGTH, Explained, ExplainRequest, PredictRequest

_HALF_AN_EMOJI = re.compile("[\ud800-\udfff]")


def predict(model: Model, body: bytes, threads: int | None) -> bytes:
    request = PredictRequest.parse(body)
    results = model.assess(request.texts, request.levels, threads)
    scores = [None] * len(request.texts) if results.score is None else results.score.tolist()
    rows = zip(results.names(), results.confidence.tolist(), scores, strict=True)
    return _results([{"polarity": p, "confidence": c, "score": s} for p, c, s in rows])


def explain(model: Model, body: bytes, threads: int | None) -> bytes:
    request = ExplainRequest.parse(body)
    model.labels_at(request.levels)
    if sum(len(text or "") for text in request.texts) > MAX_EXPLAINED_LENGTH:
        raise PolaridadError(
            f"/explain takes up to {MAX_EXPLAINED_LENGTH:,} characters in all; send fewer"
        )
    return _results([_explained(model, text, request.levels) for text in request.texts])


def _explained(model: Model, text: str | None, levels: int | None) -> Explained:
    if text is None:
        return Explained(polarity=None, confidence=None, score=None)
    found = model.explain(_HALF_AN_EMOJI.sub("\ufffd", text), levels)
    details = {"parts": [part._asdict() for part in found.parts], "shades": shades(found)}
    return Explained.model_validate(vars(found) | details | {"polarity": found.label})


def _results(rows: list[Any]) -> bytes:
    return to_json({"results": rows}, inf_nan_mode="null")
