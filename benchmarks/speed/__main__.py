"""jobcrawl beside the usual stack, Crawlee and a bare loop: python -m benchmarks.speed [WORK ...]

Runs are interleaved, and timed from the start of the process to its exit. Crawlee runs if it is installed.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import redis
from clickhouse_driver import Client

from benchmarks.speed.board import POSTINGS
from tests.support.servers import ClickHouseServer, RedisServer, free_port, is_listening, wait_until
from tests.support.shell import Shell

CONCURRENCY = 32
SIZES = {"boss": 27_000, "51job": 90_000, "site": 0}


@dataclass
class Figures:
    stored: int
    seconds: float
    cpu: float
    megabytes: float


class Bench:
    def __init__(self, folder, base, queue, store):
        self.folder, self.base, self.queue, self.store = folder, base, queue, store
        self.clickhouse = Client.from_url(store.url("system"))

    def run(self, crawler, work, size):
        shutil.rmtree(self.folder / "home", ignore_errors=True)
        redis.Redis.from_url(self.queue.url).flushall()
        self.clickhouse.execute("DROP DATABASE IF EXISTS jobcrawl")
        self.clickhouse.execute("CREATE DATABASE jobcrawl")
        shell = Shell(self.folder / "home")
        shell.env["JOBCRAWL_BASE_URL"] = self.base
        if work == "boss" or crawler == "stock":
            shell.env |= {"REDIS_URL": self.queue.url, "CLICKHOUSE_URL": self.store.url()}
        output, *usage = measure(self.command(crawler, work, size), os.environ | shell.env)
        if crawler == "jobcrawl":
            rows = "pages WHERE status = 200" if work == "site" else "jobs WHERE description != ''"
            # In a process of its own: a child's peak memory starts from its parent's size.
            stored = shell.sql(f"SELECT count() AS n FROM {rows}")[0]["n"]
        elif crawler == "stock":
            stored = self.clickhouse.execute("SELECT count() FROM jobcrawl.stock")[0][0]
        else:
            stored = int(output)
        return Figures(stored, *usage)

    def command(self, crawler, work, size):
        keywords = ",".join(f"kw{n:04}" for n in range(round(size / POSTINGS.get(work, 1))))
        rivals = [work, self.base, str(CONCURRENCY), keywords]
        if crawler == "stock":
            return ["benchmarks.speed.stock", *rivals]
        if crawler != "jobcrawl":
            return ["benchmarks.speed.peers", crawler, *rivals]
        asked = [f"start_urls={self.base}/docs/index.html"] if work == "site" else [f"keyword={keywords}"]
        asked += ["details=true"] * (work == "boss")
        settings = [f"CONCURRENT_REQUESTS{scope}={CONCURRENCY}" for scope in ("", "_PER_DOMAIN")]
        options = [f"-a{each}" for each in asked] + [f"-s{each}" for each in [*settings, "DOWNLOAD_DELAY=0"]]
        return ["jobcrawl", "crawl", work, *options]


def measure(module, environment):
    """Its output, wall seconds, CPU seconds and peak megabytes."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", *module], env=environment, stdout=output, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        output.seek(0), log.seek(0)
        if status:
            sys.exit(log.read().decode()[-3000:])
        return output.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


@contextmanager
def bench():
    port = free_port()
    board = subprocess.Popen([sys.executable, "-m", "benchmarks.speed.board", str(port)])
    try:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            with RedisServer(folder / "redis") as queue, ClickHouseServer(folder / "clickhouse") as store:
                wait_until(lambda: is_listening(port), 180)
                yield Bench(folder, f"http://127.0.0.1:{port}", queue, store)
    finally:
        board.kill()


def compare(title, entrants, rounds):
    """Prints the medians. The first entrant is the one that the others' rates are divided by."""
    runs = {name: [] for name in entrants}
    for _ in range(rounds):
        for name, run in entrants.items():
            runs[name].append(run())
    print(f"\n{title}\n{'':10}{'stored':>9}{'seconds':>9}{'a second':>10}{'ratio':>7}{'CPU s':>7}{'MB':>6}")
    first = None
    for name, figures in runs.items():
        median = Figures(
            *map(statistics.median, zip(*(vars(each).values() for each in figures), strict=True))
        )
        rate = median.stored / median.seconds
        first = first or rate
        print(
            f"{name:10}{median.stored:9,.0f}{median.seconds:9.2f}{rate:10,.0f}{rate / first:7.2f}"
            f"{median.cpu:7.1f}{median.megabytes:6.0f}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", help="boss, 51job, site, scale (default: all)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", help="crawlers, such as stock,jobcrawl")
    options = parser.parse_args()
    with bench() as stand:
        for work in options.works or [*SIZES, "scale"]:
            if work == "scale":
                entrants = {f"{n:,}": partial(stand.run, "jobcrawl", "51job", n) for n in (50_000, 500_000)}
            else:
                peers = [] if work == "site" else [name for name in ("crawlee", "aiohttp") if find_spec(name)]
                names = options.only.split(",") if options.only else ["stock", "jobcrawl", *peers]
                entrants = {name: partial(stand.run, name, work, SIZES[work]) for name in names}
            compare(work, entrants, options.rounds)


if __name__ == "__main__":
    main()
