"""Sends every request through the session's proxy, which only a transport failure replaces."""

import asyncio
import logging
import time
from collections import Counter
from functools import partial

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.run.current import RunComponent
from jobcrawl.state import proxies as health
from jobcrawl.transport.http import TransportError
from jobcrawl.transport.proxies import proxy_source, read_proxies, without_login

logger = logging.getLogger(__name__)

MAX_FAILURES = 3  # of one proxy, in a row
MAX_FAILURES_OF_ALL = 30  # in a row: the board is more likely down than so many proxies
RELIST_SECONDS = 5


class ProxyMiddleware(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.source = proxy_source(crawler.settings)
        if not self.source:
            raise NotConfigured
        self.proxies: list[str] = []
        self.listed_at = 0.0
        self.failures: Counter[str] = Counter()
        self.last_failure = ""
        self.is_proven = False
        self.choosing = asyncio.Lock()

    async def process_request(self, request: Request) -> None:
        async with self.choosing:
            while not self.run.proxy:
                await self._choose()
        request.meta["proxy"] = self.run.proxy

    async def _choose(self) -> None:
        self.run.halt.check()
        await self._relist()
        hopeful = [proxy for proxy in self.proxies if self.failures[proxy] < MAX_FAILURES]
        if not hopeful or self.failures.total() >= MAX_FAILURES_OF_ALL:
            raise JobcrawlError(
                f"Every proxy keeps failing; the last was {self.last_failure}.",
                "Check JOBCRAWL_PROXIES with the `doctor` command. No request is sent without a proxy.",
            )
        proxy, wait = await self._change(partial(health.choose, board=self.run.board, proxies=hopeful))
        if wait:
            await self.run.halt.wait(min(wait, RELIST_SECONDS), "a proxy to cool down")
        else:
            self.run.proxy, self.is_proven = proxy, False

    async def _relist(self) -> None:
        """Read only when a proxy is needed, so that a paid provider is not asked for unused ones."""
        if self.proxies and time.monotonic() - self.listed_at < RELIST_SECONDS:
            return
        try:
            self.proxies = await asyncio.to_thread(read_proxies, self.source)
        except BadInput as error:
            if not self.proxies:
                raise
            logger.warning("%s The earlier list is kept.", error.cause)
        self.listed_at = time.monotonic()

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status == 407:
            return await self._fail(request, "it did not accept the user name and password")
        if not self.is_proven and (proxy := request.meta.get("proxy")):
            self.is_proven = True
            self.failures.clear()
            self.run.gate.lane.send(
                self.run.gate.state.update, health.KEY, partial(health.succeed, proxy=proxy)
            )
        return response

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if isinstance(exception, TransportError):
            # An employer's site that is down says nothing about a proxy that has been working.
            is_site_down = not self.run.manners.is_board and not exception.is_proxy_fault
            return None if is_site_down else await self._fail(request, str(exception))
        return None

    async def _fail(self, request: Request, reason: str) -> Request:
        proxy = request.meta["proxy"]
        if proxy == self.run.proxy:
            self.run.proxy = None
            self.failures[proxy] += 1
            self.last_failure = f"{without_login(proxy)} ({reason})"
            logger.warning("The proxy %s failed.", self.last_failure)
            await self._change(partial(health.fail, proxy=proxy))
        return request.replace()

    async def _change(self, change: partial) -> tuple[str, float]:
        return await self.run.gate.lane.call(self.run.gate.state.update, health.KEY, change)
