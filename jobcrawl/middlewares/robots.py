"""robots.txt for `site`. Scrapy's own middleware would allow everything when the file moves or fails."""

import asyncio
from collections import defaultdict

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.utils.httpobj import urlparse_cached

from jobcrawl.replies import MINUTE, RequestFailed
from jobcrawl.run.current import RunComponent
from jobcrawl.sites.addresses import REDIRECTS, redirect_target

LONGEST_CRAWL_DELAY = MINUTE


class RobotsMiddleware(RunComponent):
    """As in RFC 9309, a missing file allows everything, and one that cannot be read allows nothing."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self.agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self.rules: dict[str, Protego | str] = {}  # by origin; text says why there are none
        self.fetching: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("is_robotstxt_request"):
            return
        url = urlparse_cached(request)
        rules = await self._rules_of(f"{url.scheme}://{url.netloc}", url.netloc)
        if isinstance(rules, str):
            raise RequestFailed(f"its robots.txt could not be read ({rules})")
        if not rules.can_fetch(request.url, self.agent):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise IgnoreRequest("forbidden by robots.txt")

    async def _rules_of(self, origin: str, host: str) -> Protego | str:
        async with self.fetching[origin]:
            if origin not in self.rules:
                try:
                    rules = Protego.parse(await self._fetch(f"{origin}/robots.txt", []))
                except RequestFailed as problem:
                    self.rules[origin] = problem.cause.rstrip(".")
                else:
                    self.rules[origin] = rules
                    await self._slow_down(min(rules.crawl_delay(self.agent) or 0, LONGEST_CRAWL_DELAY), host)
        return self.rules[origin]

    async def _fetch(self, url: str, via: list[str]) -> str:
        request = Request(url, meta={"is_robotstxt_request": True, "verbatim_url": True})
        response = await self.crawler.engine.download_async(request)
        if response.status in REDIRECTS:
            return await self._fetch(redirect_target(response, via, self.spider.hosts), [*via, url])
        if response.status == 429 or response.status >= 500:
            raise RequestFailed(f"HTTP {response.status}")
        if "too_big" in response.flags:
            raise RequestFailed("larger than DOWNLOAD_MAXSIZE")
        return response.body.decode("utf-8-sig", errors="replace") if response.status < 300 else ""

    async def _slow_down(self, seconds: float, host: str) -> None:
        gate = self.run.gate
        if seconds > gate.delay[0]:
            gate.delay = (seconds, max(seconds, gate.delay[1]))
            await gate.hold(seconds, host)
