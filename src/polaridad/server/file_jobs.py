"""What the page can ask about a file. Each job gives its result, and any file that it made."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pyarrow as pa

from polaridad import tables
from polaridad.models.columns import FILE_DECIMALS
from polaridad.report.columns import Choices
from polaridad.report.figures import compute_figures
from polaridad.report.page import render_page
from polaridad.report.rows import assess_rows
from polaridad.server.previews import preview
from polaridad.server.uploads import Upload

Done = tuple[dict[str, Any], bytes]
_WRITTEN_BACK = {"xls": "xlsx", "ods": "xlsx"} | {
    name: name for name in ("xlsx", "tsv", "json", "jsonl", "parquet")
}


def report(upload: Upload) -> Done:
    given, questions = upload.order.choices, []
    by = [given.by] if given.by else []
    choices = Choices(given.date, by, given.label, given.order or None, given.levels)
    model = upload.load_model()
    with upload.labelling():
        for column in upload.layout.text_columns:
            batches = [
                replace(batch, texts=batch.each_text.get(column, batch.texts), each_text={})
                for batch in upload.batches
            ]
            rows = assess_rows(model, batches, choices, upload.threads)
            figures = compute_figures(rows, [replace(upload.layout, text_columns=[column])])
            page = render_page(figures, upload.model_name)
            questions.append({"column": column, "page": page.decode()})
    return {"questions": questions, "skipped": upload.skipped}, b""


def labelled(upload: Upload) -> Done:
    model, choices = upload.load_model(), upload.order.choices

    def answer(texts: pa.Array) -> dict[str, pa.Array]:
        results = model.assess(texts, choices.levels, upload.threads)
        return results.columns(FILE_DECIMALS)

    with upload.labelling():
        batches = list(tables.with_answers(upload.batches, answer))
    upload.tell({"stage": "finishing"})
    place = batches[0].place if batches else None
    extension = (
        place.workbook.extension if place else _WRITTEN_BACK.get(upload.layout.format, "csv")
    )
    target = tables.in_memory(f"labelled.{extension}")
    written = tables.write(batches, target, for_excel=True)
    return {
        "extension": extension,
        "skipped": upload.skipped,
        "renamed": any(batch.renamed for batch in batches),
        "values_only": upload.layout.sheet is not None and not written.own_workbook,
    }, target.getvalue()


JOBS: dict[str, Callable[[Upload], Done]] = {
    job.__name__: job for job in (preview, report, labelled)
}
