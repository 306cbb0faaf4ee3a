"""Postings per request on sandbox markets: full runs beside a crawl that only pages, then `since=last`.

Run from the checkout: python -m benchmarks.coverage [SEEDS]
"""

import sys
import tempfile
from math import ceil
from pathlib import Path

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.spiders.driver import SPIDERS, crawl
from tests.support.shell import Shell

SIZES = {"boss": 3000, "51job": 10_000, "zhilian": 1500}
CHANGES = (0.02, 0.4)
DAYS = 7


def run(shell: Shell, sandbox: Sandbox, board: str, **given: object) -> tuple[set[str], int, str]:
    """The ids in the feed of the real command, the requests that the board logged, and how it ended."""
    feed, before = shell.home.parent / "ids.csv", len(sandbox.calls(board))
    options = ("-O", feed, "-s", "FEED_EXPORT_FIELDS=job_id")
    shell.crawl(board, *options, keyword="python", city="上海", JOBCRAWL_BASE_URL=sandbox.url, **given)
    [last] = shell.sql("SELECT kind, outcome FROM runs ORDER BY started_at DESC LIMIT 1")
    ids = set(feed.read_text(encoding="utf-8").split()[1:])
    return ids, len(sandbox.calls(board)) - before, f"{last['kind']}, {last['outcome']}"


def only_paging(sandbox: Sandbox, board: str) -> set[str]:
    spider = type("Paging", (SPIDERS[board],), {"filters": []})
    return crawl(sandbox, spider, city="上海").ids


def measure(board: str, seed: int, shell: Shell) -> None:
    size, refreshes = SIZES[board], CHANGES if SPIDERS[board].has_dates else ()
    market = Market(seed, {board: size}, days_ago=DAYS * len(refreshes))
    with Sandbox(market) as sandbox:
        paged = only_paging(sandbox, board)
        found, full, ending = run(shell, sandbox, board, JOBCRAWL_DAYS_AGO=market.days_ago)
        floor = ceil(size / SPIDERS[board].page_size)
        print(
            f"{board} seed {seed}: {len(found)} of {size} found (paging alone {len(paged)}), "
            f"{full} requests = {full / floor:.2f} x the floor ({ending})"
        )
        for share in refreshes:
            # The last run began a moment after the market's time, so changes start a little later.
            market.days_ago -= 0.1
            changes = market.advance(DAYS - 0.1, added=share / 2, redated=share / 2, edited=0, removed=0)
            listed = {posting.job_id for posting in market.postings(board, city="上海")}
            wanted = listed.intersection(posting.job_id for posting in changes.added + changes.redated)
            found, spent, ending = run(shell, sandbox, board, since="last", JOBCRAWL_DAYS_AGO=market.days_ago)
            print(
                f"    {share:.0%} new or re-dated: {len(found & wanted)} of {len(wanted)} found, "
                f"{spent} requests = {spent / full:.0%} of the full run ({ending})"
            )


if __name__ == "__main__":
    for board in SIZES:
        for seed in range(int(sys.argv[1]) if sys.argv[1:] else 3):
            with tempfile.TemporaryDirectory() as folder:
                measure(board, seed, Shell(Path(folder) / "home"))
