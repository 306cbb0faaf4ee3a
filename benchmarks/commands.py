"""Commands from start to exit, on an empty store and a large one: python -m benchmarks.commands HOME

HOME is a store that made_up_store.py has filled. Each figure is the median of seven interleaved runs.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.__main__ import measure
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.support.shell import Shell

ROUNDS = 7
ONE_PAGE = ["crawl", "51job", "-a", "keyword=python", "-a", "city=上海", "-s", "DOWNLOAD_DELAY=0"]


def compare(commands):
    """Each is a label with its module, arguments and environment. Ratios are to the first."""
    seconds = {label: [] for label in commands}
    for _ in range(ROUNDS):
        for label, (module, environment) in commands.items():
            seconds[label].append(measure(module, os.environ | environment)[1])
    medians = {label: statistics.median(times) for label, times in seconds.items()}
    for label, median in medians.items():
        print(f"{label:28}{median:6.2f} s{median / next(iter(medians.values())):6.2f}x", flush=True)


def main(empty, large):
    with Sandbox(Market(size=90)) as board:
        small, big = (Shell(home).env | {"JOBCRAWL_BASE_URL": board.url} for home in (empty, large))
        compare(
            {
                "one page, empty store": (["jobcrawl", *ONE_PAGE], small),
                "one page, large": (["jobcrawl", *ONE_PAGE], big),
            }
        )
    # Outside the checkout, Scrapy finds no project.
    os.chdir(empty)
    quick = {name: (["jobcrawl", name], big) for name in ("--help", "status", "cities", "doctor")}
    compare({"scrapy version": (["scrapy", "version"], {})} | quick)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), Path(sys.argv[1]).absolute())
