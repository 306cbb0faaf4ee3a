"""Runs a spider in this process, which may run another afterwards."""

import gc
import signal
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from jobcrawl.errors import Interrupted


def run_spider(settings: Settings, spider: Any, arguments: dict[str, str]) -> Any:
    """The spider of this class or name, once it has closed."""
    # A crawl makes few reference cycles, and at the default thresholds it keeps stopping to look.
    gc.set_threshold(50_000, 20, 100)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    crawling = process.crawl(crawler, **arguments)
    process.start()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if crawling.cancelled():
        raise Interrupted("It was stopped by force.", "The same command resumes the run.")
    crawling.result()
    return crawler.spider
