"""X's API and other services: rows inside an envelope, and texts that are cut short."""

import html
import json
import re
from pathlib import Path
from typing import Any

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
    if empty_search or dig(record, "meta.result_count") == 0:
        return []
    if isinstance(record.get("data"), dict):  # the v2 stream has one post a page
        record = record | {"data": [record["data"]]}
    if whole_file and (rows := _from_pandas(record)) is not None:
        return rows
    keys = [key for key in record if whole_file or key in ("data", "statuses")]
    lists = [record[key] for key in keys if record[key] and _holds_rows(record[key])]
    own = [key for key, value in record.items() if not isinstance(value, list | dict)]
    if wanted and dig(record, wanted):
        return None
    # The rows are where the best name for a text is; a tie goes to the record itself.
    best = set(candidates([*own, *(key for rows in lists for key in rows[0])], TEXT, wanted))
    if not best.isdisjoint(own):
        return None
    found = [rows for rows in lists if not best.isdisjoint(rows[0])] or (
        lists if whole_file else []
    )
    return found[0] if len(found) == 1 else None


def _from_pandas(record: Record) -> list[Record] | None:
    """The rows of a table that is stored by columns, by row labels, or as names and data."""
    if record.keys() - {"index"} == {"columns", "data"} and not _holds_rows(record["data"]):
        return [dict(zip(map(str, record["columns"]), row, strict=False)) for row in record["data"]]
    parts = list(record.values())
    if parts and all(isinstance(part, list) and not _holds_rows(part) for part in parts):
        parts = [{str(at): cell for at, cell in enumerate(part)} for part in parts]
    if not parts or not all(isinstance(p, dict) and p.keys() == parts[0].keys() for p in parts):
        return None
    counted = list(map(str, range(len(parts[0]))))
    is_counted = parts[0].keys() == set(counted)
    labels = counted if is_counted else list(parts[0])
    if not is_counted and (candidates(labels, TEXT) or all(map(str.isdecimal, record))):
        return [{"index": key} | part for key, part in record.items()] if parts[1:] else None
    rows = [dict(zip(record, (part[label] for part in parts), strict=True)) for label in labels]
    return rows if is_counted else [{"index": k} | row for k, row in zip(labels, rows, strict=True)]


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def included_posts(page: Record) -> dict[str, Record]:
    """The posts that a v2 page's rows refer to, by id."""
    posts = dig(page, "includes.posts") or dig(page, "includes.tweets")
    return {str(post.get("id")): post for post in posts} if _holds_rows(posts) else {}


def text_of(record: Record, column: str, included: dict[str, Record]) -> str | None:
    """A row's text; for a long post or a repost, the uncut one."""
    if column not in FULL_TEXTS:
        return spell(dig(record, column))
    references = record.get("referenced_posts") or record.get("referenced_tweets")
    for reference in references if references and _holds_rows(references) else ():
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
