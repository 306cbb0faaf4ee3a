"""Alerts a person when a run goes wrong or stands still."""

import asyncio
import logging
import time
from typing import Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from jobcrawl.alerts.send import PATIENCE, Alert, check_channels, in_background, send
from jobcrawl.errors import BadInput
from jobcrawl.items import WENT_WRONG, RunRecord
from jobcrawl.run.current import Run
from jobcrawl.run.signals import run_opened, run_stopped

STALL_SECONDS = 600

logger = logging.getLogger(__name__)


class Alerts:
    def __init__(self, crawler: Crawler) -> None:
        self.settings = crawler.settings
        self.stats = crawler.stats
        self.stall_seconds = STALL_SECONDS + 2 * self.settings.getfloat("DOWNLOAD_DELAY")
        self.position: object = None
        self.moved_at = time.monotonic()
        self.watch = create_looping_call(self.look_for_stall)
        self.checking = in_background(self.report_mistakes)
        crawler.signals.connect(self.opened, run_opened)
        crawler.signals.connect(self.stopped, run_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings["JOBCRAWL_ALERTS"]:
            raise NotConfigured
        return cls(crawler)

    def report_mistakes(self) -> None:
        try:
            check_channels(self.settings)
        except BadInput as mistake:
            logger.warning("%s", mistake)

    def opened(self, run: Run) -> None:
        self.run = run
        self.watch.start(STALL_SECONDS / 10)

    def look_for_stall(self) -> None:
        run = self.run
        # The depth is the whole run's, so a worker that idles while others work is not stalled.
        position = (self.stats.get_value("response_received_count"), run.depth.queued, dict(run.depth.counts))
        if position != self.position:
            self.position, self.moved_at = position, time.monotonic()
        elif (seconds := time.monotonic() - self.moved_at) >= self.stall_seconds:
            waiting = f" It is waiting for {run.waiting_for}." if run.waiting_for else ""
            alert = Alert(
                f"stalled:{run.record.run_id}",
                f"{title_of(run.record)} has stalled",
                f"Nothing has been fetched for {seconds / 60:.0f} minutes.{waiting}",
                "See `jobcrawl status` and the crawl's log. If you stop it, the same command resumes it.",
            )
            send(self.settings, alert)

    async def stopped(self, record: RunRecord) -> None:
        if self.watch.running:
            self.watch.stop()
        pending = self.checking
        if record.outcome in WENT_WRONG:
            # Every worker tries, since none can record an outcome while Redis is away; the topic lets one through.
            # A refusal pauses the board, so it is the same news for all its searches.
            subject = record.board if record.outcome == "refused" else record.search_id
            title = f"{title_of(record)}: {record.outcome}"
            pending = send(
                self.settings, Alert(f"{record.outcome}:{subject}", title, record.cause, record.remedy)
            )
        await asyncio.to_thread(pending.join, PATIENCE)


def title_of(record: RunRecord) -> str:
    arguments = " ".join(f"{name}={value}" for name, value in record.arguments.items())
    return f"{record.board} ({arguments[:100]})"
