"""A reply without its people and secrets.

A value stays only if the spider reads it, so a field that the board adds tomorrow is blanked too.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson
from scrapy.http import Response

from jobcrawl.doctor.shapes import page_shape, shape
from jobcrawl.normalize.text import clean_text
from jobcrawl.redact import redact
from jobcrawl.replies import json_of
from jobcrawl.search.rows import Row

MAX_DEPTH = 40
MAX_SHAPE = 40  # characters
# Objects may be keyed by a person's name or id.
FIELD_NAME = re.compile(r"[A-Za-z_-]{1,50}(\d{1,3}[A-Za-z_]{0,20})?")
MASK = re.compile(r"\[(phone|email|wechat|qq|name)\]")
# In a message from the board: an address, an account or a token.
CODE_IN_WORDS = re.compile(r"(?=[\w.:=+/-]*\d)[\w.:=+/-]{7,}|[\w=+/-]{20,}", re.ASCII)


class Key(str):
    """Notes that it was looked up: a dict compares a key only with one of the same hash."""

    was_read = False
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        self.was_read = True
        return super().__eq__(other)


def scrubbed(spider: Any, response: Response) -> bytes:
    if not isinstance(json_of(response), dict | list):
        return page_shape(response.body.decode(errors="replace"), spider.markers).encode()
    reply = _watched(json_of(response))
    ids = _let_spider_read(spider, response, reply)
    kept = _kept(reply, ids, is_read=False)
    if isinstance(kept, dict) and isinstance(message := kept.get("message"), str):
        kept["message"] = CODE_IN_WORDS.sub(lambda code: shape(code[0]), redact(message))
    return orjson.dumps(kept, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _watched(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        return None
    if isinstance(value, dict):
        return {Key(key): _watched(member, depth + 1) for key, member in value.items()}
    return [_watched(member, depth + 1) for member in value] if isinstance(value, list) else value


def _let_spider_read(spider: Any, response: Response, reply: Any) -> set[str]:
    """Gives the ids of the postings and their companies."""
    request = response.request
    assert request
    watched = response.replace(request=request.replace(meta={"json": reply}))
    # Whatever the spider makes of the reply, it has by then read what led it there.
    with suppress(Exception):
        spider.check(watched)
        if request.callback and "part" not in request.cb_kwargs:
            list(request.callback(watched, **request.cb_kwargs))
    ids = set()
    # Postings are looked for everywhere, as the list may be what has moved.
    for row in _objects_in(reply):
        posting = spider.read_row(_watched(row))
        if posting.job_id and posting.title:
            ids |= {posting.job_id, posting.company_id}
            _read_as_row(spider, row)
    return ids


def _read_as_row(spider: Any, row: Row) -> None:
    spider.read_row(row)
    spider.company_request(row)
    for each in filter(None, [*spider.filters, spider.place_filter]):
        each.codes_of(row)


def _objects_in(value: Any) -> Iterator[Row]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for member in value if isinstance(value, list) else ():
        yield from _objects_in(member)


def _kept(value: Any, ids: set[str], *, is_read: bool) -> Any:
    if isinstance(value, dict):
        return {
            _name(key, rank): _kept(member, ids, is_read=key.was_read)
            for rank, (key, member) in enumerate(value.items())
        }
    if isinstance(value, list):
        return [_kept(member, ids, is_read=is_read) for member in value]
    if isinstance(value, str):
        return (
            shape(value[:MAX_SHAPE]) if not is_read else value if value in ids else _without_contacts(value)
        )
    is_flag = value is None or (isinstance(value, int) and -10 < value < 10)
    return value if is_read or is_flag else type(value)(10 ** (min(len(str(int(abs(value)))), 18) - 1))


def _name(key: Key, rank: int) -> str:
    return str(key) if FIELD_NAME.fullmatch(key) else f"{shape(key[:MAX_SHAPE])}#{rank}"


def _without_contacts(text: str) -> str:
    """Cleaning also takes out markup, where a contact could hide."""
    cleaned = clean_text(text)
    return cleaned if "<" in text or MASK.search(cleaned) else text
