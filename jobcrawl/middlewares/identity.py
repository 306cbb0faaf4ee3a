"""One user agent for as long as its cookies live, the same for all workers and across restarts."""

import asyncio
import re
from http.cookiejar import Cookie
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.settings import Settings

from jobcrawl.errors import JobcrawlError
from jobcrawl.run.current import RunComponent
from jobcrawl.run.signals import run_opened
from jobcrawl.state.shared import Document

DESKTOP = re.compile(r"\((Windows NT|Macintosh|X11)")


class IdentityMiddleware(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if self.run.transport == "browser":
            raise NotConfigured
        self.key = f"identity:{self.run.board}"
        self.jar = CookieJar()
        self.saved: list[dict[str, Any]] = []
        self.user_agent = crawler.settings["USER_AGENT"] if crawler.settings.getpriority("USER_AGENT") else ""
        if self.run.manners.is_board:
            crawler.signals.connect(self.load, run_opened)

    async def load(self) -> None:
        gate = self.run.gate
        try:
            identity = await gate.lane.call(gate.state.read, self.key)
            if not identity:
                new = {"user_agent": await asyncio.to_thread(draw_user_agent), "cookies": []}

                def first_wins(document: Document, now: float) -> Document:
                    document.update(new | document)
                    return document

                identity = await gate.lane.call(gate.state.update, self.key, first_wins)
        except JobcrawlError as problem:
            self.run.stop(problem)
            return
        self.user_agent = self.user_agent or identity["user_agent"]
        self.saved = identity["cookies"]
        for fields in self.saved:
            self.jar.set_cookie(Cookie(**fields, rest={}))

    def process_request(self, request: Request) -> None:
        request.headers["User-Agent"] = self.user_agent
        request.headers.pop("Cookie", None)
        self.jar.add_cookie_header(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if "Set-Cookie" in response.headers:
            self.jar.extract_cookies(response, request)
            cookies = [
                {name: value for name, value in vars(each).items() if name[0] != "_"} for each in self.jar
            ]
            if self.run.manners.is_board and _values(cookies) != _values(self.saved):
                self.saved = cookies
                identity = {"user_agent": self.user_agent, "cookies": cookies}
                # Not awaited here: a refusal in this reply must be seen before any other request leaves.
                self.run.gate.lane.send(
                    self.run.gate.state.update, self.key, lambda old, _: old.update(identity)
                )
        return response


def _values(cookies: list[dict[str, Any]]) -> list[tuple[str, str]]:
    return [(cookie["name"], cookie["value"]) for cookie in cookies]


def draw_user_agent() -> str:
    from scrapy_fake_useragent.providers import FakeUserAgentProvider

    # Without a fallback the provider fails to load. Most of what it draws are phones.
    settings = Settings({"FAKEUSERAGENT_FALLBACK": "", "FAKE_USERAGENT_RANDOM_UA_TYPE": "chrome"})
    return next(filter(DESKTOP.search, iter(FakeUserAgentProvider(settings).get_random_ua, None)))
