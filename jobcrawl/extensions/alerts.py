"""Alerts a person when a run goes wrong or stands still."""

import asyncio
import logging
import time

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import AsyncioLoopingCall

from jobcrawl.alerts.send import PATIENCE, Alert, check_channels, in_background, send
from jobcrawl.errors import BadInput
from jobcrawl.items import WENT_WRONG, spelt_out
from jobcrawl.run.current import RunComponent
from jobcrawl.run.signals import run_opened

STALL_SECONDS = 600

logger = logging.getLogger(__name__)


class Alerts(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings["JOBCRAWL_ALERTS"]:
            raise NotConfigured
        super().__init__(crawler)
        self.search_id = self.run.search.search_id(self.run.board)
        arguments = spelt_out(self.run.search.arguments)
        self.title = f"{self.run.board} ({arguments[:100]})"
        self.position: object = None
        self.moved_at = time.monotonic()
        self.watch = AsyncioLoopingCall(self.look_for_stall)
        self.checking = in_background(self.report_mistakes)
        crawler.signals.connect(self.opened, run_opened)
        # Unlike run_stopped, it also comes when the run could not be opened.
        crawler.signals.connect(self.closed, signals.spider_closed)

    def report_mistakes(self) -> None:
        try:
            check_channels(self.run.settings)
        except BadInput as mistake:
            logger.warning("%s", mistake)

    def opened(self) -> None:
        self.watch.start(STALL_SECONDS / 10)

    def look_for_stall(self) -> None:
        run = self.run
        # The counts are the whole run's, so a worker that idles while others work is not stalled.
        position = (run.gate.sent, dict(run.depth.counts))
        if position != self.position:
            self.position, self.moved_at = position, time.monotonic()
        elif (seconds := time.monotonic() - self.moved_at) >= STALL_SECONDS + max(run.gate.delay):
            waiting = f" It is waiting for {run.waiting_for}." if run.waiting_for else ""
            cause = f"Nothing has been fetched for {seconds / 60:.0f} minutes.{waiting}"
            remedy = "See `jobcrawl status` and the crawl's log. If you stop it, the same command resumes it."
            send(run.settings, Alert(f"stalled:{self.search_id}", f"{self.title}: stalled", cause, remedy))

    async def closed(self) -> None:
        if self.watch.running:
            self.watch.stop()
        pending, end = self.checking, self.run.result or self.run.halt.problem
        if end and end.outcome in WENT_WRONG:
            # Every worker tries, as none may have recorded the outcome; the topic lets one through.
            # A refusal pauses the board, so it is the same news for all its searches.
            is_pause = end.outcome == "refused" and self.run.manners.is_board
            topic = f"{end.outcome}:{self.run.board if is_pause else self.search_id}"
            alert = Alert(topic, f"{self.title}: {end.outcome}", end.cause, end.remedy)
            pending = send(self.run.settings, alert)
        await asyncio.to_thread(pending.join, PATIENCE)
