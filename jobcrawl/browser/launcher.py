"""Starts the browser on jobcrawl's own profile, and finds it again from any process."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

import orjson
import psutil
from scrapy.settings import BaseSettings

from jobcrawl.browser.devtools import BrowserLost, DevTools
from jobcrawl.browser.program import ELSEWHERE, find_browser, has_screen
from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.settings import home_of
from jobcrawl.state.sqlite import file_errors

START_SECONDS = 60
QUIT_SECONDS = 15


def profile_of(settings: BaseSettings) -> Path:
    return home_of(settings) / "browser" / "profile"


class Launcher:
    """Its callers take turns, because a profile can be open in one browser only."""

    def __init__(self, settings: BaseSettings) -> None:
        self.settings = settings
        self.profile = profile_of(settings)
        self.folder = self.profile.parent
        with file_errors(self.folder):
            home_of(settings).mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
        self.record = self.folder / "launch.json"
        self.child: subprocess.Popen[bytes] | None = None

    async def start(self, proxy: str | None) -> DevTools:
        port = _free_port()
        command = [
            find_browser(self.settings),
            *self._marks(port),
            *_proxy_options(proxy),
            "--no-startup-window",
            "--no-first-run",
            "--no-default-browser-check",
        ]
        with file_errors(self.folder):
            self.profile.mkdir(mode=0o700, exist_ok=True)
            # Written first, so that a browser is found again however early its crawl is killed.
            self.record.write_bytes(orjson.dumps({"port": port, "proxy": _digest(proxy)}))
        quiet = subprocess.DEVNULL
        try:
            self.child = subprocess.Popen(
                command,
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                # Ctrl-C must not reach it: another crawl may be using it, and it has cookies to save.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise BadInput(
                f"{command[0]} cannot be run: {error.strerror}.", "Set JOBCRAWL_BROWSER to a browser's path."
            ) from None
        if devtools := await self.rejoin():
            return devtools
        raise self._why_it_ended(command[0])

    async def rejoin(self) -> DevTools | None:
        """The browser that was started last, if it still runs."""
        deadline = time.monotonic() + START_SECONDS
        while self._is_running():
            if devtools := await DevTools.connect(f"http://127.0.0.1:{self._launch()['port']}"):
                return devtools
            if time.monotonic() > deadline:
                raise JobcrawlError(
                    f"The browser has not answered in {START_SECONDS} seconds.",
                    f"End the browser that uses the profile {self.profile}, and run the command again.",
                )
            await asyncio.sleep(0.05)
        return None

    def uses(self, proxy: str | None) -> bool:
        return self._launch().get("proxy") == _digest(proxy)

    async def quit(self, devtools: DevTools) -> None:
        """Only a browser that is asked to quit writes its newest cookies to the profile."""
        with suppress(BrowserLost):
            await devtools.call("Browser.close")
        await devtools.close()
        deadline = time.monotonic() + QUIT_SECONDS
        while self._is_running() and time.monotonic() < deadline:
            await asyncio.sleep(0.05)

    def _launch(self) -> dict[str, str]:
        try:
            return orjson.loads(self.record.read_bytes())
        except (FileNotFoundError, orjson.JSONDecodeError):
            return {}

    def _marks(self, port: int | str) -> list[str]:
        return [f"--user-data-dir={self.profile}", f"--remote-debugging-port={port}"]

    def _is_running(self) -> bool:
        if self.child and self.child.poll() is None:
            return True
        # By its command line, since the port alone may by now belong to somebody else's browser.
        marks = self._marks(self._launch().get("port", "none"))
        lines = (" ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
        return any(all(mark in line for mark in marks) for line in lines)

    def _why_it_ended(self, program: str) -> JobcrawlError:
        if not has_screen():
            return JobcrawlError(
                "The browser needs a screen, and there is none here.",
                f"Run this on a desktop, or {ELSEWHERE}.",
            )
        if sys.platform != "win32" and os.geteuid() == 0:
            remedy = "Chrome does not run as root: use an ordinary account."
        else:
            remedy = f"Close any window that uses the profile {self.profile}, or start it by hand to see why."
        return JobcrawlError(f"The browser {program} ended as soon as it was started.", remedy)


def _proxy_options(proxy: str | None) -> list[str]:
    if not proxy:
        return []
    parts = urlsplit(proxy)
    # The password stays off the command line, which every user of the machine can read.
    server = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return [f"--proxy-server={server}", "--proxy-bypass-list=<-loopback>"]


def _digest(proxy: str | None) -> str:
    return sha256((proxy or "").encode()).hexdigest()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
