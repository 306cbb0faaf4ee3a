import asyncio
import os

import pytest

from jobcrawl.browser.program import find_browser
from jobcrawl.browser.tab import Tab
from jobcrawl.errors import BadInput, JobcrawlError
from tests.support.servers import free_port


@pytest.fixture(autouse=True)
def bare_machine(shell, monkeypatch, tmp_path):
    for name in ("PATH", "HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def install(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\nexit 1\n", encoding="utf-8")
    path.chmod(0o700)
    return str(path)


@pytest.mark.parametrize(
    "place",
    [
        "google-chrome",
        "Microsoft/Edge/Application/msedge.exe",
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
)
def test_a_browser_is_found_in_the_usual_places(project_settings, tmp_path, place):
    path = install(tmp_path / place)
    assert find_browser(project_settings(JOBCRAWL_BROWSER="")) == path


@pytest.mark.parametrize("typed", ["~/my browser", '"~/my browser"', "my browser"])
def test_a_browser_can_be_named(project_settings, tmp_path, typed):
    path = install(tmp_path / "my browser")
    assert find_browser(project_settings(JOBCRAWL_BROWSER=typed)) == path


def test_a_missing_browser_is_told(project_settings):
    with pytest.raises(JobcrawlError, match=r"No Chrome.*JOBCRAWL_BROWSER"):
        find_browser(project_settings(JOBCRAWL_BROWSER=""))
    with pytest.raises(BadInput, match="not a program"):
        find_browser(project_settings(JOBCRAWL_BROWSER="chrome --headless"))


def test_a_browser_that_will_not_start_is_told(project_settings, tmp_path, monkeypatch):
    settings = project_settings(JOBCRAWL_BROWSER=install(tmp_path / "broken"))
    with pytest.raises(JobcrawlError, match=r"needs a screen.*JOBCRAWL_BROWSER_URL"):
        asyncio.run(Tab.open(settings))
    monkeypatch.setenv("DISPLAY", ":0")
    with pytest.raises(JobcrawlError, match="root" if os.geteuid() == 0 else "ended as soon as"):
        asyncio.run(Tab.open(settings))


@pytest.mark.parametrize(
    "address", ["http://127.0.0.1:{}", "http://me:secret@127.0.0.1:{}", "127.0.0.1:x", "["]
)
def test_an_address_with_no_browser_is_told(project_settings, address):
    with pytest.raises(JobcrawlError, match="No browser answers") as caught:
        asyncio.run(Tab.open(project_settings(JOBCRAWL_BROWSER_URL=address.format(free_port()))))
    assert "secret" not in str(caught.value)
