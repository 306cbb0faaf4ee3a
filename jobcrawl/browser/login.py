"""What `login` does: lets the person sign in or pass a verification, then lifts the board's pause."""

import asyncio
import signal
from contextlib import AsyncExitStack
from functools import partial

from scrapy.settings import BaseSettings

from jobcrawl.browser import person
from jobcrawl.browser.handover import attend, show, wait_for_person
from jobcrawl.browser.page import BoardPage, Check
from jobcrawl.browser.tab import Tab
from jobcrawl.errors import Interrupted, JobcrawlError
from jobcrawl.replies import Challenged, Refused, Reload, Retry
from jobcrawl.run.gate import Gate
from jobcrawl.run.manners import Manners
from jobcrawl.state import proxies as health
from jobcrawl.transport.address import check_base_url
from jobcrawl.transport.http import TransportError
from jobcrawl.transport.proxies import proxy_source, read_proxies


async def log_in(settings: BaseSettings, board: str, manners: Manners, check: Check) -> None:
    check_base_url(settings)
    gate, loop = Gate(settings, board, manners), asyncio.get_running_loop()
    stopped = Interrupted("It was stopped before you were done, and any pause still holds.")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(gate.halt.stop, stopped))
    async with AsyncExitStack() as stack:
        stack.push_async_callback(gate.close)
        tab = await Tab.open(settings, await _sessions_proxy(settings, gate))
        stack.push_async_callback(tab.close)
        try:
            await _let_person_in(BoardPage(tab, settings, manners, check, gate))
        except Refused as refusal:
            await gate.pause(refusal)
            raise
        except (TransportError, Retry) as fault:
            raise JobcrawlError(
                f"{board} is out of reach: {fault}.", "Check the network and any proxy."
            ) from None
        await gate.lift()


async def _let_person_in(page: BoardPage) -> None:
    board = page.gate.board
    if await page.lacks_sign_in():
        await show(page, page.sign_in_address)
        return await wait_for_person(page, "sign in", f"You are not signed in to {board}.")
    await show(page, page.address)
    verdict = await page.settle()
    verdict = verdict.then if isinstance(verdict, Reload) else verdict
    if isinstance(verdict, Challenged):
        return await attend(page, verdict)
    if verdict:
        raise verdict
    # Only the person can see that a sign-in has lapsed, or a puzzle that is laid over the page.
    if person.is_present():
        if page.sign_in_address:
            await show(page, page.sign_in_address)
        await wait_for_person(page, "do what the page asks", f"{board} may need nothing from you.")
    return None


async def _sessions_proxy(settings: BaseSettings, gate: Gate) -> str | None:
    """The one that the crawl will use, as a board may tie a sign-in to its address."""
    if not (source := proxy_source(settings)):
        return None
    choose = partial(health.choose, board=gate.board, proxies=read_proxies(source))
    proxy, _ = await gate.lane.call(gate.state.update, health.KEY, choose)
    return proxy
