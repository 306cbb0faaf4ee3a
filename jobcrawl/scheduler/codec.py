"""Requests as JSON. Unlike a pickle, what is read back from a checkpoint cannot run code."""

import uuid
from typing import Any

import orjson
from scrapy import Request, Spider

from jobcrawl.checkpoint.contract import Task


def to_task(request: Request) -> Task:
    stored = [
        request.url,
        request.method,
        {name.decode(): values[-1].decode() for name, values in request.headers.items()},
        request.body.decode("latin-1"),
        getattr(request.callback, "__name__", None),
        getattr(request.errback, "__name__", None),
        request.cb_kwargs,
        {name: value for name, value in request.meta.items() if name == "accept_types"},
    ]
    return Task(_key(request), request.priority, orjson.dumps(stored).decode())


def _key(request: Request) -> str:
    if request.dont_filter or request.meta.get("skip_dupefilter_once"):
        return uuid.uuid4().hex
    if key := request.meta.get("key"):
        return key
    from scrapy_redis.dupefilter import RFPDupeFilter

    # The checkpoint adds it to the seen set in the same step that queues the request.
    return RFPDupeFilter(server=None, key=None).request_fingerprint(request)


def to_request(task: Task, spider: Spider) -> Request:
    url, method, headers, body, callback, errback, cb_kwargs, meta = orjson.loads(task.request)

    def method_named(name: str | None) -> Any:
        return getattr(spider, name) if name else None

    return Request(
        url,
        method=method,
        headers=headers,
        body=body.encode("latin-1"),
        callback=method_named(callback),
        errback=method_named(errback),
        cb_kwargs=cb_kwargs,
        priority=task.priority,
        meta=meta | {"key": task.key, "verbatim_url": True},
    )
