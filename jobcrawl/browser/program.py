"""Finds the person's Chrome, Edge or Chromium."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput, JobcrawlError

ON_PATH = (
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
    "chromium",
    "chromium-browser",
)
ON_WINDOWS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
ELSEWHERE = "set JOBCRAWL_BROWSER_URL to a browser on another machine (see docs/browser.md)"


def find_browser(settings: BaseSettings) -> str:
    # Windows' "Copy as path" adds the quotes.
    if named := settings["JOBCRAWL_BROWSER"].strip('"'):
        if program := shutil.which(str(Path(named).expanduser())):
            return program
        raise BadInput(
            f"JOBCRAWL_BROWSER is {named}, which is not a program.",
            "Give the path of Chrome, Edge or Chromium, with no options, or unset it.",
        )
    for candidate in (*ON_PATH, *map(str, _usual_places())):
        if program := shutil.which(candidate):
            return program
    raise JobcrawlError(
        "No Chrome, Edge or Chromium was found.",
        f"Install one, set JOBCRAWL_BROWSER to its path, or {ELSEWHERE}.",
    )


def has_screen() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _usual_places() -> Iterator[Path]:
    roots = list(filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))))
    for program in ON_WINDOWS:
        yield from (Path(root, program) for root in roots)
    for name in ON_MACOS:
        for root in (Path("/"), Path.home()):
            yield root / f"Applications/{name}.app/Contents/MacOS/{name}"
