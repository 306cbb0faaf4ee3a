"""The board's page in our tab: loading it, and asking the spider what the tab has landed on."""

import asyncio
import time
from collections.abc import Callable
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings

from jobcrawl.browser.devtools import BrowserLost
from jobcrawl.browser.tab import Tab
from jobcrawl.errors import JobcrawlError
from jobcrawl.replies import Challenged, Refused, Reload, Retry, SignedOut, UnknownReply
from jobcrawl.run.gate import Gate
from jobcrawl.run.manners import Manners
from jobcrawl.transport.address import rebase
from jobcrawl.transport.http import TransportError
from jobcrawl.transport.retry_after import refusal_for, retry_after

Check = Callable[[Response], None]

# A firewall's script challenge looks like one that wants a person, until it passes by itself.
SCRIPT_SECONDS = 5
# A picture or a tracker that never arrives does not hold up a page for longer.
LOAD_SECONDS = 10


class BoardPage:
    def __init__(self, tab: Tab, settings: BaseSettings, manners: Manners, check: Check, gate: Gate) -> None:
        self.tab = tab
        self.manners = manners
        self.gate = gate
        self.address = rebase(manners.browser_page, settings)
        self.sign_in_address = rebase(manners.sign_in_page, settings)
        self.has_met_check = False  # on any page since `go`, however briefly it was shown
        self._check = check
        tab.on_landing = self._note_landing

    async def go(self, address: str) -> None:
        self.has_met_check = False
        await self.tab.go(address)

    async def load(self) -> None:
        await self.gate.admit()
        await self.go(self.address)
        await self.require_fit()

    async def send(self, request: Request) -> Response:
        # The page may have moved by itself while the request waited for its turn.
        await self.require_fit()
        cookies = await self.tab.cookies(self.address) if self.manners.cookie_headers else {}
        headers = {name: cookies[key] for name, key in self.manners.cookie_headers.items() if key in cookies}
        return await self.tab.send(request, request.meta["address"], headers)

    async def session(self) -> str:
        """The value of the sign-in cookie."""
        return (await self.tab.cookies(self.address)).get(self.manners.sign_in_cookie, "")

    async def lacks_sign_in(self) -> bool:
        return bool(self.manners.sign_in_page) and not await self.session()

    async def require_fit(self) -> None:
        if verdict := await self.settle():
            raise verdict.then if isinstance(verdict, Reload) else verdict
        if urlsplit(self.tab.url).hostname != urlsplit(self.address).hostname:
            raise BrowserLost(f"The tab has left {self.gate.board}: it was led away, or the site emptied it.")

    async def settle(self) -> Exception | None:
        """The verdict on the page, once it has loaded and any automatic check has had its time."""
        began = time.monotonic()
        while True:
            waited = time.monotonic() - began
            verdict = self.verdict() if self.tab.is_parsed else None
            if verdict and waited >= self._time_to_pass(verdict):
                return verdict
            if not verdict and (self.tab.is_loaded or (self.tab.is_parsed and waited > LOAD_SECONDS)):
                return None
            if not self.tab.is_parsed and waited > self.tab.timeout:
                raise BrowserLost(f"The browser's tab hangs: no page in {self.tab.timeout:g} seconds.")
            await self.idle(0.01)

    async def idle(self, seconds: float) -> None:
        self.gate.halt.check()
        self.tab.require_open()
        await asyncio.sleep(seconds)

    def verdict(self) -> Exception | None:
        """What the spider would say had a request been sent where the tab is, and got what it shows."""
        document = self.tab.document
        if document and document.status == 407:
            return TransportError("the proxy did not accept the user name and password", is_proxy_fault=True)
        replies = [document] if document else []
        if urlsplit(self.tab.url)[:3] != urlsplit(self.address)[:3]:
            replies.insert(0, Response(self.address, status=302, headers={"Location": self.tab.url}))
        for reply in replies:
            try:
                self._check(reply.replace(request=Request(self.manners.browser_page)))
            except (JobcrawlError, Reload, Retry) as verdict:
                # To a spider that expects data, every ordinary page is an unknown reply.
                if not isinstance(verdict, UnknownReply) or reply.status >= 400:
                    return _with_pause(verdict, retry_after(reply))
        return None

    def _note_landing(self) -> None:
        self.has_met_check = self.has_met_check or bool(self.verdict())

    def _time_to_pass(self, verdict: Exception) -> float:
        if isinstance(verdict, Reload):
            return self.tab.timeout
        if isinstance(verdict, Challenged) and not isinstance(verdict, SignedOut):
            return min(SCRIPT_SECONDS, self.tab.timeout)
        return 0


def _with_pause(verdict: Exception, asked_wait: float) -> Exception:
    if asked_wait and isinstance(verdict, Retry):
        verdict = refusal_for(verdict)
    if asked_wait and isinstance(verdict, Refused):
        verdict.pause = asked_wait
    return verdict
