"""Five workers at DOWNLOAD_DELAY=0.5, as the board's own log shows them: python -m benchmarks.pace"""

import tempfile
from itertools import pairwise
from pathlib import Path

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.support.servers import RedisServer
from tests.support.shell import Shell

SEARCH = {"keyword": "python", "city": "上海", "details": "true"}


def main(folder):
    with Sandbox(Market(size=60)) as board, RedisServer(folder / "redis") as queue:
        shell = Shell(folder / "home")
        shell.env |= {"JOBCRAWL_BASE_URL": board.url, "REDIS_URL": queue.url}
        for worker in [shell.start_crawl("boss", "-s", "DOWNLOAD_DELAY=0.5", **SEARCH) for _ in range(5)]:
            shell.finish(worker)
    gaps = [later.time - earlier.time for earlier, later in pairwise(board.log)]
    print(
        f"{len(board.log)} requests, {len(gaps) / sum(gaps):.2f} a second, at least {min(gaps):.2f} s apart"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
