"""Any system's answers, from a TASS run file, joined by id to the true labels."""

from collections.abc import Mapping, Sequence

from polaridad.errors import PolaridadError
from polaridad.evaluation.outcomes import some_of

NO_ANSWER = "(no answer)"


def join_by_id(ids: Sequence[str], run: Mapping[str, str]) -> tuple[list[str], str | None]:
    """The answer to each row, and a line for the user if the ids are not the same.

    A row without an answer is a mistake, or a system could score better by skipping hard ones.
    """
    answers = [run.get(key, NO_ANSWER) for key in ids]
    unanswered, unknown = answers.count(NO_ANSWER), len(run.keys() - set(ids))
    if unanswered == len(ids):
        raise PolaridadError(
            f"its ids ({some_of(run) or 'none'}) are not those of the true labels "
            f"({some_of(ids)}): check that both files are about the same texts"
        )
    notes = []
    if unanswered:
        notes.append(f"Rows with no answer, counted as mistakes: {unanswered:,} of {len(ids):,}.")
    if unknown:
        notes.append(f"Answers with no true label, left out: {unknown:,}.")
    return answers, " ".join(notes) or None
