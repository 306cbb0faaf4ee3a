"""Progress and alerts, on a real crawler that is not started."""

import asyncio
import io
import logging
import sys

import pytest
from scrapy.crawler import Crawler
from scrapy.statscollectors import MemoryStatsCollector

from jobcrawl import clock
from jobcrawl.checkpoint.contract import Depth
from jobcrawl.errors import Interrupted, Outage, OutOfBudget
from jobcrawl.extensions import progress
from jobcrawl.extensions.alerts import STALL_SECONDS, Alerts
from jobcrawl.extensions.progress import Progress
from jobcrawl.items import Batch, RunRecord, Sighting
from jobcrawl.replies import Refused
from jobcrawl.spiders.job51 import Job51Spider
from jobcrawl.spiders.site import SiteSpider
from jobcrawl.store.connect import open_store
from tests.support.servers import wait_until


class Terminal(io.StringIO):
    def isatty(self):
        return True


def record(run_id):
    return RunRecord(run_id=run_id, board="51job", search_id="s", arguments={}, started_at=clock.now())


@pytest.fixture
def new_crawler(project_settings, receiver):
    def make():
        settings = project_settings(JOBCRAWL_ALERTS=receiver.url, JOBCRAWL_DAILY_BUDGET=150)
        crawler = Crawler(Job51Spider, settings)
        crawler.stats = MemoryStatsCollector(crawler)
        crawler.spider = Job51Spider.from_crawler(crawler, keyword="python")
        run = crawler.spider.run
        run.record = record("this")
        run.depth = Depth(queued=7, counts={"slices_planned": 5, "slices_done": 2})
        return crawler

    return make


def test_the_status_line(new_crawler, caplog):
    caplog.set_level(logging.INFO)
    watcher = Progress(new_crawler())
    counts = {"status/500": 1, "status/200": 9, "depth/10": 4, "depth/2": 6}
    watcher.stats.set_stats({f"responses/{key}": count for key, count in counts.items()})
    watcher.stats.set_value("postings/seen", 1200)
    watcher.stats.set_value("errors/count", 1)
    watcher.run.gate.sent, watcher.run.gate.spent_today, watcher.run.waiting_for = 10, 40, "the store"
    watcher.last_line = (watcher.last_line[0] - 600, 0)
    watcher.log_status()
    assert caplog.messages[-1] == (
        "51job: 1,200 postings, 10 requests (40 of 150 today), 3 slices left, 7 queued, 1 requests/min, "
        "1 errors; by status 200:9 500:1; by depth 2:6 10:4; waiting for the store"
    )


def test_a_terminal_shows_as_new_what_only_this_run_has_stored(each_store, new_crawler, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "LOOK_UP_SECONDS", 0.01)
    watcher = Progress(new_crawler())
    run = watcher.run
    run.waiting_for = "[bold]\x1b]0;x"

    async def watch():
        watcher.opened()
        while run.recent_ids is None:
            await asyncio.sleep(0)
        run.recent_ids += ["a", "b", "c"]
        await asyncio.to_thread(wait_until, lambda: "(2 new)" in screen.getvalue())
        await watcher.stopped()

    with open_store(run.settings) as run.store:
        for run_id, job_ids in (("earlier", "a"), ("this", "ab")):
            rows = [Sighting(board="51job", job_id=job_id) for job_id in job_ids]
            run.store.write(Batch(run=record(run_id), at=clock.now(), made_up=True, rows=rows))
        asyncio.run(watch())
    assert "3 slices left" in screen.getvalue()
    assert r"waiting for [bold]\x1b]0;x" in screen.getvalue()
    assert sys.stderr is screen


def close_with(crawler, problem):
    crawler.spider.run.stop(problem)
    asyncio.run(Alerts(crawler).closed())


def test_a_failure_is_told_once_however_many_workers_meet_it(new_crawler, receiver):
    for _ in range(2):
        close_with(new_crawler(), Outage("ClickHouse is away.", "Start it."))
    [(_, alert)] = receiver.received
    assert alert["title"].endswith("): failed")
    assert alert["message"] == "ClickHouse is away.\nStart it."


def test_each_site_that_refuses_is_news(project_settings, receiver):
    for host in ("a.example", "b.example"):
        crawler = Crawler(SiteSpider, project_settings(JOBCRAWL_ALERTS=receiver.url))
        crawler.spider = SiteSpider.from_crawler(crawler, start_urls=host)
        close_with(crawler, Refused("HTTP 403"))
    assert len(receiver.received) == 2


@pytest.mark.parametrize("problem", [Interrupted("Stopped."), OutOfBudget("Spent.")])
def test_an_ordinary_stop_is_no_news(problem, new_crawler, receiver):
    close_with(new_crawler(), problem)
    assert receiver.received == []


def test_a_run_is_stalled_only_if_no_worker_moves(new_crawler, receiver):
    alerts = Alerts(new_crawler())
    alerts.look_for_stall()
    alerts.moved_at -= 3 * STALL_SECONDS
    alerts.run.depth.counts["requests"] = 1
    alerts.look_for_stall()
    alerts.moved_at -= 2 * STALL_SECONDS
    alerts.run.waiting_for = "a proxy to cool down"
    alerts.look_for_stall()
    [(_, alert)] = wait_until(lambda: receiver.received)
    assert alert["message"].startswith("Nothing has been fetched for 20 minutes. It is waiting for a proxy")
