from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler

from jobcrawl import clock
from jobcrawl.items import Batch, Sighting
from jobcrawl.run.current import RunComponent
from jobcrawl.run.halt import Lane
from jobcrawl.store.connect import Store, open_store

LINK_EVERY = 12_000  # postings; smaller lots cost more in all than they take off the end


class ClickHousePipeline(RunComponent):
    """Gathers rows, and writes them before the scheduler acknowledges the requests that brought them."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.rows: list[Any] = []
        self.unlinked: list[str] = []
        # A connection of its own, so that no write waits for a query.
        self.writer: Store | None = None
        self.lane = Lane("the store", self.run.halt)
        self.run.flushes.append(self.flush)
        crawler.signals.connect(self.disconnect, signals.spider_closed)

    def process_item(self, item: Any) -> Any:
        self.rows.append(item)
        return item

    async def flush(self) -> None:
        rows, self.rows = self.rows, []
        if not rows:
            return
        self.writer = self.writer or await self.lane.call(open_store, self.run.settings)
        batch = Batch(run=self.run.record, at=clock.now(), made_up=self.run.made_up, rows=rows)
        await self.lane.call(self.writer.write, batch)
        self.unlinked += [row.job_id for row in rows if isinstance(row, Sighting) and not row.detail_follows]
        if len(self.unlinked) >= LINK_EVERY:
            from jobcrawl.analysis.vacancies.linking import link_early

            # On another core, while the crawl goes on. What fails here is linked when the run ends.
            self.run.store_lane.send(link_early, self.run.store, self.run.board, self.unlinked)
            self.unlinked = []

    async def disconnect(self) -> None:
        if self.writer:
            await self.lane.call(self.writer.close)
