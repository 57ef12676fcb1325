"""What the API takes and gives, and its limits."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from polaridad.errors import MAX_TEXT_LENGTH, PolaridadError

MAX_BODY_BYTES = 10_000_000
MAX_UPLOAD_BYTES = 200_000_000
MAX_TEXTS = 10_000
MAX_EXPLAINED_TEXTS, MAX_EXPLAINED_LENGTH = 100, 20_000


class Body(BaseModel, extra="forbid"):
    @classmethod
    def parse(cls, body: bytes) -> Self:
        """Messages never quote a text."""
        try:
            # NaN is how pandas writes a missing text.
            return cls.model_validate(json.loads(body, parse_constant=lambda _: None))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            problem = f"{place!a:.60}: {first['msg']}" if place else "the body is not an object"
        except (ValueError, RecursionError):
            problem = "the body is not JSON in UTF-8"
        raise PolaridadError(f'{problem}; send, for example, {{"texts": ["hola"], "levels": 3}}')


class PredictRequest(Body):
    texts: Annotated[
        list[str | None],
        Field(max_length=MAX_TEXTS, description=f"Each of up to {MAX_TEXT_LENGTH:,} characters."),
    ]
    levels: Annotated[Literal[6, 4, 3] | None, Field(description="By default, the finest.")] = None


class ExplainRequest(PredictRequest):
    texts: Annotated[
        list[str | None],
        Field(
            max_length=MAX_EXPLAINED_TEXTS,
            description=f"Of up to {MAX_EXPLAINED_LENGTH:,} characters in all.",
        ),
    ]


class Result(BaseModel):
    """Every field is null for a null text."""

    polarity: str | None
    confidence: Annotated[float | None, Field(description="The probability of that label.")]
    score: Annotated[
        float | None, Field(description="From -1 to 1; null if the labels are not polarities.")
    ]


class Part(BaseModel):
    """A word, phrase or emoji. Offsets count Unicode code points."""

    start: int
    end: int
    text: str
    weight: Annotated[float, Field(description="How far it moved the score, or the confidence.")]


class Explained(Result):
    bias: float | None = None
    additive: Annotated[
        bool | None, Field(description="Whether the bias and the weights add up to that figure.")
    ] = None
    parts: list[Part] = []
    shades: Annotated[
        list[tuple[str, int]], Field(description="The whole text in pieces, shaded from -4 to 4.")
    ] = []


class Results(BaseModel):
    results: list[Result]


class Explanations(BaseModel):
    results: list[Explained]


class Health(BaseModel):
    status: Literal["ok"]


class Refusal(BaseModel):
    detail: Annotated[str, Field(description="One line that says what to do.")]
    type: Annotated[str, Field(description="The kind of error, for programs.")]
    fields: dict[str, Any]


REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        401: "The server has a token, and the request does not.",
        403: "The request comes from another web site.",
        408: "The body stopped arriving.",
        413: f"The body is over {MAX_BODY_BYTES:,} bytes.",
        422: "The body is malformed, or over another limit.",
    }.items()
}
