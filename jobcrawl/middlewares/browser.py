"""Readies the board's page in the person's browser before a request is paced and signed."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from jobcrawl.run.current import RunComponent
from jobcrawl.transport.http import TransportError


class BrowserMiddleware(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.run.transport != "browser":
            raise NotConfigured
        from jobcrawl.browser.person import is_present
        from jobcrawl.browser.visit import Visit

        self.visit = Visit(self.run, self.spider.check)
        if is_present():
            self.run.attendant = self.visit.attend
        crawler.signals.connect(self.send_one_at_a_time, signals.spider_opened)
        crawler.signals.connect(self.visit.close, signals.spider_closed)

    def send_one_at_a_time(self) -> None:
        """Whatever CONCURRENT_REQUESTS says: there is one tab, and a reload would cut off other requests."""
        self.crawler.engine.downloader.total_concurrency = 1

    async def process_request(self, request: Request) -> None:
        meta = request.meta
        meta["page"] = await self.visit.prepare(meta.get("proxy"), reload=meta.get("reload", False))

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, TransportError):
            # The page itself may be what is broken.
            self.visit.is_ready = False
