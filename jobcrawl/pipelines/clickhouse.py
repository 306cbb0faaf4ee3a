from typing import Any

from scrapy.crawler import Crawler

from jobcrawl import clock
from jobcrawl.items import Batch
from jobcrawl.run.current import RunComponent


class ClickHousePipeline(RunComponent):
    """Gathers rows, and writes them before the scheduler acknowledges the requests that brought them."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.rows: list[Any] = []
        self.run.flushes.append(self.flush)

    def process_item(self, item: Any) -> Any:
        self.rows.append(item)
        return item

    async def flush(self) -> None:
        rows, self.rows = self.rows, []
        if rows:
            batch = Batch(run=self.run.record, at=clock.now(), made_up=self.run.made_up, rows=rows)
            await self.run.store_lane.call(self.run.store.write, batch)
