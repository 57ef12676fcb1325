"""What is asked of a model besides its labels."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from polaridad.errors import MissingHead, UnknownAddition
from polaridad.labels import ADDED_COLUMNS
from polaridad.models.heads import EMOTIONS, MAIN, OPINIONS
from polaridad.models.targets import Target, TargetsLike, as_targets

Additions = str | Iterable[str] | None
"""Some of `ADDED_COLUMNS` and `opinions`, in a list or with commas between them."""


@dataclass(frozen=True)
class Question:
    add: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()

    @staticmethod
    def of(add: Additions, targets: TargetsLike, heads: Collection[str]) -> "Question":
        """Refuses what a model with these heads cannot answer."""
        if not add and targets is None:
            return POLARITY_ALONE
        listed = add if isinstance(add, str) else ",".join(add or ())
        names = tuple(dict.fromkeys(listed.replace(",", " ").lower().split()))
        for name in names:
            if name not in (*ADDED_COLUMNS, OPINIONS):
                raise UnknownAddition(name, list(ADDED_COLUMNS))
        question = Question(names, as_targets(targets))
        for head in question.heads:
            if head not in heads:
                raise MissingHead("opinions or targets" if head == OPINIONS else head, ["accurate"])
        return question

    @cached_property
    def wants_opinions(self) -> bool:
        return OPINIONS in self.add or "aspects" in self.add

    @cached_property
    def heads(self) -> list[str]:
        needed = {OPINIONS: self.wants_opinions or self.targets, EMOTIONS: EMOTIONS in self.add}
        return [MAIN, *filter(needed.get, needed)]


POLARITY_ALONE = Question()
