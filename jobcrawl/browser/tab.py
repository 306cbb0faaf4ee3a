"""Our tab. Runtime.enable is never sent: a board's script can notice it."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any, Self

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings

from jobcrawl.browser.devtools import BrowserLost, CommandFailed, Message
from jobcrawl.browser.sharing import SharedBrowser
from jobcrawl.browser.traffic import Exchange, Traffic, is_hidden_from
from jobcrawl.transport.http import TransportError

SEND = files(__package__).joinpath("send.js").read_text(encoding="utf-8")
# How much longer than the page's own timeout we wait before calling the tab hung.
GRACE_SECONDS = 3
ENDINGS = {"Inspector.detached": "was closed", "Inspector.targetCrashed": "crashed"}


class Tab:
    def __init__(self, browser: SharedBrowser, timeout: float) -> None:
        self.proxy = browser.proxy
        self.timeout = timeout
        self.url = "about:blank"
        self.document: Response | None = None  # as it came off the network
        self.is_parsed = self.is_loaded = False
        self.on_landing: Callable[[], None] = lambda: None
        self.traffic = Traffic(self.call, browser.target, browser.proxy)
        self._browser = browser
        self._devtools = browser.devtools
        self._devtools.on_event = self._on_event
        self._session = ""
        self._is_leaving = False  # the page that is being left may still report that it has loaded
        self._tasks: set[asyncio.Task[None]] = set()

    @classmethod
    async def open(cls, settings: BaseSettings, proxy: str | None = None) -> Self:
        browser = SharedBrowser(settings, proxy)
        await browser.join()
        tab = cls(browser, settings.getfloat("DOWNLOAD_TIMEOUT"))
        try:
            attached = await tab.call("Target.attachToTarget", targetId=browser.target, flatten=True)
            tab._session = attached["sessionId"]
            await tab.call("Inspector.enable")
            await tab.call("Page.enable")
            await tab.traffic.watch()
        except BaseException:
            await tab.close()
            raise
        return tab

    async def close(self) -> None:
        self._devtools.on_event = lambda method, params: None
        await self._browser.leave()

    async def call(self, method: str, **params: Any) -> Message:
        self.require_open()
        return await self._devtools.call(method, self._session, **params)

    def require_open(self) -> None:
        if self._devtools.loss:
            raise BrowserLost(self._devtools.loss)

    async def go(self, address: str) -> None:
        """Returns once the page has begun to arrive."""
        self._is_leaving = True
        self.is_parsed = self.is_loaded = False
        try:
            async with asyncio.timeout(self.timeout):
                fault = (await self.call("Page.navigate", url=address, seconds=None)).get("errorText")
        except TimeoutError:
            await self.call("Page.stopLoading")
            fault = f"no reply in {self.timeout:g} seconds"
        # An error status with an empty body is still the board's answer.
        if fault and fault != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
            raise TransportError(f"the browser could not load the board's page: {fault}")

    async def send(self, request: Request, address: str, added_headers: dict[str, str]) -> Response:
        headers = {name.decode(): values[-1].decode() for name, values in request.headers.items()}
        headers.pop("User-Agent", None)
        arguments = {
            "method": request.method,
            "address": address,
            "headers": list((headers | added_headers).items()),
            "body": request.body.decode(),
            "milliseconds": self.timeout * 1000,
        }
        exchange = self.traffic.exchange = Exchange(request.method, address)
        try:
            ended = await self.call(
                "Runtime.evaluate",
                expression=f"({SEND})({json.dumps(arguments)})",
                awaitPromise=True,
                seconds=self.timeout + GRACE_SECONDS,
            )
            # An exception's own text is left out: it can quote a header.
            ending = ended["result"].get("value", "the page would not send it")
        except CommandFailed:
            ending = "the page went away"
        finally:
            self.traffic.exchange = None
        # The page's error tells of a body that broke off, unless the page was never to see the reply.
        if exchange.reply and (ending != "error" or is_hidden_from(self.url, exchange.reply)):
            return exchange.reply.replace(url=request.url, request=request)
        self.require_open()
        raise TransportError(f"the request from the browser's tab failed: {exchange.fault or ending}")

    async def cookies(self, address: str) -> dict[str, str]:
        found = await self.call("Network.getCookies", urls=[address])
        return {cookie["name"]: cookie["value"] for cookie in found["cookies"]}

    async def bring_forward(self) -> None:
        await self.call("Page.bringToFront")

    def _on_event(self, method: str, event: Message) -> None:
        if method in ENDINGS:
            self._devtools.lose(f"The browser's tab {ENDINGS[method]}.")
        elif method == "Page.frameNavigated" and "parentId" not in event["frame"]:
            self.url = event["frame"].get("unreachableUrl") or event["frame"]["url"]
            self._is_leaving = False
            self.document, self.traffic.document = self.traffic.document, None
            self.is_parsed = self.is_loaded = event["type"] == "BackForwardCacheRestore"
            self.on_landing()
        elif method in ("Page.domContentEventFired", "Page.loadEventFired") and not self._is_leaving:
            self.is_parsed, self.is_loaded = True, method == "Page.loadEventFired"
        elif method == "Fetch.requestPaused":
            self._in_background(self.traffic.on_paused(event))
        elif method == "Fetch.authRequired":
            self._in_background(self.traffic.on_password_wanted(event))

    def _in_background(self, work: Awaitable[None]) -> None:
        async def quietly() -> None:
            # The request may have been dropped meanwhile, and a lost tab is reported by whoever waits on it.
            with suppress(CommandFailed, BrowserLost):
                await work

        task = asyncio.create_task(quietly())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
