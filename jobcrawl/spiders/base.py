"""The loop that all boards share. A board's own file says only what differs."""

from abc import abstractmethod
from collections.abc import AsyncIterator, Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any

from scrapy import Request
from scrapy.http import Response

from jobcrawl.errors import BadInput
from jobcrawl.history.lookups import profiled
from jobcrawl.items import RawPosting, Tally
from jobcrawl.replies import json_of
from jobcrawl.search.cities import NATIONWIDE, City, find_city
from jobcrawl.search.filters import Filter, asked_codes
from jobcrawl.search.identity import Search
from jobcrawl.search.planner import Step
from jobcrawl.search.reading import Found, read_page
from jobcrawl.search.rows import Listing, Row
from jobcrawl.search.slices import Slice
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

    async def details(self, found: Found) -> list[Request]:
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
    def city_code(cls, city: City) -> str:
        """Empty if the board lacks the city."""
        return city.codes.get(cls.name, "")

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
            if not cls.city_code(city := find_city(name)):
                instead = f"Search {city.within}, which includes it." if city.within else "Leave it out."
                raise BadInput(f"{cls.name} has no city {name}.", instead)
        search = read.to_search(is_census=cls.is_census)
        asked_codes(cls.name, cls.filters, search.scope)
        return search

    @cached_property
    def asked(self) -> list[tuple[Filter, list[str]]]:
        return asked_codes(self.name, self.filters, self.search.scope)

    def seeds(self) -> Iterator[Request]:
        # One code at a time: only a split can tell whether the board takes several.
        choices = ([(filter.name, [code]) for code in codes] for filter, codes in self.asked)
        cities, keywords = (self.search.scope[name].split(",") for name in ("city", "keyword"))
        for where, city, keyword in product(product(*choices), cities, keywords):
            yield self._request(Slice(keyword=keyword, city=city, where=dict(where)))

    def _request(self, part: Slice) -> Request:
        request = self.list_request(part, self.city_code(find_city(part.city)), bool(self.run.record.since))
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
        asked_for = Slice.from_json(part)
        city = find_city(asked_for.city)
        listing = self.read_list(json_of(response), asked_for)
        belongs = partial(self._belongs, city)
        found, page, tally = read_page(asked_for, listing, self._posting, belongs, self.run.record.since)
        places = [self.place_filter] if self.place_filter and city is NATIONWIDE else []
        step = Step([*self.filters, *places], self.page_size, asked_for, page)
        tally.update(step.tally)
        if tally["searches_ignored"]:
            self.logger.warning(
                "The results do not match the search for %s in %s", asked_for.keyword, city.name
            )

        for posting, _ in found:
            posting.keyword = asked_for.keyword
        details = await self.details(found) if found and "details" in self.search.options else []
        for posting, _ in found:
            yield posting
        for following in step.following:
            yield self._request(following)
        for request in details:
            request.priority = AFTER_LISTS
            yield request
        yield Tally(+tally)

    def _belongs(self, city: City, row: Row) -> bool:
        if self.asked and any(filter.rejects(row, codes) for filter, codes in self.asked):
            return False
        return city is NATIONWIDE or self.is_in(row, city)
