"""The scheduler as Scrapy's engine sees it. It answers from memory; the worker does all that can block."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from scrapy import Request, Spider
from scrapy.core.engine import EngineState
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from jobcrawl.errors import Interrupted, JobcrawlError
from jobcrawl.replies import RequestFailed, Skip
from jobcrawl.run.current import RunComponent
from jobcrawl.scheduler.codec import to_request, to_task
from jobcrawl.scheduler.delivery import Delivery
from jobcrawl.scheduler.ledger import Lease, Ledger
from jobcrawl.scheduler.worker import Worker

logger = logging.getLogger(__name__)

# So many dead letters in a row mean that the board is down, not that these requests are bad.
MAX_FAILURES_IN_A_ROW = 3
WATCH_SECONDS = 0.05


class RobotsRefusal(JobcrawlError):
    outcome = "refused"


class LeasedScheduler(RunComponent, BaseScheduler):
    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        total = crawler.settings.getint("CONCURRENT_REQUESTS")
        per_host = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        # A request beyond its host's limit would wait in the downloader, after the pace and the signature.
        self.concurrency = max(min(total or per_host, per_host) if self.run.manners.is_board else total, 1)
        self.ledger = Ledger(self.concurrency)
        self.worker = Worker(self.run, self.ledger, self._wake_engine)
        self.delivery = Delivery(crawler)
        self.retries: deque[Request] = deque()
        self.failures_in_a_row = 0
        self.watching: asyncio.Task[None] | None = None

    def open(self, spider: Spider) -> Deferred[None]:
        return deferred_from_coro(self._open())

    async def _open(self) -> None:
        try:
            await self.worker.open(lambda: [to_task(request) for request in self.spider.seeds()])
        except JobcrawlError as problem:
            self.run.stop(problem)
        self.watching = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        """Whichever of the run and the engine stops first, the other follows."""
        engine = self.crawler.engine
        while not (self.run.is_over and engine.running):
            if engine.state is EngineState.SPIDER_CLOSING:
                if not self.worker.is_done:
                    self.run.stop(Interrupted("It was stopped before its end."))
                return
            await asyncio.sleep(WATCH_SECONDS)
        assert self.run.halt.problem
        await engine.close_spider_async(reason=self.run.halt.problem.outcome)

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self.worker.close(reason))

    def _wake_engine(self) -> None:
        # The engine has no public way to hear of new requests, and looks by itself only every five seconds.
        if (slot := self.crawler.engine._slot) and not slot.closing:
            slot.nextcall.schedule()

    def has_pending_requests(self) -> bool:
        return not self.worker.is_done

    def __len__(self) -> int:
        return self.run.depth.queued + len(self.ledger.ready)

    def enqueue_request(self, request: Request) -> bool:
        """Callbacks' requests do not come this way: they are queued with their parent's acknowledgement."""
        if "lease" in request.meta:
            self.retries.append(request)
        else:
            self.ledger.report.added.append(to_task(request))
            self.worker.has_news.set()
        return True

    def next_request(self) -> Request | None:
        if self.run.is_over or len(self.crawler.engine.downloader.active) >= self.concurrency:
            return None
        if self.retries:
            return self.retries.popleft()
        if not self.ledger.ready:
            return None
        task = self.ledger.ready.popleft()
        if len(self.ledger.ready) <= 2 * self.concurrency and self.run.depth.queued and self.ledger.room:
            self.worker.has_news.set()
        try:
            request = to_request(task, self.spider)
        except (AttributeError, TypeError, ValueError):
            cause = "The checkpoint holds a request that this release cannot read."
            self.run.stop(JobcrawlError(cause, "Start again with -a fresh=true."))
            return None
        request.meta["lease"] = Lease(task.key)
        request.errback = partial(self._on_failure, request.errback)
        return request

    async def _on_failure(self, errback: Callable[[Failure], Any] | None, failure: Any) -> None:
        lease, error = failure.request.meta["lease"], failure.value
        if errback and isinstance(error, RequestFailed | IgnoreRequest) and not self.run.is_over:
            try:
                await self.delivery.deliver(lease, as_async_generator(errback(failure) or ()))
            except Exception as raised:
                error = raised
            else:
                error = None
        self.settle(lease, error)

    def settle(self, lease: Lease, error: BaseException | None = None) -> None:
        """A lease that is neither finished nor failed here goes back to the queue when the worker leaves."""
        if lease.is_settled:
            return
        if isinstance(error, Skip):
            logger.info("%s", error)
            lease.counts["requests_skipped"] = 1
        if error is None or isinstance(error, Skip):
            self.failures_in_a_row = 0
            self.ledger.finish(lease)
            self.worker.has_rows.set()
            return
        lease.is_settled = True
        if isinstance(error, IgnoreRequest):
            cause = f"The robots.txt of {self.run.board} forbids this search, and ROBOTSTXT_OBEY is set."
            self.run.stop(RobotsRefusal(cause, "The search was not sent."))
        elif isinstance(error, CloseSpider):
            self.run.stop(Interrupted(f"It was stopped ({error.reason})."))
        elif isinstance(error, JobcrawlError) and not isinstance(error, RequestFailed):
            self.run.stop(error)
        elif not self.run.is_over:
            self._bury(lease, error)

    def _bury(self, lease: Lease, error: BaseException) -> None:
        if not isinstance(error, RequestFailed):
            logger.debug("Where it went wrong", exc_info=error)
            error = RequestFailed(f"A reply could not be handled ({error!r}).", "Please report it.")
        logger.warning("Giving up on a request for now: %s", error.cause)
        self.crawler.stats.inc_value("errors/count")
        self.ledger.fail(lease, str(error))
        self.worker.has_rows.set()
        self.failures_in_a_row += 1
        if self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW and self.run.manners.is_board:
            self.run.stop(error)
