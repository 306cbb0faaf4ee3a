"""The loop that all boards share. A board's own file says only what differs."""

from abc import abstractmethod
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import product
from typing import Any

from scrapy import Request
from scrapy.http import Response

from jobcrawl.clock import CHINA
from jobcrawl.errors import BadInput
from jobcrawl.history.lookups import profiled
from jobcrawl.items import RawPosting, Tally
from jobcrawl.replies import json_of
from jobcrawl.run.plan import Search
from jobcrawl.search.choices import CHOICES
from jobcrawl.search.cities import NATIONWIDE, City, find_city
from jobcrawl.search.filters import Filter
from jobcrawl.search.planner import Reading, Step
from jobcrawl.search.relevance import is_keyword_ignored
from jobcrawl.search.rows import Listing, Row
from jobcrawl.search.slices import Slice
from jobcrawl.search.window import Window
from jobcrawl.spiders.refusals import (
    Signs,
    Verdict,
    blocked,
    check_page,
    coded,
    signed_out,
    too_fast,
    unknown_reply,
)
from jobcrawl.spiders.resumable import ResumableSpider

AFTER_LISTS = -500_000


class BoardSpider(ResumableSpider):
    """docs/boards.md says how to add one."""

    page_size: int
    filters: list[Filter]
    place_filter: Filter | None = None  # splits a nationwide search
    codes: Signs = {}  # by the code in a reply
    statuses: dict[int, Verdict] = {401: signed_out, 403: blocked, 429: too_fast}
    redirects: Signs = {}  # by host or path
    markers: Signs = {}  # by a text in a reply that is not JSON
    has_dates = True
    is_census = True

    @abstractmethod
    def list_request(self, part: Slice, city_code: str, newest_first: bool) -> Request:
        """The request for `part.page`, with its URL, headers and body."""

    @abstractmethod
    def check_reply(self, reply: Row, part: Slice | None) -> None:
        """Raise a verdict unless this JSON is a success. `part` is None for a detail's reply."""

    @abstractmethod
    def read_list(self, reply: Row, part: Slice) -> Listing:
        """May raise KeyError, TypeError or ValueError: the reply is then unknown."""

    @abstractmethod
    def read_row(self, row: Row) -> RawPosting:
        """A posting with no id or no title counts as unreadable."""

    @abstractmethod
    def is_in(self, row: Row, city: City) -> bool:
        """False only if the row plainly belongs elsewhere."""

    def company_request(self, row: Row) -> Request | None:
        """For the profile of the row's company. Its callback is given `company_id`."""
        return None

    async def details(self, found: list[tuple[RawPosting, Row]]) -> list[Request]:
        """With details=true, the requests for what the list does not tell. Each has a `meta["key"]`."""
        rows = {posting.company_id: row for posting, row in found if posting.company_id}
        done = await self.run.in_store(profiled, self.name, list(rows))
        requests = []
        for company_id, row in rows.items():
            if company_id not in done and (request := self.company_request(row)):
                request.cb_kwargs["company_id"], request.meta["key"] = company_id, f"company:{company_id}"
                requests.append(request)
        return requests

    @classmethod
    def read_arguments(cls, arguments: dict[str, Any]) -> Search:
        from jobcrawl.search.arguments import (
            Arguments,
        )  # every command imports the spiders; few need pydantic

        read = Arguments.read(arguments)
        if read.since and not cls.has_dates:
            raise BadInput(
                f"{cls.name} shows no dates, so `since` cannot work there.",
                "Leave it out, and tell new postings by `first_seen`.",
            )
        for name in read.city:
            if cls.name not in (city := find_city(name)).codes:
                instead = f"Search {city.within}, which includes it." if city.within else "Leave it out."
                raise BadInput(f"{cls.name} has no city {name}.", instead)
        search = read.to_search(is_census=cls.is_census)
        cls._asked_codes(search)
        return search

    @classmethod
    def _asked_codes(cls, search: Search) -> list[tuple[Filter, list[str]]]:
        asked = []
        for argument in sorted(CHOICES.keys() & search.scope.keys()):
            filter = next((filter for filter in cls.filters if filter.argument == argument), None)
            codes = {choice: filter.codes_for(choice) if filter else [] for choice in CHOICES[argument]}
            choices = search.scope[argument].split(",")
            if not filter or not all(codes[choice] for choice in choices):
                lacking = ",".join(choice for choice in choices if not codes[choice])
                offered = ", ".join(choice for choice in codes if codes[choice])
                raise BadInput(
                    f"{cls.name} cannot filter by {argument}={lacking}.",
                    f"Leave {argument} out to get every posting"
                    + (f", or choose from {offered}." if offered else "."),
                )
            asked.append((filter, [code for choice in choices for code in codes[choice]]))
        return asked

    @cached_property
    def asked(self) -> list[tuple[Filter, list[str]]]:
        return self._asked_codes(self.search)

    def seeds(self) -> Iterator[Request]:
        # One code at a time: only a split can tell whether the board takes several.
        narrowings = list(
            product(*([(filter.name, [code]) for code in codes] for filter, codes in self.asked))
        )
        scope = self.search.scope
        for where, city, keyword in product(
            narrowings, scope["city"].split(","), scope["keyword"].split(",")
        ):
            yield self._request(Slice(keyword=keyword, city=city, where=dict(where)))

    def _request(self, part: Slice) -> Request:
        request = self.list_request(part, find_city(part.city).codes[self.name], bool(self.run.record.since))
        request.callback, request.priority = self.parse_list, part.priority
        request.cb_kwargs["part"] = part.to_json()
        request.meta["key"] = part.key
        return request

    def check(self, response: Response) -> None:
        check_page(self.name, response, self.redirects, self.markers, self.statuses)
        reply, state = json_of(response), response.cb_kwargs.get("part")
        part = Slice.from_json(state) if state else None
        self.check_reply(reply, part)
        if not part:
            return
        try:
            listing = self.read_list(reply, part)
        except (KeyError, TypeError, ValueError):
            raise unknown_reply(self.name, "a success that lacks its list or its count") from None
        if listing.rows and not any(map(self._posting, listing.rows)):
            raise unknown_reply(self.name, "rows of which none can be read")
        self.check_list(listing, part)

    def check_code(self, code: str, message: object, *, success: str) -> None:
        if code != success:
            raise self.codes.get(code, unknown_reply)(self.name, coded(code, message))

    def check_list(self, listing: Listing, part: Slice) -> None:
        """Raise a verdict if the list is a refusal in disguise."""

    def _posting(self, row: Row) -> RawPosting | None:
        posting = self.read_row(row)
        return posting if posting.job_id and posting.title else None

    async def parse_list(self, response: Response, part: dict[str, Any]) -> AsyncIterator[Any]:
        found, following, tally = self._read_page(json_of(response), Slice.from_json(part))
        details = await self.details(found) if found and "details" in self.search.options else []
        for posting, _ in found:
            yield posting
        for next_part in following:
            yield self._request(next_part)
        for request in details:
            request.priority = AFTER_LISTS
            yield request
        yield Tally(+tally)

    def _read_page(self, reply: Row, part: Slice) -> tuple[list[tuple[RawPosting, Row]], list[Slice], Tally]:
        listing = self.read_list(reply, part)
        read = [(self._posting(row), row) for row in listing.rows]
        ids = [posting.job_id if posting else f"{part.page}.{rank}" for rank, (posting, _) in enumerate(read)]
        readable = [(posting, row) for posting, row in read if posting]
        found = self._belonging(readable, part)
        tally = Tally(rows_unreadable=len(read) - len(readable), rows_off_search=len(readable) - len(found))

        is_ignored = len(found) < len(readable) / 2 and len(readable) > 2
        if part.page == 1 and not part.by:
            is_ignored = is_ignored or is_keyword_ignored(part.keyword, [posting for posting, _ in found])
        tally["searches_ignored"] += is_ignored and part.page == 1
        if is_ignored and not found:
            return (
                [],
                [],
                tally + Tally(slices_done=bool(part.by) or part.page > 1, searches_ignored=part.page > 1),
            )

        rows, window = [row for _, row in found], None
        if since := self.run.record.since:
            leads = [_lead(posting, since) for posting, _ in found]
            window = Window([lead for lead in leads if lead is not None])
            found = [pair for pair, lead in zip(found, leads, strict=True) if lead is None or lead >= 0]
        filters = self._filters(part)
        if is_ignored and part.page == 1:
            # Splitting would spend the budget on a market that nobody asked for.
            part = replace(part, trust=part.trust | {filter.name: "useless" for filter in filters})
        step = Step(
            filters,
            self.page_size,
            part,
            Reading(listing, ids, rows, window if window and window.is_sorted else None),
        )
        for posting, _ in found:
            posting.keyword = part.keyword
        tally.update(step.tally)
        return found, step.following, tally

    def _belonging(self, readable: list[tuple[RawPosting, Row]], part: Slice) -> list[tuple[RawPosting, Row]]:
        """Rows of another search are left out: a later run would miss them here and close them."""
        if part.city != NATIONWIDE.name:
            city = find_city(part.city)
            readable = [pair for pair in readable if self.is_in(pair[1], city)]
        for filter, codes in self.asked:
            readable = [pair for pair in readable if not filter.rejects(pair[1], codes)]
        return readable

    def _filters(self, part: Slice) -> list[Filter]:
        is_nationwide = part.city == NATIONWIDE.name
        return [*self.filters, self.place_filter] if self.place_filter and is_nationwide else self.filters


def _lead(posting: RawPosting, since: datetime) -> float | None:
    """Seconds from `since` to the posting's date, which is in China's time and has no fractions."""
    with suppress(ValueError):
        refreshed = datetime.fromisoformat(posting.refreshed).replace(tzinfo=CHINA)
        return (refreshed - since.replace(microsecond=0)).total_seconds()
    return None
