"""The gate that every request to a board passes: one pace, budget and pause for all workers."""

import asyncio
import math
import random
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from scrapy.settings import BaseSettings

from jobcrawl.errors import OutOfBudget
from jobcrawl.replies import Refused
from jobcrawl.run.halt import Halt, Lane
from jobcrawl.run.manners import Manners
from jobcrawl.run.numbers import number
from jobcrawl.state import traffic
from jobcrawl.state.connect import open_state
from jobcrawl.state.shared import Document, T

# With no delay and no budget there are no turns to share, so the shared state is asked only this often.
UNPACED_SECONDS = 0.05
YEAR = 365 * 24 * 3600


class Gate:
    def __init__(
        self, settings: BaseSettings, board: str, manners: Manners, halt: Halt | None = None
    ) -> None:
        self.board = board
        self.halt = halt or Halt()
        self.state = open_state(settings)
        self.lane = Lane("the shared state", self.halt)
        self.delay = manners.delay
        if settings.getpriority("DOWNLOAD_DELAY"):
            delay = number(settings, "DOWNLOAD_DELAY")
            self.delay = (delay, delay)
        # Back-offs are stated for the default pace, and shrink or grow with the delay.
        self.slowness = sum(self.delay) / sum(manners.delay) if any(manners.delay) else 1
        self.budget = manners.daily_budget
        if manners.is_board and settings["JOBCRAWL_DAILY_BUDGET"] != "":
            self.budget = math.ceil(number(settings, "JOBCRAWL_DAILY_BUDGET"))
        self.max_requests: int | None = None
        self.sent = 0
        self.spent_today = 0
        self._is_board = manners.is_board
        self._is_listed = False
        self._uncounted = 0
        self._unpaced_until = 0.0
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def admit(self, host: str = "") -> None:
        """Wait until one request may leave, and count it. A `host` has a pace of its own."""
        self._check()
        if time.monotonic() < self._unpaced_until:
            self._uncounted += 1
        else:
            async with self._queues[host]:
                await self._wait_for_turn(host)
        self._check()
        self.sent += 1

    def _check(self) -> None:
        self.halt.check()
        if self.max_requests is not None and self.sent >= self.max_requests:
            remedy = "Run the same command again and it goes on from here."
            raise OutOfBudget(f"max_requests ({self.max_requests}) is spent.", remedy)

    async def _wait_for_turn(self, host: str) -> None:
        while time.monotonic() >= self._unpaced_until:
            self._check()
            await self._catch_up()
            delay = random.uniform(*self.delay)
            take_turn = partial(traffic.take_turn, name=host or self.board, delay=delay, budget=self.budget)
            turn = await self._change(take_turn, host)
            self.spent_today = turn.spent
            if not turn.wait:
                if not delay and not self.budget:
                    self._unpaced_until = time.monotonic() + UNPACED_SECONDS
                return
            await self.halt.wait(turn.wait, turn.reason)
        self._uncounted += 1

    async def hold(self, seconds: float, host: str = "") -> None:
        """No worker sends for this long."""
        if seconds:
            self._unpaced_until = 0
            await self._change(partial(traffic.hold, seconds=seconds), host)

    async def pause(self, refusal: Refused, *, attended: bool = False, host: str = "") -> None:
        """Other workers stop, or wait if a person is dealing with it."""
        self._unpaced_until = 0
        await self._change(partial(traffic.pause, refusal=refusal, attended=attended), host)
        if host:
            await self._list_for_status(host)

    async def count(self, requests: int) -> None:
        """For requests that did not wait their turn."""
        await self._change(lambda board, _: traffic.count(board, requests))

    async def lift(self) -> None:
        await self._change(traffic.lift)

    async def close(self) -> None:
        await self._catch_up()
        await self.lane.call(self.state.close)

    async def _catch_up(self) -> None:
        if requests := self._uncounted:
            self._uncounted = 0
            await self.count(requests)

    async def _change(self, change: Callable[[Document, float], T], host: str = "") -> T:
        if not self._is_listed:
            self._is_listed = True
            await self._list_for_status(self.board)
        return await self.lane.call(self.state.update, f"traffic:{host or self.board}", change)

    async def _list_for_status(self, name: str) -> None:
        entry = {name: self.budget if self._is_board else None}
        await self.lane.call(self.state.update, traffic.BUDGETS, lambda known, _: known.update(entry), YEAR)
