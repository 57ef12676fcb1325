"""The things that `evaluate` and `compare` can judge: models, recipes and run files."""

import sys
from collections.abc import Sequence
from pathlib import Path

from polaridad.cli.forecast import Forecast
from polaridad.cli.labelled import read_rows
from polaridad.cli.progress import progress
from polaridad.errors import PolaridadError
from polaridad.evaluation.answers import join_by_id
from polaridad.evaluation.outcomes import Outcomes, judge, shared_levels
from polaridad.labels import LEVELS, parse_polarity
from polaridad.models.model import load
from polaridad.recipes import get_recipe
from polaridad.tables import Labelled, ReadOptions, read_qrel


class Systems:
    """Loaded before the rows are read, so that a wrong name is told at once."""

    def __init__(
        self,
        models: Sequence[str],
        recipes: Sequence[str],
        runs: Sequence[Path],
        folds: int | None,
    ) -> None:
        if recipes and not folds:
            raise PolaridadError("a recipe is judged by cross-validation: add --cv 5")
        if folds and not recipes:
            raise PolaridadError("--cv trains new models, so name a --recipe, or leave --cv out")
        self.names = [*models, *(f"{name} ({folds}-fold)" for name in recipes), *map(str, runs)]
        self._models = [load(name) for name in models]
        self._recipes, self._folds = [get_recipe(name) for name in recipes], folds or 0
        self._runs = [(path, read_qrel(path)) for path in runs]

    def read(self, inputs: list[Path] | None, reading: ReadOptions) -> Labelled:
        """The true labels. Run files need no texts, so for them a qrel alone will do."""
        qrel = reading.qrel
        if inputs and len(inputs) == 1 and inputs[0].suffix.lower() == ".qrel" and not qrel:
            qrel, inputs = inputs[0], []
        if inputs or not qrel:
            return read_rows(inputs, reading)
        if self._models or self._recipes:
            raise PolaridadError("a qrel has no texts: give them with -i, and it with --qrel")
        if not (gold := read_qrel(qrel)):
            raise PolaridadError(f"{qrel} is empty; it should have an id and a label on each line")
        return Labelled([""] * len(gold), list(gold.values()), list(gold))

    def judge(
        self, rows: Labelled, wanted: int | None, seed: int | None, threads: int | None
    ) -> list[Outcomes]:
        """Each system's outcomes, in the order of `names`, at the levels that all share."""
        answers = [_answers(rows, path, run) for path, run in self._runs]
        offered = [model.labels for model in self._models]
        for _, run in self._runs:
            # A run that never says NONE looks like one of three levels; the user may know better.
            polar = wanted and any(map(parse_polarity, set(run.values())))
            offered.append(LEVELS[6] if polar else tuple(set(run.values())))
        levels = shared_levels(rows.labels, *offered, wanted=wanted)

        outcomes = []
        for model in self._models:
            Forecast(model, threads).expect(rows.texts)
            with progress("Labelling") as advance:
                outcomes.append(judge(model, rows.texts, rows.labels, levels, threads, advance))
        if self._recipes:
            outcomes += self._cross_validate(rows, levels, seed, threads)
        return outcomes + [Outcomes.of(rows.labels, own, levels) for own in answers]

    def _cross_validate(
        self, rows: Labelled, levels: int | None, seed: int | None, threads: int | None
    ) -> list[Outcomes]:
        from polaridad.evaluation.trials import TrialPool
        from polaridad.evaluation.validation import Folds

        recipes = [r if seed is None else r.replace(seed=seed) for r in self._recipes]
        for base in {recipe.start_from for recipe in recipes} - {""}:
            # Each worker reads every text once.
            Forecast(load(base), threads=1).expect(rows.texts, option="--recipe")
        folds = Folds(rows.texts, rows.labels, self._folds, levels, seed or 0)
        workers = TrialPool(len(rows.texts), self._folds * len(recipes), threads)
        with progress("Cross-validating") as advance, workers:
            return list(folds.validate(recipes, workers, advance))


def _answers(rows: Labelled, path: Path, run: dict[str, str]) -> list[str]:
    try:
        answers, notice = join_by_id(rows.ids, run)
    except PolaridadError as error:
        raise PolaridadError(f"{path}: {error}") from None
    if notice:
        print(f"{path}: {notice}", file=sys.stderr)
    return answers
