"""Lets the pages of a fast crawl share their look-ups, since a query costs more than its ids do."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedLookup(Generic[T]):
    """Ids that are asked about while one query runs go into the next together. The answer covers them all."""

    def __init__(self, look_up: Callable[[set[str]], Awaitable[T]]) -> None:
        self._look_up = look_up
        self._running = asyncio.Lock()
        self._ids: set[str] = set()
        self._next: asyncio.Task[T] | None = None

    async def ask(self, ids: Iterable[str]) -> T:
        self._ids.update(ids)
        self._next = self._next or asyncio.create_task(self._run())
        return await self._next

    async def _run(self) -> T:
        async with self._running:
            ids, self._ids, self._next = self._ids, set(), None
            return await self._look_up(ids)
