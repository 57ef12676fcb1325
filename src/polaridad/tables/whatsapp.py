"""Reading the chats that WhatsApp exports, from Android and iPhone."""

import re
from collections.abc import Iterator

import pyarrow as pa

from polaridad.tables.arrays import strings
from polaridad.tables.batch import Batch
from polaridad.tables.streams import Input

_MESSAGE = re.compile(
    r"\u200e?\[?(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?\s\d\d?:\d\d(?::\d\d)?[^\]\d:-]{0,20}?)"
    r'(?:\]|\s[-–])\s(?:(?P<sender>(?:[^:"]|"[^:"]*"){1,80}):(?:\s|$))?(?P<text>.*)'
)
# What WhatsApp wrote, not the sender. An iPhone puts U+200E before it, in any language.
_PLACEHOLDER = re.compile(
    r"(?m)\u200e.*|<[^<>\n]*(?:omitid[oa]|omitted|editó|edited)[^<>\n]*>"
    r"|^.*\((?:archivo adjunto|file attached)\)$|^(?:ubicación|location): https://\S+$"
    r"|^(?:null|(?:Se eliminó|Eliminaste) este mensaje|Este mensaje fue eliminado"
    r"|This message was deleted|You deleted this message)\.?$"
)


def is_chat(lines: list[str]) -> bool:
    """A log's lines begin with a time too, but nobody sent them."""
    senders = (found["sender"] for found in map(_MESSAGE.match, lines) if found)
    return bool(_MESSAGE.match(lines[0])) and any(senders)


def read_chat(source: Input) -> Iterator[Batch]:
    messages: list[tuple[str | None, str | None, list[str]]] = []
    for first, chunk in source.chunks():
        for _, line in source.lines(first, chunk):
            if start := _MESSAGE.match(line):
                messages.append((start["date"], start["sender"], [start["text"]]))
            elif messages:
                messages[-1][2].append(line)
            elif line.strip():
                messages.append((None, None, [line]))
        # The last message may go on in the next chunk.
        if len(messages) > 1:
            yield _batch(messages[:-1])
            del messages[:-1]
    yield _batch(messages)


def _batch(messages: list[tuple[str | None, str | None, list[str]]]) -> Batch:
    """A line without a sender is a notice of WhatsApp's, and has no text to judge."""
    rows = [(date, sender, "\n".join(lines)) for date, sender, lines in messages]
    columns = {n: [row[at] for row in rows] for at, n in enumerate(["date", "sender", "text"])}
    said = [(sender and _PLACEHOLDER.sub("", text).strip()) or None for _, sender, text in rows]
    table = pa.table({name: strings(cells) for name, cells in columns.items()})
    return Batch.of(table, uniform=True, picked={"text": strings(said)}.get)
