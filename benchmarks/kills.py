"""Fifty kills at random moments, on each backend and each store: python -m benchmarks.kills [KILLS]"""

import itertools
import random
import sys
import tempfile
from pathlib import Path

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.support import kills
from tests.support.servers import ClickHouseServer, RedisServer
from tests.support.shell import Shell


def main(folder, count):
    with (
        Sandbox(Market(seed=5, size=30 * count)) as board,
        RedisServer(folder / "redis") as queue,
        ClickHouseServer(folder / "clickhouse") as server,
    ):
        calm = Shell(folder / "calm")
        calm.env["JOBCRAWL_BASE_URL"] = board.url
        rows, requests = kills.undisturbed(calm, board)
        print(f"Undisturbed: {len(rows)} postings from {requests} requests")
        board.latency = 0.005
        for backend, store in itertools.product(("sqlite", "redis"), ("embedded", "server")):
            shell = Shell(folder / f"{backend}-{store}")
            shell.env |= {
                "JOBCRAWL_BASE_URL": board.url,
                "REDIS_URL": queue.url if backend == "redis" else "",
                "CLICKHOUSE_URL": server.url(backend) if store == "server" else "",
            }
            after, sent, struck = kills.disturbed(
                shell, board, random.Random(backend + store), count, spacing=16
            )
            verdict = "the same rows" if after == rows else "DIFFERENT ROWS"
            print(
                f"{backend}, {store}: {struck} kills, {verdict}, {sent - requests} requests repeated",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 50)
