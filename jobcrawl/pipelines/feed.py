"""What a feed gets: each posting that this process saw, once, with its detail if that was fetched."""

from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured
from scrapy.exporters import CsvItemExporter

from jobcrawl.items import Posting, Sighting
from jobcrawl.run.current import RunComponent
from jobcrawl.store.cells import as_text

FIELDS = ItemAdapter.get_field_names_from_class(Posting) or []


class FeedPipeline(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings.getdict("FEEDS"):
            raise NotConfigured
        self.given: set[str] = set()
        self.awaiting_detail: dict[str, Sighting] = {}

    def process_item(self, item: Any) -> dict[str, Any]:
        if not isinstance(item, Sighting) or item.job_id in self.given:
            raise DropItem("stored, but not for the feed")
        if item.detail_follows and not item.is_detail:
            self.awaiting_detail[item.job_id] = item
            raise DropItem("stored; the feed gets it with its detail")
        self.awaiting_detail.pop(item.job_id, None)
        self.given.add(item.job_id)
        return _fields(item)

    async def close_spider(self) -> None:
        for item in self.awaiting_detail.values():
            await self.crawler.signals.send_catch_log_async(
                signals.item_scraped, item=_fields(item), response=None, spider=self.spider
            )


def _fields(sighting: Sighting) -> dict[str, Any]:
    adapter = ItemAdapter(sighting)
    return {name: adapter[name] for name in FIELDS}


class SpreadsheetCsvExporter(CsvItemExporter):
    """CSV in which a spreadsheet finds no formula."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        cell = super().serialize_field(field, name, value)
        return as_text(cell) if isinstance(cell, str) else cell
