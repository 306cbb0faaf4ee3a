"""A board's own spider, made to send a few telling requests in place of a crawl.

They pass a crawl's downloader middlewares, but no checkpoint, pipeline or store is opened.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.settings import Settings, default_settings

from jobcrawl import clock
from jobcrawl.doctor import judging
from jobcrawl.doctor.findings import Finding
from jobcrawl.errors import JobcrawlError, OutOfBudget
from jobcrawl.items import RunRecord
from jobcrawl.replies import Skip, UnknownReply, json_of
from jobcrawl.run.process import run_spider
from jobcrawl.run.signals import run_opened
from jobcrawl.search.cities import find_city
from jobcrawl.search.filters import Filter
from jobcrawl.search.reading import Found, Reading, read_page
from jobcrawl.search.slices import Slice

MAX_REQUESTS = 5
FILTERS_AT_ONCE = 3  # more would leave too few postings to judge them by
WITHOUT_A_RUN: dict[str, Any] = {
    "SCHEDULER": default_settings.SCHEDULER,
    "SPIDER_MIDDLEWARES_BASE": {},
    "ITEM_PIPELINES_BASE": {},
    "EXTENSIONS_BASE": {},
    "JOBDIR": None,
}


def probe(
    settings: Settings, board: Any, arguments: dict[str, str], tell: Callable[[Finding], None]
) -> "Probe":
    settings = settings.copy()
    settings.setdict(WITHOUT_A_RUN, "cmdline")
    probing = type(f"Probing{board.__name__}", (Probe, board), {"tell": staticmethod(tell)})
    spider = run_spider(settings, probing, arguments | {"max_requests": str(MAX_REQUESTS)})
    if spider.was_signalled:
        raise KeyboardInterrupt
    if not spider.is_done:
        raise JobcrawlError("A fault in jobcrawl ended the checks early.", "Please report it.")
    return spider


class Probe(Any if TYPE_CHECKING else Spider):  # type: ignore[misc]
    """Mixed into a board's spider."""

    tell: Callable[[Finding], None]
    is_done = False
    first: Response | None = None
    rejected: Response | None = None  # the latest reply, if the spider did not accept it
    objection = ""

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self._open()
            await self._examine()
        except JobcrawlError as problem:
            self.tell(Finding.of("reply", self._explained(problem)))
        except IgnoreRequest:
            self.tell(Finding("WRONG", "reply", "robots.txt forbids the request, and ROBOTSTXT_OBEY is set."))
        finally:
            with suppress(JobcrawlError):
                await self.run.gate.close()
        self.is_done = True
        return
        yield

    def check(self, response: Response) -> None:
        try:
            super().check(response)
        except Skip:
            raise
        except Exception as verdict:
            # The browser also asks about each page that it loads, and an ordinary one is an unknown reply.
            if "address" in response.meta or response.status >= 400 or not isinstance(verdict, UnknownReply):
                self.rejected, self.objection = response, str(verdict)
            raise
        self.first, self.rejected = self.first or response, None

    async def _open(self) -> None:
        run = self.run
        run.record = RunRecord(run_id="", board=self.name, search_id="", arguments={}, started_at=clock.now())
        run.in_store = _nothing_stored
        # Handing a challenge to the person would load pages beyond the five.
        run.attendant = None
        await self.crawler.signals.send_catch_log_async(run_opened, run=run)

    async def _examine(self) -> None:
        part = Slice.from_json(next(self.seeds()).cb_kwargs["part"])
        found, page = await self._search(part)
        postings = [posting for row in page.listing.rows if (posting := self._posting(row))]
        text = f"{len(postings)} postings of {page.listing.count:,} for {part.keyword} in {part.city}"
        if not postings:
            remedy = "If the site itself shows some, report it. Otherwise try another --keyword or --city."
            raise JobcrawlError(f"{self.name} answers, but with {text}.", remedy)
        self.tell(Finding("ok", "reply", f"{self.name} answers over {self.run.transport}: {text}."))
        if unreadable := len(page.ids) - len(postings):
            self.tell(
                Finding("WRONG", "reply", f"{unreadable} more have no id or no title.", judging.CHANGED)
            )
        for finding in judging.judge_search(part, page, postings):
            self.tell(finding)
        for finding in judging.judge_fields(postings, has_dates=self.has_dates):
            self.tell(finding)
        if not page.is_foreign:
            await self._try_filters(part, page)
            await self._try_detail(found)

    async def _try_filters(self, whole: Slice, unfiltered: Reading) -> None:
        """They are dealt out over the requests that are left, but for the detail's."""
        turns = max(self._requests_left() - 1, 1)
        untried: list[Filter] = list(self.filters)
        for group in (self.filters[turn::turns][:FILTERS_AT_ONCE] for turn in range(turns)):
            part = replace(whole, where=judging.telling_codes(group, unfiltered.rows))
            if part.where and self._requests_left():
                _, page = await self._search(part)
                for filter in (filter for filter in group if filter.name in part.where):
                    self.tell(judging.judge_filter(filter, part, page, unfiltered.rows))
                    untried.remove(filter)
        if untried:
            names = ", ".join(filter.name for filter in untried)
            self.tell(
                Finding("note", "filter", f"Not tried, for lack of a telling value or a request: {names}.")
            )

    async def _try_detail(self, found: Found) -> None:
        requests = await self.details(found)
        if not (requests and self._requests_left()):
            return self.tell(Finding("note", "detail", "Not tried."))
        try:
            response = await self._fetch(requests[0])
        except Skip as skip:
            return self.tell(Finding("note", "detail", skip.cause))
        items = list(requests[0].callback(response, **response.cb_kwargs))
        names = ("description", "profile", "address")
        if filled := [name for name in names if any(getattr(item, name, "") for item in items)]:
            return self.tell(Finding("ok", "detail", f"It gives: {', '.join(filled)}."))
        self.rejected = response
        return self.tell(
            Finding("WRONG", "detail", "It gives no description, profile or address.", judging.CHANGED)
        )

    async def _search(self, part: Slice) -> tuple[Found, Reading]:
        listing = self.read_list(json_of(await self._fetch(self._request(part))), part)
        found, page, _ = read_page(
            part, listing, self._posting, partial(self._belongs, find_city(part.city)), None
        )
        return found, page

    async def _fetch(self, request: Request) -> Response:
        self.run.halt.check()
        return await self.crawler.engine.download_async(request)

    def _requests_left(self) -> int:
        return MAX_REQUESTS - self.run.gate.sent

    def _explained(self, problem: JobcrawlError) -> JobcrawlError:
        if isinstance(problem, UnknownReply):
            return JobcrawlError(problem.cause, judging.CHANGED)
        if isinstance(problem, OutOfBudget) and not self._requests_left():
            cause = f"All {MAX_REQUESTS} requests were spent, as some had to be repeated. {self.objection}"
            return JobcrawlError(cause.strip(), "Try again later, and report it if it stays so.")
        return problem


async def _nothing_stored(*_: object) -> dict[str, int]:
    return {}
