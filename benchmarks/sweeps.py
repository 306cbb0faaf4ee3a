"""Two beats and two workers run a sweep every two minutes, and the first firing's worker is killed.

Run it with `python -m benchmarks.sweeps`. It takes up to five minutes.
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
from scrapy.settings import Settings

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.sweeps.crawl import Crawl
from jobcrawl.sweeps.ledger import Ledger
from tests.support.servers import RedisServer, wait_until
from tests.support.shell import Shell

SWEEPS = '[s]\nboards = "51job"\nkeywords = "python"\ncities = "上海"\ncron = "*/2 * * * *"\n'
CRAWL = Crawl("s", "51job", {})


def kill_the_busy_one(workers: list[psutil.Process], sandbox: Sandbox, ledger: Ledger) -> None:
    wait_until(lambda: len(sandbox.calls("51job")) >= 2)
    [busy] = [worker for worker in workers if worker.children()]
    [orphan] = busy.children()
    busy.kill()
    killed_at = time.time()
    wait_until(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE)
    print(f"  its crawl ended {time.time() - killed_at:.1f} s after the worker was killed")
    wait_until(lambda: (entry := ledger.entry(CRAWL)) and entry.starts == 2)
    print(f"  the other worker took it over after {time.time() - killed_at:.1f} s")


def main(folder: Path) -> None:
    (folder / "sweeps.toml").write_text(SWEEPS, encoding="utf-8")
    with (
        RedisServer(folder / "redis") as redis,
        Sandbox(Market(size=500)) as sandbox,
        closing(Shell(folder / "home")) as shell,
    ):
        shell.env |= {"REDIS_URL": redis.url, "JOBCRAWL_BASE_URL": sandbox.url}
        ledger = Ledger(Settings(shell.env))
        command = ["sweep", "--schedule", "-s", "DOWNLOAD_DELAY=1"]
        workers = [psutil.Process(shell.start(*command).pid) for _ in range(2)]
        for firing in (1, 2):
            entry = wait_until(lambda: (entry := ledger.entry(CRAWL)) and entry.starts and entry, 180)
            print(f"Firing {firing} started {time.time() - entry.due:.1f} s after it was due")
            if firing == 1:
                kill_the_busy_one(workers, sandbox, ledger)
            wait_until(lambda: not ledger.entry(CRAWL), 120)
        print(*shell.sql("SELECT outcome, postings, requests FROM runs ORDER BY started_at"), sep="\n")
        print(f"The board saw {len(sandbox.calls('51job'))} requests")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
