"""Runs a spider's requests, checks and callbacks in the test's own process, with no engine around them."""

import asyncio
import heapq
import inspect
import time
from collections import Counter
from itertools import count
from types import SimpleNamespace
from urllib.parse import urlsplit

import orjson
import requests
from scrapy import Request
from scrapy.http import Response

from jobcrawl.items import GAPS, CompanyProfile, RawPosting, Tally
from jobcrawl.replies import Retry, Skip
from jobcrawl.spiders.boss import BossSpider
from jobcrawl.spiders.job51 import Job51Spider
from jobcrawl.spiders.zhilian import ZhilianSpider

SPIDERS = {spider.name: spider for spider in (BossSpider, Job51Spider, ZhilianSpider)}


def make_spider(board, *, store=None, transport="http", **arguments):
    spider = SPIDERS.get(board, board)(**{"keyword": "python"} | arguments)

    async def in_store(function, *args):
        return function(store, *args)

    record = SimpleNamespace(since=spider.search.since)
    spider.run = SimpleNamespace(record=record, transport=transport, in_store=in_store)
    return spider


def reply_to(request, body, status=200, headers=None):
    body = body if isinstance(body, bytes) else orjson.dumps(body)
    return Response(request.url, status=status, headers=headers, body=body, request=request.copy())


def sender(spider, base_url, session=None):
    """Signs a request and sends it to `base_url`."""
    session = session or requests.Session()
    session.trust_env = False

    def send(request):
        url, signed = spider.manners.signer(request.url, request.body, time.time())
        address = urlsplit(url)
        sent = session.request(
            request.method,
            f"{base_url}{address.path}?{address.query}",
            headers=dict(request.headers.to_tuple_list()) | signed,
            data=request.body,
            allow_redirects=False,
        )
        return reply_to(request, sent.content, sent.status_code, dict(sent.headers))

    return send


async def output_of(response):
    output = response.request.callback(response, **response.cb_kwargs)
    return [each async for each in output] if inspect.isasyncgen(output) else list(output)


class Crawl:
    """Highest priority first, each key once, and `cb_kwargs` through JSON, as the scheduler does it."""

    def __init__(self, spider, send, max_requests=5000):
        self.spider, self.send = spider, send
        self.sent, self.postings, self.profiles, self.counts = [], [], [], Counter()
        self._queue, self._keys, self._order = [], set(), count()
        asyncio.run(self._run(max_requests))

    @property
    def ids(self):
        return {posting.job_id for posting in self.postings}

    @property
    def gaps(self):
        return {name: count for name, count in self.counts.items() if name in GAPS and count}

    @property
    def is_finished(self):
        return not self._queue

    async def _run(self, max_requests):
        for request in self.spider.seeds():
            self._take(request)
        while self._queue and len(self.sent) < max_requests:
            try:
                response = self._fetch(heapq.heappop(self._queue)[-1])
            except Skip:
                self.counts["requests_skipped"] += 1
                continue
            for each in await output_of(response):
                self._take(each)

    def _fetch(self, request):
        attempts = count()
        while True:
            self.sent.append(request)
            response = self.send(request)
            try:
                self.spider.check(response)
            except Retry as retry:
                if next(attempts) < len(retry.waits):
                    continue
                if retry.then:
                    raise retry.then from None
            return response

    def _take(self, each):
        match each:
            case Request() if each.meta["key"] not in self._keys:
                self._keys.add(each.meta["key"])
                stored = each.replace(cb_kwargs=orjson.loads(orjson.dumps(each.cb_kwargs)))
                heapq.heappush(self._queue, (-each.priority, next(self._order), stored))
            case Tally():
                self.counts.update(each)
            case RawPosting():
                self.postings.append(each)
            case CompanyProfile():
                self.profiles.append(each)


def crawl(sandbox, board, max_requests=5000, **arguments):
    spider = make_spider(board, **arguments)
    return Crawl(spider, sender(spider, sandbox.url), max_requests)
