"""The cleaner, which every text passes once before any part of any model reads it."""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy import ndarray, uint64

from polaridad.recipes import Steps
from polaridad.runtime.texts import RawTexts, code_points, decode
from polaridad.text import layout, repairs
from polaridad.text.signs import Signs

_LETTER = "[A-Za-zÀ-ÿ]"
# In the order in which they act, each with signs that every text with its fault shows.
_REPAIRS: dict[str, tuple[Callable[[str], Iterator[repairs.Edit]], list[str]]] = {
    "escapes": (repairs.decode_escapes, [r"\\ [nrtxuU'\"]", r"\s b ['\"]", "< [U89a-fA-F]"]),
    "entities": (repairs.decode_entities, [r"& [#\w]+ ;"]),
    "encoding": (repairs.fix_encoding, [r"[ÃÂâðï√¬\u201a] [^\x00-\x7f]"]),
    "tags": (repairs.drop_tags, ["< [/A-Za-z]", r"\[ /"]),
    "spaced letters": (
        repairs.join_letters,
        [rf"\W {_LETTER} [\s.-] {_LETTER} [\s.-] {_LETTER} \W"],
    ),
    "censored": (repairs.uncensor, [rf"[\s¡¿] {_LETTER}+ [01345$]+ {_LETTER}"]),
    "inclusive": (repairs.spell_inclusive, [rf"{_LETTER} @ \W", rf"{_LETTER} @ [sS] \W"]),
}
REPAIRS = tuple(_REPAIRS)
_DISGUISES = ("spaced letters", "censored", "inclusive")


class Traced(NamedTuple):
    """A cleaned text, and where each of its characters starts and ends in the original."""

    text: str
    starts: ndarray
    ends: ndarray

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """The stretch of the original that gave `text[start:stop]`."""
        return int(self.starts[start]), int(self.ends[stop - 1])


def _edited(text: str, edits: list[repairs.Edit]) -> str:
    pieces: list[str] = []
    at = 0
    for start, end, new in edits:
        pieces += text[at:start], new
        at = end
    return "".join(pieces) + text[at:]


def _follow(spans: ndarray, edits: list[repairs.Edit]) -> ndarray:
    """Each character's span in the original, after the edits."""
    pieces: list[ndarray] = []
    at = 0
    for start, end, new in edits:
        pieces += spans[at:start], np.full((len(new), 2), (spans[start, 0], spans[end - 1, 1]))
        at = end
    return np.concatenate([*pieces, spans[at:]])


class Cleaner:
    """Makes the named repairs, then ends sentences at line breaks and drops quotes and emphasis."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._signs = Signs([*(_REPAIRS[name][1] for name in names), layout.SIGNS])
        *masks, _ = self._signs.masks
        self._repairs = [(_REPAIRS[name][0], mask) for name, mask in zip(names, masks, strict=True)]
        self._needs_repair, self._needs_work = uint64(sum(masks)), uint64(sum(self._signs.masks))

    def _repaired(self, text: str, signs: int) -> tuple[str, list[list[repairs.Edit]]]:
        rounds: list[list[repairs.Edit]] = []
        for repair, mask in self._repairs:
            if signs & mask:
                edits = [edit for edit in repair(text) if text[edit[0] : edit[1]] != edit[2]]
                if edits:
                    text = _edited(text, edits)
                    rounds.append(edits)
                    # One repair may bare another fault.
                    signs = int(self._signs.find(RawTexts.of([text]))[0])
        return text, rounds

    def __call__(self, texts: RawTexts) -> RawTexts:
        signs = self._signs.find(texts) & self._needs_work
        if not np.count_nonzero(signs):
            return texts
        suspects = (signs & self._needs_repair).nonzero()[0]
        lengths, ends = texts.lengths.copy(), texts.lengths.cumsum()[suspects]
        pieces: list[ndarray] = []
        at = 0
        for row, end, found in zip(
            suspects.tolist(), ends.tolist(), signs[suspects].tolist(), strict=True
        ):
            start = end - lengths[row]
            text, rounds = self._repaired(decode(texts.characters[start:end]), found)
            if rounds:
                pieces += texts.characters[at:start], code_points(text)
                lengths[row], at = len(text), end
        if pieces:
            texts = RawTexts(np.concatenate([*pieces, texts.characters[at:]]), lengths)
        return layout.flatten(texts, signs)[0]

    def trace(self, text: str) -> Traced:
        """One text, cleaned in the same way, with the way back to it."""
        signs = self._signs.find(RawTexts.of([text])) & self._needs_work
        spans = np.arange(len(text))[:, None] + [0, 1]
        if signs[0]:
            text, rounds = self._repaired(text, int(signs[0]))
            flat, origins = layout.flatten(RawTexts.of([text]), signs)
            text = decode(flat.characters)
            spans = functools.reduce(_follow, rounds, spans)[origins[: len(text)]]
        return Traced(text, *spans.T)


@functools.lru_cache(maxsize=16)
def get_cleaner(names: tuple[str, ...] = REPAIRS) -> Cleaner:
    return Cleaner(names)


def cleaner_for(steps: Steps) -> Cleaner:
    return get_cleaner(tuple(name for name in REPAIRS if steps.disguises or name not in _DISGUISES))
