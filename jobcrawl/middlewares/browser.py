"""Readies the board's page in the person's browser before a request is paced and signed."""

import asyncio
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response


class BrowserMiddleware:
    """Lets one request at a time into the tab, because a reload would cut off any other."""

    def __init__(self, crawler: Crawler) -> None:
        spider: Any = crawler.spider
        self.run = spider.run
        if self.run.transport != "browser":
            raise NotConfigured
        from jobcrawl.browser.person import is_present
        from jobcrawl.browser.visit import Visit

        self.visit = Visit(crawler.settings, self.run, spider.check)
        self.turn = asyncio.Lock()
        self.current: Request | None = None
        if is_present():
            self.run.attendant = self.attend
        crawler.signals.connect(self.visit.close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        await self.turn.acquire()
        self.current = request
        await self.visit.prepare(reload=request.meta.get("reload", False))
        request.meta.update(download_handler="browser", visit=self.visit)

    def process_response(self, request: Request, response: Response) -> Response:
        self.end_turn(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self.end_turn(request)

    def end_turn(self, request: Request) -> None:
        if self.current is request:
            self.current = None
            self.turn.release()

    async def attend(self, challenge: Any) -> bool:
        async with self.turn:
            return await self.visit.attend(challenge)
