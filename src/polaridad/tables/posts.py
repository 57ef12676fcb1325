"""X's API and other services: rows inside an envelope, and texts that are cut short."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeGuard

from polaridad.errors import PolaridadError, listing
from polaridad.tables.arrays import spell
from polaridad.tables.columns import FULL_TEXTS, TEXT, candidates

Record = dict[str, Any]

MARKS = r'"(?:retweeted|reposted|\w*tweet"|note_post"|full_text"|data"|statuses"|result_count")'
"""JSON that does not match this needs nothing from this module."""
CUT = re.compile(r"… https://t\.co/\w+$")
_ENVELOPES = frozenset(["data", "statuses", "tweet", "meta"])
_STARTS = {path: path.partition(".")[0] for path in FULL_TEXTS}


def dig(record: Any, path: str) -> Any:
    """The value at a key, or at a path such as `comment.body`; None if there is none."""
    if path in record:
        return record[path]
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def unwrap(record: Record, wanted: str | None, whole_file: bool) -> list[Record] | None:
    """The rows inside a page of results, or None if the record is itself a row."""
    if not whole_file and _ENVELOPES.isdisjoint(record):
        return None
    if len(record) == 1 and isinstance(record.get("tweet"), dict):  # an account's archive
        return [record["tweet"]]
    empty_search = "search_metadata" in record and not record.get("statuses")
    is_empty = whole_file and [] in record.values() and not any(record.values())
    if is_empty or empty_search or dig(record, "meta.result_count") == 0:
        return []
    if whole_file and (rows := _from_pandas(record)) is not None:
        return rows
    if wanted and dig(record, wanted):
        return None
    if isinstance(post := record.get("data"), dict) and _has_text(post, wanted):
        record = record | {"data": [post]}  # the v2 stream has one post a page
    lists = {key: record[key] for key in ("data", "statuses") if _holds_rows(record.get(key))}
    lists = lists or (dict(_lists(record)) if whole_file else {})
    return _likeliest_list(record, lists, wanted, whole_file)


def _likeliest_list(
    record: Record, lists: dict[str, list[Record]], wanted: str | None, whole_file: bool
) -> list[Record] | None:
    """The rows are where the best name for a text is; without one, where most of the words are."""
    own = [key for key, value in record.items() if not isinstance(value, list | dict)]
    best = set(candidates([*own, *(k for rows in lists.values() for k in rows[0])], TEXT, wanted))
    if not lists or best & set(own) or not (best or whole_file):
        return None
    words = {at: _spaces(rows) for at, rows in lists.items() if not best or best & set(rows[0])}
    largest = max(words, key=words.__getitem__)
    if not best and 2 * words[largest] < _spaces(record):
        return None
    if len(rivals := [path for path in words if 2 * words[path] > words[largest]]) > 1:
        raise PolaridadError(f"it holds several lists of rows ({listing(rivals)}); save one alone")
    return lists[largest]


def _has_text(record: Record, wanted: str | None) -> bool:
    return bool(candidates([key for key in record if isinstance(record[key], str)], TEXT, wanted))


def _lists(record: Record, path: str = "") -> Iterator[tuple[str, list[Record]]]:
    """Each list of rows or of bare texts, at any depth, with its path."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _lists(value, f"{path}{key}.")
        elif _holds_rows(value):
            yield path + key, value
        elif isinstance(value, list) and set(map(type, value)) == {str} and _spaces(value):
            yield path + key, [{key: text} for text in value]


def _spaces(value: Any) -> int:
    """Ids, links and dates have next to none, so this measures free text."""
    return json.dumps(value, separators=(",", ":")).count(" ")


def _from_pandas(record: Record) -> list[Record] | None:
    """The rows of a table that is stored by columns, by row labels, or as names and data."""
    if record.keys() - {"index"} == {"columns", "data"} and not _holds_rows(record["data"]):
        return [dict(zip(map(str, record["columns"]), row, strict=False)) for row in record["data"]]
    parts = list(record.values())
    if parts and all(isinstance(part, list) and not _holds_rows(part) for part in parts):
        parts = [{str(at): cell for at, cell in enumerate(part)} for part in parts]
    if not parts or not all(isinstance(p, dict) and p.keys() == parts[0].keys() for p in parts):
        return None
    if not parts[1:] and any(map(_holds_rows, parts[0].values())):
        return None
    counted = list(map(str, range(len(parts[0]))))
    is_counted = parts[0].keys() == set(counted)
    labels = counted if is_counted else list(parts[0])
    if not is_counted and (candidates(labels, TEXT) or all(map(str.isdecimal, record))):
        return [{"index": key} | part for key, part in record.items()] if parts[1:] else None
    rows = [dict(zip(record, (part[label] for part in parts), strict=True)) for label in labels]
    return rows if is_counted else [{"index": k} | row for k, row in zip(labels, rows, strict=True)]


def _holds_rows(value: Any) -> TypeGuard[list[Record]]:
    return isinstance(value, list) and set(map(type, value)) == {dict}


def included_posts(page: Record) -> dict[str, Record]:
    """The posts that a v2 page's rows refer to, by id."""
    posts = dig(page, "includes.posts") or dig(page, "includes.tweets")
    return {str(post.get("id")): post for post in posts} if _holds_rows(posts) else {}


def text_of(record: Record, column: str, included: dict[str, Record]) -> str | None:
    """A row's text; for a long post or a repost, the uncut one."""
    if column not in FULL_TEXTS:
        return spell(dig(record, column))
    references = record.get("referenced_posts") or record.get("referenced_tweets")
    for reference in references if _holds_rows(references) else ():
        original = included.get(str(reference.get("id")), reference)
        if reference.get("type") in ("retweeted", "reposted") and "text" in original:
            record = original
    present = (
        dig(record, path) for path, key in _STARTS.items() if key in record or path in record
    )
    return spell(next((text for text in present if text is not None), None))


def _opening(post: str) -> str:
    """An archive's cut post and its full text share no id, only their first words."""
    return re.sub(r"^(?:@\w+ )+|https?://\S+|\W", "", html.unescape(post).partition("…")[0])[:40]


def long_posts(archive: str) -> dict[str, str]:
    """The texts in the `note-tweet.js` beside an archive's posts, by their openings."""
    try:
        notes = Path(archive).with_name("note-tweet.js").read_bytes().partition(b"=")[2]
        texts = [str(dig(note, "noteTweet.core.text")) for note in json.loads(notes)]
    except (OSError, ValueError, TypeError):
        return {}
    return {_opening(text): text for text in texts}


def uncut(text: str | None, long: dict[str, str]) -> str | None:
    return long.get(_opening(text), text) if text and CUT.search(text) else text
