"""Celery beat's scheduler for sweeps.toml."""

import logging
import time
from dataclasses import asdict
from datetime import datetime
from typing import Any

from celery.beat import Scheduler

from jobcrawl.alerts.send import Alert, send
from jobcrawl.sweeps.crawl import Crawl, crawls_of
from jobcrawl.sweeps.file import DEFAULT_PATH, read_sweeps
from jobcrawl.sweeps.ledger import Ledger
from jobcrawl.sweeps.model import Sweep

LATE = 15 * 60  # seconds
TASK = "jobcrawl.crawl"

logger = logging.getLogger(__name__)


class SweepScheduler(Scheduler):
    """It keeps nothing that another beat would need: all of that is in the ledger."""

    def setup_schedule(self) -> None:
        self.settings = self.app.project_settings
        self.sweeps: dict[str, Sweep] = self.app.sweeps or read_sweeps(DEFAULT_PATH, self.settings)
        self.ledger = Ledger(self.settings)
        self.away_since: float | None = None
        self.warned_at: dict[str, float] = {}

    def tick(self, *_: Any, **__: Any) -> float:
        try:
            if self.away_since:
                self.ledger.now()
                self.away_since = None
                return 10  # for running tasks to renew their entries, which they could not do meanwhile
            for crawl in crawls_of(self.sweeps):
                if self.sweeps[crawl.sweep].is_scheduled:
                    self.fire_if_due(crawl)
                    self.dispatch(crawl)
        except Exception as error:  # Celery wraps an outage in several kinds, and beat must outlive all
            if not self.away_since:
                self.away_since = time.monotonic()
                logger.warning("No sweep can start. %s", error)
            elif time.monotonic() - self.away_since > LATE:
                remedy = "What was missed runs once Redis is back."
                self.warn(Alert("sweep:redis", "sweeps are not running", str(error), remedy))
        return 1

    def fire_if_due(self, crawl: Crawl) -> None:
        sweep = self.sweeps[crawl.sweep]
        if not (firing := self.ledger.fire(crawl, sweep)):
            return
        due, is_skipped = firing
        when = f"{datetime.fromtimestamp(due, sweep.timezone):%Y-%m-%d %H:%M}"
        if is_skipped:
            cause = f"It was due at {when}, but its previous run is not over."
            self.warn(
                crawl.missed(cause, "See `jobcrawl status`. If it needs longer, schedule it less often.")
            )
        elif self.ledger.now() - due > LATE:
            cause = f"It was due at {when}, when no schedule was running. It is being run now."
            self.warn(
                crawl.missed(cause, "Keep `jobcrawl sweep --schedule` running, on a machine that is awake.")
            )

    def dispatch(self, crawl: Crawl) -> None:
        if entry := self.ledger.assign(crawl):
            self.app.send_task(TASK, kwargs=asdict(crawl), task_id=entry.task_id)
            logger.info("%s is sent to a worker as task %s.", crawl, entry.task_id)
        elif (
            (entry := self.ledger.entry(crawl))
            and entry.state == "sent"
            and self.ledger.now() - entry.until > LATE
        ):
            cause = f"No worker has taken it for over {LATE // 60} minutes."
            self.warn(crawl.missed(cause, "Start one with `jobcrawl sweep --worker`."))

    def warn(self, alert: Alert) -> None:
        # A lasting fault is found again at every tick.
        if time.monotonic() - self.warned_at.get(alert.topic, float("-inf")) > LATE:
            self.warned_at[alert.topic] = time.monotonic()
            logger.warning("Alert: %s. %s %s", alert.title, alert.cause, alert.remedy)
            send(self.settings, alert)
