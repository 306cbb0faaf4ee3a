"""What the embedded store costs as it grows.

    python benchmarks/store_scale.py /tmp/1m /tmp/5m     # homes filled by made_up_store.py

Each piece of work runs in a process of its own, and is set beside the same work on a small or empty store.
The one-page runs add their postings to the given homes.
"""

import argparse
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from scrapy.settings import Settings

from jobcrawl import clock
from jobcrawl.history.lookups import described, unlinked
from jobcrawl.history.runs import begin, conclude
from jobcrawl.items import Batch, RunRecord, Sighting
from jobcrawl.store.connect import Store, open_store

PAGE = 30
BATCH = 1000
REPEATS = 5
BY_ID = "SELECT * FROM jobs WHERE job_id = %(job_id)s"
QUERIES = {
    "pay by city": "SELECT city, quantiles(0.25, 0.5, 0.75)(monthly_min) FROM jobs GROUP BY city",
    "last week's changes": "SELECT count() FROM job_changes WHERE changed_at > now() - 7 * 86400",
    "top companies": "SELECT name FROM companies ORDER BY open_postings DESC LIMIT 10",
}


def opened(home: str) -> Store:
    return open_store(Settings({"JOBCRAWL_HOME": home, "CLICKHOUSE_URL": ""}))


def crawl(home: str, postings: int) -> None:
    """The store's part of a crawl, from opening to closing."""
    text = "".join(chr(random.randrange(0x4E00, 0x5200)) for _ in range(100_000))
    row = Sighting(board="51job", job_id="", title="Python开发工程师", city="上海", skills=["Python", "SQL"])
    record = RunRecord(
        run_id=uuid.uuid4().hex, board="51job", search_id="benchmark", arguments={}, started_at=clock.now()
    )
    with opened(home) as store:
        record = begin(store, record, None)
        store.write_run(record)
        for written in range(0, postings, BATCH):
            starts = random.choices(range(99_000), k=min(BATCH, postings - written))
            rows: list[Any] = [
                replace(row, job_id=f"{random.getrandbits(64):016x}", description=text[start : start + 500])
                for start in starts
            ]
            store.write(Batch(run=record, at=clock.now(), made_up=True, rows=rows))
        described(store, "51job", [row.job_id for row in rows[:PAGE]])
        conclude(store, replace(record, outcome="complete", finished_at=clock.now()))
        for _ in unlinked(store, 20_000):
            pass


def ask(home: str, sql: str) -> None:
    with opened(home) as store:
        store.query(sql)


def rows_read_by_id(home: str) -> int:
    with opened(home) as store:
        [posting] = store.query("SELECT job_id FROM sightings LIMIT 1 OFFSET 100000")
        return sum(row["rows"] for row in store.query(f"EXPLAIN ESTIMATE {BY_ID}", posting))


def _measure(work: Callable[..., Any], *args: Any) -> tuple[float, float, float]:
    started, cpu = time.perf_counter(), time.process_time()
    work(*args)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return time.perf_counter() - started, time.process_time() - cpu, peak


def apart(work: Callable[..., Any], *args: Any) -> Any:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, args)


def show(label: str, figures: tuple[float, ...], base: tuple[float, ...] | None = None) -> None:
    ratios = "  " + " ".join(f"{a / b:.2f}x" for a, b in zip(figures, base, strict=True)) if base else ""
    print("{:<44}{:7.2f} s {:7.2f} s of CPU {:6.0f} MB{}".format(label, *figures, ratios), flush=True)


def loading() -> None:
    base = None
    for postings in (50_000, 500_000):
        with tempfile.TemporaryDirectory() as home:
            figures = apart(_measure, crawl, home, postings)
        show(f"storing {postings:,} postings", figures, base)
        base = figures


def growth(home: str) -> None:
    with tempfile.TemporaryDirectory() as empty:
        pairs = [[apart(_measure, crawl, place, PAGE) for place in (empty, home)] for _ in range(REPEATS)]
    base, figures = (
        tuple(map(statistics.median, zip(*runs, strict=True))) for runs in zip(*pairs, strict=True)
    )
    show("one page, empty store", base)
    show(f"one page, {home}", figures, base)
    print(f"one posting by id, {home}: {apart(rows_read_by_id, home):,} rows read")
    for name, sql in QUERIES.items():
        show(f"{name}, {home}", apart(_measure, ask, home, sql))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("homes", nargs="*", help="without any, storing 50,000 and 500,000 postings is timed")
    homes = parser.parse_args().homes
    for home in homes:
        growth(home)
    if not homes:
        loading()


if __name__ == "__main__":
    main()
