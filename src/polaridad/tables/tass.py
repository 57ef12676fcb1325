"""Reading the XML of the TASS corpora."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from polaridad.errors import PolaridadError
from polaridad.tables.batch import Batch, columns_of
from polaridad.tables.json_rows import MAX_NESTING
from polaridad.tables.streams import Input, check_row_size


class _Tweets(TreeBuilder):
    """Turns each child of the root into a row as soon as it ends, and forgets the element."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[dict[str, Any]] = []
        self._open: list[Element] = []

    def start(self, tag: Any, attributes: Any, /) -> Element:
        if len(self._open) > MAX_NESTING:
            raise PolaridadError(f"it is nested over {MAX_NESTING} levels deep; is it TASS XML?")
        self._open.append(super().start(tag, attributes))
        return self._open[-1]

    def end(self, tag: str, /) -> Element:
        self._open.pop()
        element = super().end(tag)
        if len(self._open) == 1:
            self.rows.append(_row(element))
            self._open[0].remove(element)
        return element


def _row(tweet: Element) -> dict[str, Any]:
    row: dict[str, Any] = dict(tweet.attrib)
    if len(tweet) == len(aspects := tweet.findall("sentiment[@polarity]")):
        # Social-TV and STOMPOL mark aspects inside the text.
        marked = [{"text": aspect.text, **aspect.attrib} for aspect in aspects]
        return row | {"content": "".join(tweet.itertext()), "aspects": marked}
    alike = defaultdict(list)
    for child in tweet:
        if child.tag in ("sentiment", "sentiments") and len(child):
            row |= _polarities(child)
        elif child.tag == "topics":
            row["topics"] = [topic.text for topic in child]
        else:
            alike[child.tag].append("".join(child.itertext()))
            row[child.tag] = alike[child.tag] if alike[child.tag][1:] else alike[child.tag][0]
    return row


def _polarities(sentiments: Element) -> dict[str, Any]:
    """The tweet's own polarity is the one that names no entity."""
    row: dict[str, Any] = {"label": None}
    for polarity in sentiments:
        details = {part.tag: (part.text or "").strip() or None for part in polarity}
        if (entity := polarity.find("entity")) is not None:
            row.setdefault("entities", []).append(details | entity.attrib)
        else:
            row |= {"label": details.pop("value", None)} | details
    return row


def read_tass(source: Input) -> Iterator[Batch]:
    tweets, pending = _Tweets(), 0
    parser = DefusedXMLParser(target=tweets, encoding="utf-8")
    try:
        for block in source.blocks():
            parser.feed(block.lstrip() if block is source.head else block)
            pending = 0 if tweets.rows else pending + len(block)
            check_row_size(pending, parser.parser.CurrentLineNumber)
            yield Batch.of(columns_of(tweets.rows))
            tweets.rows = []
        parser.close()
    except DefusedXmlException:
        raise PolaridadError("it declares XML entities, which are refused; remove them") from None
    except ParseError as error:
        raise PolaridadError(f"this is not valid XML ({error}); mend it") from None
    yield Batch.of(columns_of(tweets.rows))
