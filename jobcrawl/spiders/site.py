"""An employer's own site: its pages breadth-first, and the schema.org postings on them."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from jobcrawl.errors import JobcrawlError
from jobcrawl.items import Page, RawPosting, Tally
from jobcrawl.replies import Refused, RequestFailed, Retry
from jobcrawl.run.manners import Manners
from jobcrawl.search.identity import Search
from jobcrawl.settings import DOWNLOADER_MIDDLEWARES_BASE
from jobcrawl.sites.addresses import REDIRECTS, Hosts, redirect_target
from jobcrawl.spiders.resumable import ResumableSpider

PAGE_TYPES = ["text/html", "application/xhtml+xml"]
BACK_OFF = (5, 15)
PASSING = (408, 429, 500, 502, 503, 504)
# Any other error may be a block or an outage, behind which the postings are still open.
NO_PUBLIC_PAGE = (400, 401, 404, 410)
LINKS_AT_A_TIME = 200


class SiteSpider(ResumableSpider):
    name = "site"
    manners = Manners(delay=(1, 1.5), is_board=False)
    custom_settings = {
        "USER_AGENT": "jobcrawl (collects public job postings)",
        "ROBOTSTXT_OBEY": True,
        "DOWNLOAD_MAXSIZE": 5 * 1024 * 1024,
        "DOWNLOADER_MIDDLEWARES_BASE": DOWNLOADER_MIDDLEWARES_BASE
        | {
            "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
            "jobcrawl.middlewares.robots.RobotsMiddleware": 100,
        },
    }

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        scope = self.search.scope
        self.start_urls = scope["start_urls"].split(", ")
        self.hosts = Hosts(scope["allowed_domains"].split(","))
        self.max_depth = int(scope["max_depth"])
        # Only a short cut: the checkpoint knows what is new. A page done again offers its links again.
        self.first_found_on: dict[str, str] = {}
        self.seen_postings: set[str] = set()

    @classmethod
    def read_arguments(cls, arguments: dict[str, Any]) -> Search:
        from jobcrawl.sites.arguments import read_search  # every command imports the spiders

        return read_search(arguments)

    def seeds(self) -> Iterable[Request]:
        return [self.request(url, 0, []) for url in self.start_urls]

    def request(self, url: str, depth: int, via: list[str]) -> Request:
        return Request(
            url,
            callback=self.parse_page,
            errback=self.on_failure,
            priority=-depth,
            cb_kwargs={"depth": depth, "via": via},
            meta={"key": url, "accept_types": PAGE_TYPES, "verbatim_url": True},
        )

    def check(self, response: Response) -> None:
        if response.status in PASSING:
            response.meta["status"] = response.status
            cause = f"HTTP {response.status}"
            raise Retry(f"{response.url}: {cause}", BACK_OFF, RequestFailed(cause))

    async def parse_page(self, response: Any, depth: int, via: list[str]) -> AsyncIterator[Any]:
        page = Page(url=response.url, depth=depth, status=response.status)
        if response.status >= 300 or response.flags:
            for output in self.without_document(response, page, via):
                yield output
            return
        from jobcrawl.sites.document import read_document

        document = await asyncio.to_thread(read_document, response)
        page.title, page.text = document.title, document.text
        yield page
        yield Tally(pages=1, rows_unreadable=document.unreadable)
        for posting in document.postings:
            yield self.ranked(posting, page)
            await asyncio.sleep(0)
        if depth == self.max_depth or (document.is_nofollow and self.settings.getbool("ROBOTSTXT_OBEY")):
            return
        new_links = [
            url for url in document.links if self.first_found_on.setdefault(url, page.url) == page.url
        ]
        for count, url in enumerate(new_links, 1):
            if self.hosts.allow(url):
                yield self.request(url, depth + 1, [])
            if not count % LINKS_AT_A_TIME:
                await asyncio.sleep(0)

    def ranked(self, posting: RawPosting, page: Page) -> RawPosting:
        """A posting's own page says more than the list that led to it, so it is no mere repeat."""
        is_own_page = posting.url == page.url
        posting.detail_follows = not is_own_page
        posting.is_detail = is_own_page and posting.job_id in self.seen_postings
        self.seen_postings.add(posting.job_id)
        return posting

    def without_document(self, response: Response, page: Page, via: list[str]) -> Iterator[Any]:
        if response.status in REDIRECTS:
            try:
                target = redirect_target(response, via, self.hosts)
            except RequestFailed as dead_end:
                yield from self.unread(page, dead_end.cause)
            else:
                yield from (page, Tally(pages=1), self.request(target, page.depth, [*via, page.url]))
        elif response.status >= 300:
            is_gap = response.status not in NO_PUBLIC_PAGE
            yield from self.unread(page, f"HTTP {response.status}", is_gap, is_refusal=response.status == 403)
        elif "too_big" in response.flags:
            yield from self.unread(page, "larger than DOWNLOAD_MAXSIZE", is_gap=True)
        elif not page.depth:
            yield from self.unread(page, "not an HTML page")

    def on_failure(self, failure: Any) -> Iterator[Any]:
        request, error = failure.request, failure.value
        page = Page(url=request.url, depth=request.cb_kwargs["depth"], status=request.meta.get("status"))
        if isinstance(error, IgnoreRequest):
            return self.unread(page, str(error), is_refusal=True)
        return self.unread(page, error.cause.rstrip("."), is_gap=True, is_refusal=page.status == 429)

    def unread(self, page: Page, error: str, is_gap: bool = False, is_refusal: bool = False) -> Iterator[Any]:
        """A gap makes the run partial, so it closes no posting. Without a start page it cannot finish."""
        page.error = error
        yield page
        yield Tally(pages=1, pages_unread=int(is_gap))
        if page.depth:
            return
        cause = f"The start page {page.url} was not read: {error}."
        if len(self.start_urls) > 1:
            raise RequestFailed(cause)  # the other sites go on
        if is_refusal:
            raise Refused(cause, "The site does not want it crawled. Ask its owner.")
        raise JobcrawlError(cause, "Check the address in a browser.")
