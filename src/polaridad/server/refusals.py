"""Errors as clients get them: a line for people, and a type with fields for programs."""

import logging
import traceback
from dataclasses import dataclass
from typing import Any, ClassVar

from polaridad.errors import PolaridadError

_LONGEST_FIELD, _MOST_CHOICES = 300, 200


class Refused(PolaridadError):
    """For a cause other than the content of the request."""

    status: ClassVar[int]
    template: ClassVar[str]
    headers: ClassVar[dict[str, str]] = {}

    def __str__(self) -> str:
        return self.template.format(**vars(self))


class WrongToken(Refused):
    status = 401
    template = "the token is missing or wrong; send the header Authorization: Bearer TOKEN"
    headers: ClassVar = {"WWW-Authenticate": "Bearer"}


class OtherSite(Refused):
    status = 403
    template = "without a token, this server answers only to localhost"


class Stalled(Refused):
    status = 408
    template = "the body stopped arriving, or took too long; send it again"


@dataclass(eq=False)
class TooLarge(Refused):
    megabytes: int
    status = 413
    template = "the body is over the limit of {megabytes} MB; split it"


class NoRoom(Refused):
    status = 503
    template = "the server holds as many uploads as it can; try again in a moment"
    headers: ClassVar = {"Retry-After": "5"}


class WorkerLost(PolaridadError):
    """The process that worked on an upload died, most often for lack of memory."""


def status_of(error: Exception) -> int:
    if isinstance(error, Refused):
        return error.status
    return 422 if isinstance(error, PolaridadError) else 500


def refusal(error: Exception) -> dict[str, Any]:
    """An unforeseen error's message may quote a text: only its kind and place are logged."""
    kind = type(error).__name__
    if isinstance(error, PolaridadError):
        fields = {name: _shortened(value) for name, value in vars(error).items()}
        return {"detail": str(error), "type": kind, "fields": fields}
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("polaridad").error("%s\n%s", kind, place)
    return {"detail": f"internal {kind}", "type": "Internal", "fields": {"kind": kind}}


def _shortened(value: Any) -> Any:
    """A broken row may be megabytes long."""
    if isinstance(value, list | tuple):
        return [_shortened(item) for item in value[:_MOST_CHOICES]]
    if value is None or isinstance(value, int):
        return value
    return str(value)[:_LONGEST_FIELD]
