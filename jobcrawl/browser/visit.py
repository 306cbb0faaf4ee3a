"""A crawl's stay in the browser, from opening the tab and signing in to closing it."""

from jobcrawl.browser import handover, person
from jobcrawl.browser.launcher import profile_of
from jobcrawl.browser.page import BoardPage, Check
from jobcrawl.browser.tab import Tab
from jobcrawl.replies import Challenged
from jobcrawl.run.current import Run


class Visit:
    def __init__(self, run: Run, check: Check) -> None:
        self.run = run
        self.check = check
        self.page: BoardPage | None = None
        self.is_ready = False

    async def prepare(self, proxy: str | None, *, reload: bool) -> BoardPage:
        """The page from which the next request can be sent."""
        self.run.halt.check()
        if self.page and self.page.tab.proxy != proxy:
            await self.close()
        page = self.page = self.page or await self._open(proxy)
        if reload or not self.is_ready:
            self.is_ready = False
            if await page.lacks_sign_in():
                await self._sign_in(page)
            await page.load()
            self.is_ready = True
        return page

    async def attend(self, challenge: Challenged) -> bool:
        if not self.page:
            return False
        self.is_ready = False
        await handover.attend(self.page, challenge)
        return True

    async def close(self) -> None:
        page, self.page, self.is_ready = self.page, None, False
        if page:
            await page.tab.close()

    async def _open(self, proxy: str | None) -> BoardPage:
        run, settings = self.run, self.run.settings
        is_first_use = not settings["JOBCRAWL_BROWSER_URL"] and not profile_of(settings).exists()
        if is_first_use and run.manners.sign_in_page:
            self._require_person()
        return BoardPage(await Tab.open(settings, proxy), settings, run.manners, self.check, run.gate)

    async def _sign_in(self, page: BoardPage) -> None:
        self._require_person()
        await self.run.gate.admit()
        await page.go(page.sign_in_address)
        await handover.wait_for_person(page, "sign in", f"You are not signed in to {self.run.board}.")

    def _require_person(self) -> None:
        if not person.is_present():
            cause = f"{self.run.board} needs you to sign in, and there is no terminal to ask you at."
            raise handover.Unattended(cause, self.run.board)
