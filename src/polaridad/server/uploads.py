"""An uploaded file, and what the page asks about it. Nothing here touches the disk."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, Literal

from pydantic import PositiveInt

from polaridad import tables
from polaridad.errors import BrokenRow
from polaridad.models.model import Model
from polaridad.runtime.checkpoints import watched
from polaridad.server.refusals import refusal
from polaridad.server.schemas import Body
from polaridad.tables.dates import Order as DateOrder

_BROKEN_ROWS_SHOWN = 5
_SECONDS_BETWEEN_NEWS = 0.2
Tell = Callable[[dict[str, Any]], None]


class Reading(Body):
    sheet: str | None = None
    header: bool | None = None
    header_row: PositiveInt | None = None
    encoding: str | None = None
    quotes: bool | None = None
    skip_broken: bool = False


class Choices(Body):
    """A column left as None is guessed; "" means that there is none."""

    texts: tuple[str, ...] = ()
    date: str | None = None
    order: DateOrder | Literal[""] = ""
    by: str | None = None
    label: str | None = None
    levels: Literal[6, 4, 3] | None = None
    details: bool = False


class Order(Body):
    """The first line of an upload. In the address, its names would end up in proxies' logs."""

    name: str
    reading: Reading = Reading()
    choices: Choices = Choices()
    labels: Any = None
    taught: Any = None


class Upload:
    def __init__(
        self,
        body: bytes,
        load_model: Callable[[], Model],
        model_name: str,
        threads: int | None,
        tell: Tell,
    ) -> None:
        line, _, self._data = body.partition(b"\n")
        self.order = Order.parse(line)
        self.load_model, self.model_name, self.threads = load_model, model_name, threads
        self.tell = tell
        self.skipped: dict[str, Any] = {"count": 0, "rows": []}

    @cached_property
    def reader(self) -> tables.Reader:
        first, *others = self.order.choices.texts or [""]
        settled = self.order.reading.model_dump(exclude={"skip_broken"})
        return tables.Reader(
            tables.in_memory(self.order.name, self._data),
            tables.ReadOptions(first or None, more_text_columns=tuple(others), **settled),
            self._skip if self.order.reading.skip_broken else None,
        )

    @cached_property
    def batches(self) -> list[tables.Batch]:
        """All are read first, so that a fault in the last row is told before any slow work."""
        return list(self.reader)

    @property
    def layout(self) -> tables.Layout:
        self.batches  # noqa: B018 (reading fills it in)
        return self.reader.layouts[0]

    def _skip(self, row: BrokenRow) -> None:
        self.skipped["count"] += 1
        if len(self.skipped["rows"]) < _BROKEN_ROWS_SHOWN:
            self.skipped["rows"].append(refusal(row)["fields"])

    def labelling(self) -> AbstractContextManager[None]:
        """Tells the page how the model's pass over every text goes."""
        return watched(_Progress(self.layout.rows * len(self.layout.text_columns), self.tell))


class _Progress:
    def __init__(self, total: int, tell: Tell) -> None:
        self._total, self._done, self._tell = total, 0, tell
        self._start, self._told = time.monotonic(), 0.0
        self._lock = threading.Lock()

    def __call__(self, texts: int) -> None:
        with self._lock:
            self._done += texts
            elapsed = time.monotonic() - self._start
            if not texts or elapsed - self._told < _SECONDS_BETWEEN_NEWS:
                return
            self._told, left = elapsed, self._total - self._done
            if left > 0:
                news = {"done": self._done, "total": self._total}
                self._tell(
                    news | {"stage": "labelling", "seconds_left": elapsed * left / self._done}
                )
            else:
                self._tell({"stage": "finishing"})
