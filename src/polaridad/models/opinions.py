"""From the outputs for each word piece to the opinions of a text."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

from polaridad.models.heads import Span, WordsHead
from polaridad.models.pieces import Places
from polaridad.models.scorers import Pieces
from polaridad.text.cleaning import Cleaner

_WORD = re.compile(r"[@#]?\w[\w\u0300-\u036f]*(?:@s?(?!\w))?")
_CONTRAST = r"\b(?:pero|aunque|sin embargo|en cambio|mientras que|eso s[ií])\b"
_FULL_STOP = re.compile(rf"(?<!\d)\.|\.(?!\d)|[!?…;\n]|(?={_CONTRAST})", re.IGNORECASE)
_PAUSE = re.compile(r",(?!\d)|(?= [ye] )", re.IGNORECASE)
_OPENER = re.compile(rf"(?:[\s,.;:!?…)]|{_CONTRAST}|\b[ye] )*", re.IGNORECASE)
_LINKING = re.compile("el|l[ao]s?|un[ao]?s?|sus?|mis?|y|e|del?|al|en|con", re.IGNORECASE)
_CHARACTERS_IN_VIEW = 160


class Opinion(NamedTuple):
    """What is said of one thing. `text` is `original[start:end]`."""

    text: str
    start: int
    end: int
    aspect: str
    polarity: str
    confidence: float
    """The chance that these words are an opinion's, and that it has this polarity."""
    clause: str
    """The stretch of the original to quote."""
    implied: bool = False
    """Whether `text` only hints at the thing, as `tardaron` does, in place of naming it."""


def _in_whole_words(text: str, spans: list[Span], places: Places) -> list[Opinion]:
    words = [word.span() for word in _WORD.finditer(text)]
    starts, ends = [start for start, _ in words], [end for _, end in words]
    opinions: list[Opinion] = []
    for span in spans:
        first = bisect_right(ends, places.starts[span.first])
        last = bisect_left(starts, places.ends[span.last]) - 1
        if first <= last and not (opinions and starts[first] < opinions[-1].end):
            told = span.aspect, span.polarity, span.confidence
            opinions.append(Opinion("", starts[first], ends[last], *told, "", span.implied))
    return opinions


def _says_something(opinion: Opinion, before: str, after: str) -> bool:
    others = _WORD.findall(f"{before} {after}")
    return opinion.implied or not all(map(_LINKING.fullmatch, others))


def _cut_between(text: str, one: Opinion, other: Opinion, since: int) -> int | None:
    """The last pause between two opinions, unless the first is only an item of a list."""
    pauses = [pause.end() for pause in _PAUSE.finditer(text, one.end, other.start)]
    before = text[max(since, one.start - _CHARACTERS_IN_VIEW) : one.start]
    if pauses and _says_something(one, before, text[one.end : pauses[-1]]):
        return pauses[-1]
    return None


def _clauses(text: str, opinions: list[Opinion]) -> list[tuple[int, int]]:
    stops = [0, *(stop.end() for stop in _FULL_STOP.finditer(text)), len(text)]
    starts = [stops[bisect_right(stops, opinion.start) - 1] for opinion in opinions]
    ends = [stops[bisect_left(stops, opinion.end)] for opinion in opinions]
    for at, (one, other) in enumerate(pairwise(opinions)):
        if ends[at] <= other.start:
            continue
        cut = _cut_between(text, one, other, starts[at])
        starts[at + 1] = starts[at]
        rest = text[other.end : min(ends[at + 1], other.end + _CHARACTERS_IN_VIEW)]
        if cut and _says_something(other, text[cut : other.start], rest):
            ends[at] = starts[at + 1] = cut
    for at in reversed(range(len(opinions) - 1)):
        if starts[at] == starts[at + 1]:  # `la comida y el vino, excelentes`
            ends[at] = ends[at + 1]
    return [_trimmed(text, *clause) for clause in zip(opinions, starts, ends, strict=True)]


def _trimmed(text: str, opinion: Opinion, start: int, end: int) -> tuple[int, int]:
    if opinion.start - start > _CHARACTERS_IN_VIEW:
        space = text.find(" ", opinion.start - _CHARACTERS_IN_VIEW, opinion.start)
        start = opinion.start if space < 0 else space
    if end - opinion.end > _CHARACTERS_IN_VIEW:
        end = max(text.rfind(" ", opinion.end, opinion.end + _CHARACTERS_IN_VIEW), opinion.end)
    opener = _OPENER.match(text, start, opinion.start)
    return opener.end() if opener else start, len(text[start:end].rstrip(" ,;")) + start


def find_opinions(
    head: WordsHead, cleaner: Cleaner, original: str, pieces: Pieces
) -> list[Opinion]:
    if not (spans := head.spans(pieces.outputs)):
        return []
    cleaned = cleaner.trace(original)
    found = _in_whole_words(cleaned.text, spans, pieces.places())
    opinions = []
    for opinion, clause in zip(found, _clauses(cleaned.text, found), strict=True):
        start, end = cleaned.span(opinion.start, opinion.end)
        text, quote = original[start:end], original[slice(*cleaned.span(*clause))]
        opinions.append(opinion._replace(text=text, start=start, end=end, clause=quote))
    return opinions
