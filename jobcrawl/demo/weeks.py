"""Replays weekly crawls of a changing, made-up market, up to today."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from scrapy.settings import Settings

from jobcrawl.errors import JobcrawlError
from jobcrawl.items import RunRecord
from jobcrawl.run.process import run_spider
from jobcrawl.sandbox.market import TEN_CITIES, Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.sandbox.shares import BOARDS
from jobcrawl.state import traffic
from jobcrawl.state.connect import open_state

KEYWORDS = ("python", "AI")
POSTINGS = {"boss": 700, "51job": 900, "zhilian": 500}
BLOCKED_BOARD, BLOCKED_WEEK = "zhilian", 1
REQUESTS_BEFORE_BLOCK = 5


def market_of(weeks: int) -> Market:
    return Market(size=POSTINGS, cities=TEN_CITIES, keywords=KEYWORDS, days_ago=7 * (weeks - 1))


def replay(settings: Settings, sandbox: Sandbox, weeks: int) -> Iterator[list[RunRecord]]:
    """Each week's runs. In the second week, one board blocks its crawl."""
    for week in range(weeks):
        if week:
            sandbox.market.advance(7)
        if week == BLOCKED_WEEK:
            sandbox.refuse(BLOCKED_BOARD, "ban", after=REQUESTS_BEFORE_BLOCK)
        with _clock_set_back(sandbox.market.days_ago):
            runs = [_crawl(settings, board) for board in BOARDS]
        sandbox.heal()
        # A pause runs out by the real clock, on which no week has passed.
        with closing(open_state(settings)) as state:
            state.update(f"traffic:{BLOCKED_BOARD}", traffic.lift)
        yield runs


@contextmanager
def _clock_set_back(days: float) -> Iterator[None]:
    os.environ["JOBCRAWL_DAYS_AGO"] = str(days)
    try:
        yield
    finally:
        del os.environ["JOBCRAWL_DAYS_AGO"]


def _crawl(settings: Settings, board: str) -> RunRecord:
    spider = run_spider(settings, board, {"keyword": ",".join(KEYWORDS), "city": ",".join(TEN_CITIES)})
    if spider.was_signalled:
        raise KeyboardInterrupt
    end = spider.run.result or spider.run.halt.problem
    if end.outcome == "failed":
        raise JobcrawlError(f"The demo's crawl of {board} failed. {end.cause}", end.remedy)
    return end
