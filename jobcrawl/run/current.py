"""The run, as the components of one crawler see it."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from scrapy.crawler import Crawler

from jobcrawl.checkpoint.contract import Depth
from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.items import RunRecord
from jobcrawl.replies import Challenged
from jobcrawl.run.gate import Gate
from jobcrawl.run.halt import Halt, Lane
from jobcrawl.run.manners import Manners
from jobcrawl.run.numbers import number
from jobcrawl.search.identity import Search
from jobcrawl.transport.address import check_base_url

if TYPE_CHECKING:
    from jobcrawl.store.connect import Store

T = TypeVar("T")


class Run:
    # Both are there once the run is open.
    record: RunRecord
    store: "Store"

    def __init__(self, crawler: Crawler, board: str, search: Search, manners: Manners) -> None:
        self.crawler = crawler
        self.settings = settings = crawler.settings
        self.board = board
        self.search = search
        self.manners = manners
        self.transport = self._choose_transport()
        check_base_url(settings)
        self.patience = number(settings, "JOBCRAWL_OUTAGE_TIMEOUT")
        self.halt = Halt()
        self.store_lane = Lane("the store", self.halt)
        self.gate = Gate(settings, board, manners, self.halt)
        self.gate.max_requests = search.max_requests
        # Scrapy would wait after the middlewares, when a pause may have begun and a signature has aged.
        settings.set("DOWNLOAD_DELAY", 0, priority=settings.getpriority("DOWNLOAD_DELAY") or "default")
        self.depth = Depth()
        self.result: RunRecord | None = None  # stays None if the run could not be opened
        self.made_up = False
        self.proxy: str | None = None
        self.attendant: Callable[[Challenged], Awaitable[bool]] | None = None
        self.recent_ids: list[str] | None = None
        self.flushes: list[Callable[[], Awaitable[None]]] = []  # awaited before requests are acknowledged

    def _choose_transport(self) -> str:
        chosen = self.settings["JOBCRAWL_TRANSPORT"].strip().lower()
        if chosen not in ("", "http", "browser"):
            raise BadInput(f"JOBCRAWL_TRANSPORT is {chosen!r}.", "Set it to http or browser.")
        return chosen if chosen and self.manners.is_board else self.manners.transport

    async def in_store(self, function: Callable[..., T], *args: Any) -> T:
        return await self.store_lane.call(function, self.store, *args)

    def stop(self, problem: JobcrawlError) -> None:
        self.halt.stop(problem)

    @property
    def is_over(self) -> bool:
        return self.halt.problem is not None

    @property
    def waiting_for(self) -> str:
        return self.halt.waiting_for

    @waiting_for.setter
    def waiting_for(self, reason: str) -> None:
        self.halt.waiting_for = reason


class RunComponent:
    """A Scrapy component that works for the crawler's run."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.spider = cast(Any, crawler.spider)
        self.run: Run = self.spider.run

    @classmethod
    def from_crawler(cls: Callable[[Crawler], T], crawler: Crawler) -> T:
        return cls(crawler)
