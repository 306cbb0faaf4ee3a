"""Times the report and the exports on a store that made_up_store.py filled.

    JOBCRAWL_HOME=/tmp/big python benchmarks/answers.py query html csv parquet

Each job runs in a process of its own, so that its peak memory is its own. Start-up is not timed. `query` is
the yardstick: pay quartiles by city, the best of three. On a busy machine, compare the processor's seconds.
"""

import argparse
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.settings import Settings

from jobcrawl.analysis.export import write_export
from jobcrawl.analysis.report import write_report
from jobcrawl.store.connect import Store, open_store

JOBS = ("query", "html", "csv", "parquet", "jsonl", "xlsx")
QUARTILES = (
    "SELECT city, quantilesExact(0.25, 0.5, 0.75)((monthly_min + monthly_max) / 2) FROM jobs GROUP BY city"
)


def timed(store: Store, job: str, folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    wall, processor = time.perf_counter(), time.process_time()
    if job == "query":
        store.query(QUARTILES)
    else:
        (write_report if job == "html" else write_export)(store, folder / f"answers.{job}")
    return time.perf_counter() - wall, time.process_time() - processor


def measured(job: str) -> tuple[float, float, int]:
    settings = Settings()
    settings.setmodule("jobcrawl.settings")
    with open_store(settings) as store, TemporaryDirectory() as folder:
        store.query("SELECT 1")
        wall, processor = min(timed(store, job, Path(folder)) for _ in range(3 if job == "query" else 1))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return wall, processor, peak >> (20 if sys.platform == "darwin" else 10)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    jobs = parser.parse_args().jobs
    if not (os.environ.get("JOBCRAWL_HOME") or os.environ.get("CLICKHOUSE_URL")):
        parser.error("set JOBCRAWL_HOME or CLICKHOUSE_URL to the made-up store")
    first = None
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for job, (wall, processor, megabytes) in zip(jobs, pool.map(measured, jobs), strict=True):
            first = first or (wall, processor)
            print(
                f"{job:8}{wall:7.2f} s ({wall / first[0]:.1f}x)   processor {processor:6.2f} s "
                f"({processor / first[1]:.1f}x)   peak {megabytes:,} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
