"""Waiting that ends as soon as the run is stopped."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from jobcrawl.errors import JobcrawlError, Outage

logger = logging.getLogger(__name__)
T = TypeVar("T")

SLOW_SECONDS = 2  # a call that takes longer is what the run is waiting for


class Halt:
    """Why this worker stops, once it does; until then, what it is waiting for."""

    def __init__(self, patience: float = 0) -> None:
        self.problem: JobcrawlError | None = None
        self.waiting_for = ""
        self.patience = patience  # seconds for which an outage is waited out
        self._stopped = asyncio.Event()

    def stop(self, problem: JobcrawlError) -> None:
        """The first problem is the cause; later ones are its consequences."""
        self.problem = self.problem or problem
        self._stopped.set()

    def check(self) -> None:
        if self.problem:
            raise self.problem.with_traceback(None)

    async def wait(self, seconds: float, reason: str) -> None:
        self.waiting_for = reason
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopped.wait(), seconds)
        self.waiting_for = ""
        self.check()


class Lane:
    """Makes blocking calls to one server, in order, off the event loop, and waits while it is away."""

    def __init__(self, name: str, halt: Halt) -> None:
        self.name = name
        self.halt = halt
        self._thread = ThreadPoolExecutor(max_workers=1)

    def send(self, function: Callable[..., object], *args: Any) -> None:
        """Make a call whose failure would not matter."""
        self._thread.submit(function, *args)

    async def call(self, function: Callable[..., T], *args: Any) -> T:
        deadline = None
        while True:
            try:
                result = await self._call_once(function, *args)
            except Outage as outage:
                if self.halt.problem or not self.halt.patience or (deadline and time.monotonic() > deadline):
                    raise
                if deadline is None:
                    deadline = time.monotonic() + self.halt.patience
                    logger.warning("%s Waiting up to %g seconds for it.", outage, self.halt.patience)
                await self.halt.wait(0.5, self.name)
            else:
                if deadline:
                    logger.info("Going on: %s is back.", self.name)
                return result

    async def _call_once(self, function: Callable[..., T], *args: Any) -> T:
        loop = asyncio.get_running_loop()
        telling = loop.call_later(SLOW_SECONDS, setattr, self.halt, "waiting_for", self.name)
        try:
            return await loop.run_in_executor(self._thread, function, *args)
        finally:
            telling.cancel()
            if self.halt.waiting_for == self.name:
                self.halt.waiting_for = ""
