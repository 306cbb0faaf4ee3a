"""Runs sweeps at once, with no server: the boards side by side, each board's sweeps in turn."""

import logging
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from scrapy.settings import Settings

from jobcrawl.alerts.send import PATIENCE, send
from jobcrawl.sweeps.crawl import INTERRUPTED, Crawl, Ending

logger = logging.getLogger(__name__)


def run_now(crawls: list[Crawl], settings: Settings) -> int:
    """The exit code of the first crawl that went wrong, or 0."""
    interrupted = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: interrupted.set())
    endings = {str(crawl): Ending(INTERRUPTED, "") for crawl in crawls}

    def run_board(board: str) -> None:
        for crawl in crawls:
            if crawl.board == board and not interrupted.is_set():
                ending = endings[str(crawl)] = crawl.run(settings, interrupted.is_set)
                if ending.had_no_outcome and not interrupted.is_set():
                    send(settings, crawl.missed(ending.cause, "Put that right, and sweep again.")).join(
                        PATIENCE
                    )

    with ThreadPoolExecutor() as boards:
        list(boards.map(run_board, {crawl.board for crawl in crawls}))
    for name, ending in endings.items():
        logger.info("%s: %s", name, ending.word)
    if interrupted.is_set():
        return INTERRUPTED
    # A negative code is a signal's.
    return next((max(ending.exit_code, 1) for ending in endings.values() if ending.exit_code), 0)
