"""Keeps the ledger in step with the store and the checkpoint, from joining a run to leaving it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from jobcrawl.checkpoint.connect import open_checkpoint
from jobcrawl.checkpoint.contract import Answer, Task
from jobcrawl.errors import Interrupted, JobcrawlError
from jobcrawl.items import RunRecord
from jobcrawl.run.current import Run
from jobcrawl.run.halt import Lane
from jobcrawl.run.lifecycle import ended, open_run, record_outcome
from jobcrawl.run.outcome import judge
from jobcrawl.run.signals import run_opened, run_stopped
from jobcrawl.scheduler.ledger import Ledger

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1
IDLE_POLL_SECONDS = 0.1
# While other requests keep the crawl busy, a batch grows for this long or to this size.
LINGER_SECONDS = 0.3
BATCH_ROWS = 2000


class Worker:
    def __init__(self, run: Run, ledger: Ledger, wake_engine: Callable[[], None]) -> None:
        self.run = run
        self.ledger = ledger
        self.wake_engine = wake_engine
        self.lane = Lane("the checkpoint", run.halt)
        self.has_news = asyncio.Event()
        self.has_rows = asyncio.Event()
        self.last: Answer | None = None
        self.reported_requests = 0
        self.has_joined = False
        self.is_drained = False
        self.is_closing = False

    @property
    def is_done(self) -> bool:
        """Nothing is left for any worker."""
        return self.last is not None and (self.last.must_record or self.last.result is not None)

    async def open(self, seeds: Callable[[], list[Task]]) -> None:
        run = self.run
        self.checkpoint = open_checkpoint(run.settings, run.board, run.search.checkpoint_id(run.board))
        await open_run(run, self.checkpoint, self.lane, seeds)
        self.has_joined = True
        self.exchanging = asyncio.create_task(self._guarded(self._keep_exchanging()))
        self.writing = asyncio.create_task(self._guarded(self._keep_writing()))
        await run.crawler.signals.send_catch_log_async(run_opened, run=run)

    async def _guarded(self, work: Awaitable[object]) -> bool:
        """Whether the work succeeded. Whatever went wrong stops the run."""
        try:
            await work
        except JobcrawlError as problem:
            self.run.stop(problem)
        except Exception as error:
            logger.exception("A fault in jobcrawl")
            self.run.stop(JobcrawlError(f"A fault in jobcrawl: {error!r}.", "Please report it."))
        else:
            return True
        return False

    async def _keep_exchanging(self) -> None:
        while not self.is_closing:
            self.has_news.clear()
            await self._exchange()
            self.wake_engine()
            seconds = HEARTBEAT_SECONDS if self.ledger.held else IDLE_POLL_SECONDS
            timer = asyncio.get_running_loop().call_later(seconds, self.has_news.set)
            await self.has_news.wait()
            timer.cancel()

    async def _exchange(self) -> None:
        if self.last and self.last.result:
            return  # a worker that joins now may reopen the run, but this one has its outcome
        report = self.ledger.take_report(wants_more=not self.run.is_over and not self.is_closing)
        sent = self.run.gate.sent
        if sent > self.reported_requests:
            report.counts = {"requests": sent - self.reported_requests}
        self.last = await self.lane.call(self.checkpoint.exchange, report)
        self.reported_requests = sent
        self.run.depth = self.last.depth
        self.ledger.receive(self.last.tasks)
        if not self.ledger.held and self.last.depth.leased:
            self.run.waiting_for = "other workers"
        elif self.run.waiting_for == "other workers":
            self.run.waiting_for = ""

    async def _keep_writing(self) -> None:
        """Ends at the first lost write: a later request's rows may have been dropped as repeats of it."""
        ledger = self.ledger
        while True:
            await self.has_rows.wait()
            deadline = time.monotonic() + LINGER_SECONDS
            while self._is_busy() and ledger.unwritten_rows < BATCH_ROWS and time.monotonic() < deadline:
                await asyncio.sleep(0.01)
            self.has_rows.clear()
            is_last = self.is_drained
            written, ledger.unwritten = ledger.unwritten, []
            for flush in self.run.flushes:
                await flush()
            ledger.acknowledge(written)
            self.has_news.set()
            if is_last:
                return

    def _is_busy(self) -> bool:
        return not self.is_drained and bool(self.ledger.ready or (self.run.depth.queued and self.ledger.room))

    async def close(self, reason: str) -> None:
        run = self.run
        if self.has_joined:
            if not self.is_done:
                run.stop(Interrupted(f"It was stopped ({reason})."))
            self.is_drained = True
            self.has_rows.set()
            await self.writing
            recorded = await self._settle()
            await run.crawler.signals.send_catch_log_async(
                run_stopped, run=run, record=run.result, recorded=recorded
            )
        if hasattr(self, "checkpoint"):
            await self.lane.call(self.checkpoint.close)
        with suppress(JobcrawlError):
            await run.gate.close()
        if hasattr(run, "store"):
            await run.store_lane.call(run.store.close)

    async def _settle(self) -> bool:
        """Set the run's result, and tell whether this worker is the one to record it."""
        run = self.run
        # Leases are still renewed meanwhile, for recording can be slow and nobody else must begin it.
        is_recorder = (
            self.last is not None and self.last.must_record and await self._guarded(self._record_end())
        )
        self.is_closing = True
        self.has_news.set()
        is_reachable = await self.exchanging
        if is_recorder:
            await self._guarded(self.lane.call(self.checkpoint.leave))
            return True
        if is_reachable and not self.is_done:
            is_reachable = await self._guarded(self._exchange())
        is_last = True
        if is_reachable:
            with suppress(JobcrawlError):
                is_last = await self.lane.call(self.checkpoint.leave)
        if self.last and self.last.result:
            run.result = self.last.result
            return False
        problem = run.halt.problem
        assert problem
        run.result = ended(run, problem.outcome, problem.cause, problem.remedy)
        if is_last:
            await self._guarded(self._record(run.result))
        return is_last

    async def _record_end(self) -> None:
        result = await self._record(ended(self.run, *judge(self.run.depth)))
        self.is_closing = True
        self.has_news.set()
        await self.exchanging
        await self.lane.call(self.checkpoint.finish, result)

    async def _record(self, record: RunRecord) -> RunRecord:
        self.run.result = await record_outcome(self.run, record)
        return self.run.result
