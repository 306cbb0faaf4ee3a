"""Takes a callback's output through the pipelines, and so knows when a response is finished with."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

from pydispatch.dispatcher import getAllReceivers
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.extensions.corestats import CoreStats
from scrapy.http import Response

from jobcrawl.items import Tally
from jobcrawl.replies import SANDBOX_HEADER
from jobcrawl.run.current import RunComponent
from jobcrawl.scheduler.codec import to_task
from jobcrawl.scheduler.ledger import Lease


class Delivery(RunComponent):
    """Scrapy's own loop has no signal for "all items are through", and costs more than cleaning them."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.process_item = crawler.engine.scraper.itemproc.process_item_async
        # Items are counted by the page here, so a signal for each is sent only if another listens.
        if core_stats := crawler.get_extension(CoreStats):
            crawler.signals.disconnect(core_stats.item_scraped, signals.item_scraped)
            crawler.signals.disconnect(core_stats.item_dropped, signals.item_dropped)

    async def deliver(
        self, lease: Lease, output: AsyncIterator[Any], response: Response | None = None
    ) -> None:
        """A pipeline's error is raised only after the other items have had their turn."""
        tell_scraped, tell_dropped = (
            self._is_heard(signals.item_scraped),
            self._is_heard(signals.item_dropped),
        )
        scraped = dropped = 0
        error = None
        async for each in output:
            if isinstance(each, Request):
                lease.follow_ups.append(to_task(each))
            elif isinstance(each, Tally):
                for name, count in each.items():
                    lease.counts[name] = lease.counts.get(name, 0) + count
            elif each is not None:
                try:
                    item = await self.process_item(each)
                except DropItem as reason:
                    dropped += 1
                    if tell_dropped:
                        await self._send(signals.item_dropped, item=each, response=response, exception=reason)
                except Exception as raised:
                    error = raised
                else:
                    scraped += 1
                    if tell_scraped:
                        await self._send(signals.item_scraped, item=item, response=response)
        lease.rows = scraped + dropped
        self.crawler.stats.inc_value("item_scraped_count", scraped)
        self.crawler.stats.inc_value("item_dropped_count", dropped)
        if error:
            raise error

    def _is_heard(self, signal: object) -> bool:
        return any(True for _ in getAllReceivers(self.crawler, signal))

    async def _send(self, signal: object, **details: Any) -> None:
        await self.crawler.signals.send_catch_log_async(signal, spider=self.spider, **details)


class DeliveryMiddleware(RunComponent):
    """The spider middleware nearest the engine: what reaches it is the callback's final output."""

    @property
    def scheduler(self) -> Any:
        return self.crawler.engine.scheduler

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        if response is None:  # an errback's output, which the scheduler has delivered
            return
        self.run.made_up |= SANDBOX_HEADER in response.headers
        lease = response.meta["lease"]
        try:
            await self.scheduler.delivery.deliver(lease, result, response)
        except Exception as error:
            self.scheduler.settle(lease, error)
        else:
            self.scheduler.settle(lease)
        # Requests can linger in reference cycles, and a decoded page is large.
        response.meta.pop("json", None)
        return
        yield

    def process_spider_exception(
        self, response: Response | None, exception: Exception
    ) -> Iterable[Any] | None:
        if response is None:
            return None
        self.scheduler.settle(response.meta["lease"], exception)
        return []
