"""X's API and other services: rows inside an envelope, and texts that are cut short."""

from typing import Any

from polaridad.tables.arrays import spell
from polaridad.tables.columns import FULL_TEXTS, TEXT, candidates

Record = dict[str, Any]

MARKS = (b'"retweeted', b'_tweet"', b'"full_text"', b'"data"', b'"statuses"', b'"tweet"')
"""JSON without any of these needs nothing from this module."""


def dig(record: Any, path: str) -> Any:
    """The value at a key, or at a path such as `comment.body`; None if there is none."""
    if path in record:
        return record[path]
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def unwrap(record: Record, wanted: str | None, whole_file: bool) -> list[Record] | None:
    """The rows inside a page of results, or None if the record is itself a row."""
    if len(record) == 1 and isinstance(record.get("tweet"), dict):  # an account's archive
        inner = [record["tweet"]]
    elif isinstance(record.get("data"), dict) and "text" in record["data"]:  # the v2 stream
        inner = [record["data"]]
    elif dig(record, "meta.result_count") == 0:
        inner = []
    else:
        keys = record if whole_file else record.keys() & {"data", "statuses"}
        lists = [record[key] for key in keys if _holds_rows(record[key])]
        with_text = [rows for rows in lists if rows and candidates(list(rows[0]), TEXT, wanted)]
        if len(with_text or lists) != 1:
            return None
        inner = (with_text or lists)[0]
    own = candidates(list(record), TEXT, wanted)
    if any(isinstance(record[name], str) for name in own) or (wanted and dig(record, wanted)):
        return None
    return inner


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


def included_posts(page: Record) -> dict[str, Record]:
    """The posts that a v2 page's rows refer to, by id."""
    posts = dig(page, "includes.tweets")
    return {str(post.get("id")): post for post in posts} if _holds_rows(posts) else {}


def text_of(record: Record, column: str, included: dict[str, Record]) -> str | None:
    """A row's text; for a long post or a repost, the uncut one."""
    if column not in FULL_TEXTS:
        return spell(dig(record, column))
    references = record.get("referenced_tweets")
    for reference in references if references and _holds_rows(references) else ():
        original = included.get(str(reference.get("id")), reference)
        if reference.get("type") == "retweeted" and "text" in original:
            record = original
    present = (dig(record, path) for path in FULL_TEXTS)
    return spell(next((text for text in present if text is not None), None))
