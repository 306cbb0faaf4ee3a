"""Readies the board's page in the person's browser before a request is paced and signed."""

import asyncio

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from jobcrawl.middlewares.refusal import retry_after
from jobcrawl.replies import Challenged, Refused
from jobcrawl.run.current import RunComponent


class BrowserMiddleware(RunComponent):
    """Lets one request at a time into the tab, because a reload would cut off any other."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.run.transport != "browser":
            raise NotConfigured
        from jobcrawl.browser.person import is_present
        from jobcrawl.browser.visit import Visit

        self.visit = Visit(self.run, self.check_page)
        self.turn = asyncio.Lock()
        self.current: Request | None = None
        if is_present():
            self.run.attendant = self.attend
        crawler.signals.connect(self.visit.close, signals.spider_closed)

    async def process_request(self, request: Request) -> None:
        await self.turn.acquire()
        self.current, meta = request, request.meta
        meta["page"] = await self.visit.prepare(meta.get("proxy"), reload=meta.get("reload", False))

    def process_response(self, request: Request, response: Response) -> Response:
        self.end_turn(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self.end_turn(request)

    def end_turn(self, request: Request) -> None:
        if self.current is request:
            self.current = None
            self.turn.release()

    def check_page(self, page: Response) -> None:
        try:
            self.spider.check(page)
        except Refused as refusal:
            refusal.pause = retry_after(page) or refusal.pause
            raise

    async def attend(self, challenge: Challenged) -> bool:
        async with self.turn:
            return await self.visit.attend(challenge)
