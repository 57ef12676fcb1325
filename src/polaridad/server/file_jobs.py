"""What the page can ask about a file. Each job gives its result, and any file that it made."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from polaridad import tables
from polaridad.models.columns import FILE_DECIMALS
from polaridad.models.model import Model
from polaridad.models.storage import write_model
from polaridad.report.columns import Choices
from polaridad.report.figures import compute_figures
from polaridad.report.own_labels import OwnLabel, own_columns
from polaridad.report.page import render_page
from polaridad.report.rows import assess_rows
from polaridad.server.lessons import Lesson
from polaridad.server.previews import preview
from polaridad.server.queues import queues
from polaridad.server.uploads import Labels, Upload

Done = tuple[dict[str, Any], bytes]
_WRITTEN_BACK = {"xls": "xlsx", "ods": "xlsx"} | {
    name: name for name in ("xlsx", "tsv", "json", "jsonl", "parquet")
}


def report(upload: Upload) -> Done:
    given, (used, levels) = upload.order.choices, _model_in_use(upload)
    by = [given.by] if given.by else []
    choices = Choices(given.date, by, given.label, given.order or None, levels)
    with upload.labelling(len(upload.texts) - upload.texts.null_count):
        rows = assess_rows(used, upload.batches, choices, upload.threads)
    name = PurePath(upload.model_name).name + "+" * (upload.order.taught is not None)
    return {
        "page": render_page(compute_figures(rows, [upload.layout]), name).decode(),
        "fingerprint": upload.fingerprint,
        "queues": queues(rows),
        "skipped": upload.skipped,
    }, b""


def labelled(upload: Upload) -> Done:
    used, levels = _model_in_use(upload)
    add = ("aspects", "emotions") if upload.order.choices.details else ()

    def answer(texts: pa.Array) -> dict[str, pa.Array]:
        return used.assess(texts, levels, upload.threads, add=add).columns(FILE_DECIMALS)

    labels = upload.own_labels(upload.order.labels)
    with upload.labelling(len(upload.texts)):
        batches = list(_with_own_labels(tables.with_answers(upload.batches, answer), labels))
    place, layout = batches[0].place if batches else None, upload.layout
    extension = place.workbook.extension if place else _WRITTEN_BACK.get(layout.format, "csv")
    target = tables.in_memory(f"labelled.{extension}")
    written = tables.write(batches, target, for_excel=True)
    return {
        "extension": extension,
        "labels": len(labels),
        "skipped": upload.skipped,
        "renamed": any(batch.renamed for batch in batches),
        "values_only": layout.sheet is not None and not written.own_workbook,
    }, target.getvalue()


def lesson(upload: Upload) -> Done:
    return _lesson(upload, upload.order.labels).outcome(), b""


def model(upload: Upload) -> Done:
    file = io.BytesIO()
    write_model(_model_in_use(upload)[0].pipeline, file)
    return {}, file.getvalue()


def _lesson(upload: Upload, sent: Labels) -> Lesson:
    labels = upload.own_labels(sent)
    texts = [upload.texts[own.row].as_py() for own in labels]
    upload.tell({"stage": "learning"})
    return Lesson(upload.model_name, texts, labels, upload.threads)


def _model_in_use(upload: Upload) -> tuple[Model, int | None]:
    """With the levels to use it at."""
    if upload.order.taught is not None:
        return _lesson(upload, upload.order.taught).model(), 3
    served = upload.load_model()
    return served, upload.order.choices.levels or served.levels


def _with_own_labels(
    batches: Iterable[tables.Batch], labels: list[OwnLabel]
) -> Iterator[tables.Batch]:
    start = 0
    for batch in batches:
        added = own_columns(batch, start, labels) if labels else {}
        yield replace(batch, results={**batch.results, **added})
        start += len(batch.texts) * len(batch.text_columns)


JOBS: dict[str, Callable[[Upload], Done]] = {
    job.__name__: job for job in (preview, report, labelled, lesson, model)
}
