"""Runs a spider in this process, which may run another afterwards."""

import gc
import os
import signal
from threading import Timer
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from jobcrawl.errors import Interrupted
from jobcrawl.run.outcome import EXIT_CODES

HURRY_SECONDS = 3


class Process(AsyncCrawlerProcess):
    was_signalled = False

    # The public `stop` is not called for a signal that comes while the event loop is closing.
    def _signal_shutdown_reactorless(self, *details: Any) -> None:
        self.was_signalled = True
        super()._signal_shutdown_reactorless(*details)
        if self._reactorless_loop:
            self._reactorless_loop.call_soon_threadsafe(self._stop_runs)

    def _stop_runs(self) -> None:
        """The engine cannot pass a signal on to a run that waits out an outage while it opens or closes."""
        for crawler in self.crawlers:
            if run := getattr(crawler.spider, "run", None):
                run.stop(Interrupted("It was stopped before its end."))

    def _signal_fast_shutdown_reactorless(self, *details: Any) -> None:
        # A call to a frozen server cannot be cancelled, and like a kill, a hard exit loses nothing.
        hard_exit = Timer(HURRY_SECONDS, os._exit, [EXIT_CODES["interrupted"]])
        hard_exit.daemon = True
        hard_exit.start()
        super()._signal_fast_shutdown_reactorless(*details)


def run_spider(settings: Settings, spider: Any, arguments: dict[str, str]) -> Any:
    """The spider of this class or name, once it has closed."""
    # A crawl makes few reference cycles, and at the default thresholds it keeps stopping to look.
    gc.set_threshold(50_000, 20, 100)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    process = Process(settings)
    crawler = process.create_crawler(spider)
    crawling = process.crawl(crawler, **arguments)
    process.start()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if crawling.cancelled():
        raise KeyboardInterrupt
    crawling.result()
    closed: Any = crawler.spider
    # A run that was being recorded ends well in spite of a signal, but the caller must not start another.
    closed.was_signalled = process.was_signalled
    return closed
