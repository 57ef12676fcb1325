"""The texts that the page asks its user to label."""

from typing import Any

import numpy as np

from polaridad.report.correction import FEWEST_CHECKED, model_answers, population_of
from polaridad.report.own_labels import offered_labels
from polaridad.report.rows import AssessedRows

_MOST_TEXTS, _LONGEST_TEXT = 400, 5_000


def queues(rows: AssessedRows) -> dict[str, Any] | None:
    """Texts set aside for the check are never offered to teach with, so it stays a fair test."""
    size = min(_MOST_TEXTS, 2 * rows.places.size // 3)
    if size < FEWEST_CHECKED or not offered_labels(rows.labels):
        return None
    # By place in the file, so that the order does not hang on which texts a model counts.
    luck = np.random.default_rng(1).random(rows.places.max() + 1)[rows.places]
    sample, others = np.split(np.argsort(luck), [size])
    doubtful = others[np.argsort(rows.confidence[others], kind="stable")[:_MOST_TEXTS]]
    questions = next((by for by in rows.groupings if not by.column), None)

    def entry(at: int) -> dict[str, Any]:
        text = rows.texts[at].as_py()
        return {
            "row": int(rows.places[at]),
            "text": text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT),
            "question": questions and questions.names[questions.codes[at]],
        }

    checkable = [*rows.places[sample], *(own.row for own in rows.own_labels)]
    return {
        "random": list(map(entry, sample.tolist())),
        "chosen": list({one["text"]: one for one in map(entry, doubtful.tolist())}.values()),
        "labels": [own._asdict() for own in rows.own_labels],
        "population": population_of(rows)._asdict(),
        "answers": model_answers(rows, checkable),
    }
