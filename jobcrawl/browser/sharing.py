"""One browser for all of a home's crawls: each takes a tab, and the last to leave closes it."""

from contextlib import suppress

from filelock import AsyncFileLock, FileLock, Timeout
from scrapy.settings import BaseSettings

from jobcrawl.browser.devtools import BrowserLost, CommandFailed, DevTools
from jobcrawl.browser.launcher import Launcher
from jobcrawl.errors import BadInput, JobcrawlError


class SharedBrowser:
    """A crawl holds a lock file named after its tab, so the tab of a killed crawl can be told from others."""

    devtools: DevTools
    target: str

    def __init__(self, settings: BaseSettings, proxy: str | None) -> None:
        self.proxy = proxy
        self.address = settings["JOBCRAWL_BROWSER_URL"]
        self.launcher = Launcher(settings)
        self._turn = AsyncFileLock(self.launcher.folder / "turn.lock")

    async def join(self) -> None:
        async with self._turn:
            self.devtools = await (self._attach() if self.address else self._reuse_or_start())
            try:
                created = await self.devtools.call("Target.createTarget", url="about:blank", newWindow=True)
                self.target = created["targetId"]
                self._claim = FileLock(self.launcher.folder / f"{self.target}.tab")
                self._claim.acquire()
                await self._close_abandoned_tabs(self.devtools)
            except BaseException:
                await self.devtools.close()
                raise

    async def leave(self) -> None:
        async with self._turn:
            self._claim.release()
            with suppress(BrowserLost):
                others = await self._close_abandoned_tabs(self.devtools)
                if not others and not self.address:
                    await self.launcher.quit(self.devtools)
            await self.devtools.close()

    async def _attach(self) -> DevTools:
        if self.proxy:
            raise BadInput(
                "JOBCRAWL_PROXIES cannot be applied to the running browser of JOBCRAWL_BROWSER_URL.",
                "Unset one of them. That browser can be started with a --proxy-server of its own.",
            )
        # Chrome prints its address as ws://host:port/devtools/..., and people leave out the scheme.
        host = self.address.split("://")[-1].split("/")[0]
        if devtools := await DevTools.connect(f"http://{host}"):
            return devtools
        raise JobcrawlError(
            f"No browser answers at JOBCRAWL_BROWSER_URL ({host.rpartition('@')[2]}).",
            "Start it with --remote-debugging-port and a --user-data-dir of its own, and check any tunnel.",
        )

    async def _reuse_or_start(self) -> DevTools:
        if devtools := await self.launcher.rejoin():
            if self.launcher.uses(self.proxy):
                return devtools
            if await self._close_abandoned_tabs(devtools):
                await devtools.close()
                raise JobcrawlError(
                    "The browser is in use, and does not have this run's proxy setting.",
                    "Let the other crawl end and close its windows, or give both the same proxy.",
                )
            await self.launcher.quit(devtools)
        return await self.launcher.start(self.proxy)

    async def _close_abandoned_tabs(self, devtools: DevTools) -> set[str]:
        """Gives the tabs that remain: other crawls' and the person's own."""
        targets = (await devtools.call("Target.getTargets"))["targetInfos"]
        tabs = {target["targetId"] for target in targets if target["type"] == "page"}
        for claim in self.launcher.folder.glob("*.tab"):
            with suppress(Timeout):
                with FileLock(claim, blocking=False), suppress(CommandFailed):
                    tabs.discard(claim.stem)
                    await devtools.call("Target.closeTarget", targetId=claim.stem)
                claim.unlink(missing_ok=True)
        return tabs
