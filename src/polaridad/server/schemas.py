"""What the API takes and gives, and its limits."""

import json
from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from polaridad.errors import MAX_TEXT_LENGTH, PolaridadError
from polaridad.labels import ADDED_COLUMNS, ASPECTS
from polaridad.models.heads import OPINIONS
from polaridad.report.correction import FEWEST_CHECKED, Checked, Population

MAX_BODY_BYTES = 10_000_000
MAX_UPLOAD_BYTES = 200_000_000
MAX_TEXTS = 10_000
MAX_EXPLAINED_TEXTS, MAX_EXPLAINED_LENGTH = 100, 20_000
MAX_TARGETS, MAX_TARGETS_LENGTH = 100, 10_000


class Body(BaseModel, extra="forbid", allow_inf_nan=False):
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


Levels = Annotated[Literal[6, 4, 3] | None, Field(description="By default, the finest.")]
Addition = Literal[(*ADDED_COLUMNS, OPINIONS)]  # type: ignore[valid-type]


class TextsRequest(Body):
    texts: Annotated[
        list[str | None],
        Field(max_length=MAX_TEXTS, description=f"Each of up to {MAX_TEXT_LENGTH:,} characters."),
    ]


class PredictRequest(TextsRequest):
    levels: Levels = None
    add: Annotated[tuple[Addition, ...], Field(description="More fields for each result.")] = ()
    targets: Annotated[
        dict[str, list[str]] | None,
        Field(
            max_length=MAX_TARGETS,
            description="Each target with its other names. Each adds a field `target_NAME`.",
            examples=[{"PSOE": ["socialistas", "@psoe"], "Movistar": []}],
        ),
    ] = None

    @field_validator("add", mode="before")
    @classmethod
    def _from_commas(cls, add: Any) -> Any:
        return add.replace(",", " ").split() if isinstance(add, str) else add

    @field_validator(
        "targets", mode="before", json_schema_input_type=dict[str, list[str]] | list[str] | None
    )
    @classmethod
    def _as_in_the_command(cls, targets: Any) -> Any:
        """`["Movistar", "PSOE=socialistas,@psoe"]`. No name is taken for a file."""
        if not isinstance(targets, list) or not all(isinstance(one, str) for one in targets):
            return targets
        named: dict[str, list[str]] = {}
        for name, _, others in (one.partition("=") for one in targets):
            named.setdefault(name.strip(), []).extend(filter(str.strip, others.split(",")))
        return named

    @field_validator("targets")
    @classmethod
    def _short_names(cls, targets: dict[str, list[str]] | None) -> Any:
        _limit_length(chain(targets or (), *(targets or {}).values()), MAX_TARGETS_LENGTH)
        return targets


class ExplainRequest(Body):
    texts: Annotated[
        list[str | None],
        Field(
            max_length=MAX_EXPLAINED_TEXTS,
            description=f"Of up to {MAX_EXPLAINED_LENGTH:,} characters in all.",
        ),
    ]
    levels: Levels = None

    @field_validator("texts")
    @classmethod
    def _short_texts(cls, texts: list[str | None]) -> Any:
        _limit_length(texts, MAX_EXPLAINED_LENGTH)
        return texts


class CheckRequest(Body):
    population: Population
    sample: Annotated[list[Checked], Field(min_length=FEWEST_CHECKED, max_length=MAX_TEXTS)]


def _limit_length(texts: Iterable[str | None], limit: int) -> None:
    if sum(len(text or "") for text in texts) > limit:
        raise ValueError(f"up to {limit:,} characters in all are taken")


class Opinion(BaseModel):
    """Offsets count Unicode code points."""

    text: Annotated[str, Field(description="The words that name the thing, or hint at it.")]
    start: int
    end: int
    aspect: Literal[ASPECTS]  # type: ignore[valid-type]
    polarity: Literal["P", "NEU", "N"]
    confidence: float
    clause: Annotated[str, Field(description="The stretch to quote.")]
    implied: Annotated[bool, Field(description="Whether `text` only hints at the thing.")]


class Opinions(BaseModel):
    opinions: list[Opinion]


class Result(BaseModel, extra="allow"):
    """Every field is null for a null text. `add` and `targets` give further fields."""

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


class Explained(Result, extra="ignore"):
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


class OpinionLists(BaseModel):
    results: list[Opinions]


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
