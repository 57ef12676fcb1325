"""An uploaded file, and what the page asks about it. Nothing here touches the disk."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property, partial
from hashlib import sha256
from typing import Any, Literal

import pyarrow as pa
from pydantic import Field, PositiveInt

from polaridad import tables
from polaridad.errors import BrokenRow
from polaridad.models.model import Model
from polaridad.report.own_labels import OwnLabel, offered_labels, read_own_labels
from polaridad.runtime.checkpoints import watched
from polaridad.server.refusals import refusal
from polaridad.server.schemas import Body
from polaridad.tables.dates import Order as DateOrder

_BROKEN_ROWS_SHOWN = 5
_SECONDS_BETWEEN_NEWS = 0.2
Tell = Callable[[dict[str, Any]], None]
Labels = dict[str, list[OwnLabel]]
"""By the fingerprint of the texts that they are about."""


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
    labels: Labels = Field(default_factory=dict)
    taught: Labels | None = None
    """The labels to retrain the model on first."""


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
            partial(_skip, self.skipped) if self.order.reading.skip_broken else None,
        )

    @cached_property
    def _contents(self) -> tuple[tables.Layout, list[tables.Batch]]:
        """All is read first, so that a fault in the last row is told before any slow work."""
        batches = list(self.reader)
        return self.reader.layouts[0], batches

    @property
    def batches(self) -> list[tables.Batch]:
        return self._contents[1]

    @property
    def layout(self) -> tables.Layout:
        return self._contents[0]

    @cached_property
    def texts(self) -> pa.ChunkedArray:
        """In the order of a report's places."""
        each = (batch.each_text.values() or [batch.texts] for batch in self.batches)
        return pa.chunked_array([texts for columns in each for texts in columns], pa.string())

    @cached_property
    def offered(self) -> tuple[str, ...]:
        model = self.load_model()
        return offered_labels(model.labels_at(model.levels))

    @cached_property
    def fingerprint(self) -> str:
        """Labels go by place, so they hold only while the texts are exactly these."""
        digest = sha256(repr(self.offered).encode())
        for chunk in self.texts.chunks:
            digest.update("".join(f"{text or ''}\0" for text in chunk.to_pylist()).encode())
        return digest.hexdigest()

    def own_labels(self, sent: Labels) -> list[OwnLabel]:
        """Those in the file, and over them those that the page sent about these texts."""
        found: list[OwnLabel] = []
        start = 0
        for batch in self.batches:
            found += read_own_labels(batch, start, self.offered)
            start += len(batch.texts) * len(batch.text_columns)
        found += sent.get(self.fingerprint, []) if sent else []
        by_row = {own.row: own for own in found if own.label in self.offered}
        return [
            by_row[row] for row in sorted(by_row) if 0 <= row < start and self.texts[row].as_py()
        ]

    def labelling(self, total: int) -> AbstractContextManager[None]:
        """Tells the page how the model's pass over every text goes."""
        return watched(_Progress(total, self.tell))


def _skip(skipped: dict[str, Any], row: BrokenRow) -> None:
    skipped["count"] += 1
    if len(skipped["rows"]) < _BROKEN_ROWS_SHOWN:
        skipped["rows"].append(refusal(row)["fields"])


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
