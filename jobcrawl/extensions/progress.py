"""Shows how a crawl is getting on: live on a terminal, otherwise as a line in the log."""

import asyncio
import logging
import sys
import time
from contextlib import suppress

from scrapy.crawler import Crawler
from scrapy.utils.asyncio import AsyncioLoopingCall

from jobcrawl.errors import JobcrawlError
from jobcrawl.history.lookups import known
from jobcrawl.run.current import RunComponent
from jobcrawl.run.signals import run_opened, run_stopped

LOOK_UP_SECONDS = 5

logger = logging.getLogger(__name__)


class Progress(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.settings = crawler.settings
        self.stats = crawler.stats
        self.is_live = self.settings.getbool("LOG_ENABLED") and sys.stderr.isatty()
        self.status_lines = AsyncioLoopingCall(self.log_status)
        self.last_line = (time.monotonic(), 0)
        self.new: int | None = None  # counted only for a terminal, since it costs queries
        self.showing: asyncio.Task[None] | None = None
        crawler.signals.connect(self.opened, run_opened)
        crawler.signals.connect(self.stopped, run_stopped)

    def opened(self) -> None:
        if interval := self.settings.getfloat("LOGSTATS_INTERVAL"):
            self.status_lines.start(interval, now=False)
        if self.is_live:
            self.showing = asyncio.create_task(self.show())

    async def stopped(self) -> None:
        if self.status_lines.running:
            self.status_lines.stop()
        if self.showing:
            self.showing.cancel()
            await asyncio.wait([self.showing])

    def figures(self) -> list[str]:
        gate, counts = self.run.gate, self.run.depth.counts
        postings = f"{self.stats.get_value('postings/seen', 0):,} postings"
        requests = f"{gate.sent:,} requests"
        figures = [
            postings if self.new is None else f"{postings} ({self.new:,} new)",
            f"{requests} ({gate.spent_today:,} of {gate.budget:,} today)" if gate.budget else requests,
        ]
        if planned := counts.get("slices_planned"):
            figures.append(f"{planned - counts.get('slices_done', 0):,} slices left")
        return [*figures, f"{self.run.depth.queued:,} queued"]

    def log_status(self) -> None:
        now, sent = time.monotonic(), self.run.gate.sent
        rate = (sent - self.last_line[1]) / (now - self.last_line[0]) * 60
        self.last_line = (now, sent)
        figures = [
            *self.figures(),
            f"{rate:,.0f} requests/min",
            f"{self.stats.get_value('errors/count', 0)} errors",
        ]
        parts = [", ".join(figures), self.counts_by("status"), self.counts_by("depth")]
        if self.run.waiting_for:
            parts.append(f"waiting for {self.run.waiting_for}")
        logger.info("%s: %s", self.run.board, "; ".join(filter(None, parts)), extra={"is_status": True})

    def counts_by(self, kind: str) -> str:
        prefix = f"responses/{kind}/"
        stats = self.stats.get_stats()
        counts = sorted(
            (int(key.removeprefix(prefix)), stats[key]) for key in stats if key.startswith(prefix)
        )
        return f"by {kind} " + " ".join(f"{value}:{count}" for value, count in counts) if counts else ""

    async def show(self) -> None:
        from jobcrawl.extensions.terminal import live_line

        counting = asyncio.create_task(self.count_new())
        try:
            with live_line() as update:
                while True:
                    update(f"{self.run.board}: {' · '.join(self.figures())}", self.run.waiting_for)
                    await asyncio.sleep(0.2)
        finally:
            counting.cancel()

    async def count_new(self) -> None:
        run = self.run
        if run.record.is_baseline:
            return
        self.new, run.recent_ids = 0, []
        with suppress(JobcrawlError):  # the run itself reports a store that is away
            while True:
                await asyncio.sleep(LOOK_UP_SECONDS)
                job_ids, run.recent_ids = run.recent_ids, []
                if job_ids:
                    old = await run.in_store(known, run.board, job_ids, run.record.run_id)
                    self.new += len(job_ids) - len(old)
