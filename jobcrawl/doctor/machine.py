"""Checks of what a crawl needs besides the board. None of them sends anything to a board."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from jobcrawl.browser.program import ELSEWHERE, find_browser, has_screen
from jobcrawl.browser.sharing import SharedBrowser
from jobcrawl.doctor.findings import Finding
from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.run.numbers import number
from jobcrawl.settings import home_of
from jobcrawl.state.connect import open_state
from jobcrawl.state.redis import connect, redis_errors
from jobcrawl.state.traffic import BUDGETS
from jobcrawl.store.connect import open_store
from jobcrawl.transport.address import check_base_url
from jobcrawl.transport.proxies import proxy_source, read_proxies, without_login

MOST_PROXIES = 50
CONNECT_SECONDS = 5


def check_machine(settings: BaseSettings, default_transport: str) -> Iterator[Finding]:
    checks: dict[str, Callable[[BaseSettings], Finding]] = {
        "settings": _settings,
        "store": _store,
        "redis": _redis,
        "proxies": _proxies,
        "browser": partial(_browser, default_transport=default_transport),
    }
    for subject, check in checks.items():
        try:
            yield check(settings)
        except JobcrawlError as problem:
            yield Finding.of(subject, problem)


def _settings(settings: BaseSettings) -> Finding:
    """A crawl refuses the same mistakes."""
    check_base_url(settings)
    if _transport(settings) not in ("", "http", "browser"):
        raise BadInput(f"JOBCRAWL_TRANSPORT is {_transport(settings)!r}.", "Set it to http or browser.")
    for name in ("DOWNLOAD_DELAY", "JOBCRAWL_DAILY_BUDGET", "JOBCRAWL_OUTAGE_TIMEOUT"):
        if settings[name] != "":
            number(settings, name)
    boards = settings["JOBCRAWL_BASE_URL"].strip() or "the boards themselves"
    return Finding("ok", "settings", f"Searches go to {boards}.")


def _transport(settings: BaseSettings) -> str:
    return settings["JOBCRAWL_TRANSPORT"].strip().lower()


def _store(settings: BaseSettings) -> Finding:
    with open_store(settings) as store:
        [row] = store.query("SELECT version() AS version, (SELECT count() FROM runs) AS runs")
        holds = {None: "no", True: "made-up", False: "real"}[store.is_made_up()]
    place = "at CLICKHOUSE_URL" if settings["CLICKHOUSE_URL"] else f"embedded in {home_of(settings)}"
    return Finding(
        "ok", "store", f"ClickHouse {row['version']} {place}; {row['runs']} runs, {holds} postings."
    )


def _redis(settings: BaseSettings) -> Finding:
    with closing(open_state(settings)) as state:
        state.read(BUDGETS)
    if not settings["REDIS_URL"]:
        return Finding("ok", "redis", "Not used: checkpoints, pace and pauses are kept on this machine.")
    with redis_errors(), connect(settings) as server:
        info = server.info()
    if not info.get("aof_enabled") or (info.get("maxmemory") and info["maxmemory_policy"] != "noeviction"):
        raise JobcrawlError(
            "Redis answers, but could lose unfinished runs and pauses at a restart or when it is full.",
            "Start it with --appendonly yes --maxmemory-policy noeviction.",
        )
    return Finding("ok", "redis", f"Redis {info['redis_version']} answers, and keeps an append-only file.")


def _proxies(settings: BaseSettings) -> Finding:
    if not (source := proxy_source(settings)):
        return Finding("ok", "proxies", "None: requests leave from this machine's own address.")
    listed = read_proxies(source)
    tried = listed[:MOST_PROXIES]
    with ThreadPoolExecutor(len(tried)) as pool:
        dead = [
            without_login(proxy)
            for proxy, is_up in zip(tried, pool.map(_is_up, tried), strict=True)
            if not is_up
        ]
    count = f"{len(tried) - len(dead)} of {len(tried)} accept a connection"
    count += f" ({len(listed):,} are listed)" if listed != tried else ""
    if dead:
        named = ", ".join(dead[:3]) + (" and more" if dead[3:] else "")
        raise JobcrawlError(f"{count}; not {named}.", "Start those, or take them out of JOBCRAWL_PROXIES.")
    return Finding("ok", "proxies", f"{count}; passwords are not tried.")


def _is_up(proxy: str) -> bool:
    address = urlsplit(proxy)
    try:
        socket.create_connection((address.hostname, address.port or 0), CONNECT_SECONDS).close()
    except (OSError, UnicodeError):
        return False
    return True


def _browser(settings: BaseSettings, default_transport: str) -> Finding:
    if settings["JOBCRAWL_BROWSER_URL"]:
        asyncio.run(_attach(settings))
        return Finding("ok", "browser", "The browser at JOBCRAWL_BROWSER_URL opens a tab.")
    try:
        program = find_browser(settings)
    except JobcrawlError as problem:
        transport = _transport(settings) or default_transport
        if settings["JOBCRAWL_BROWSER"] or transport == "browser":
            raise
        return Finding("note", "browser", f"{problem.cause} Only boss and `login` need one.", problem.remedy)
    if not has_screen():
        text = f"{program} is installed, but there is no screen for it."
        return Finding("note", "browser", text, f"For boss and `login`, use a desktop or {ELSEWHERE}.")
    return Finding("ok", "browser", f"{program} is installed.")


async def _attach(settings: BaseSettings) -> None:
    browser = SharedBrowser(settings, proxy_source(settings) or None)
    await browser.join()
    await browser.leave()
