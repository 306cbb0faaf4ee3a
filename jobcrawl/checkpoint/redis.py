"""A checkpoint that a fleet shares. redis.lua makes the changes; its keys follow scrapy-redis's."""

import os
import socket
import uuid
from importlib.resources import files
from typing import Any

import orjson
import psutil
from scrapy.settings import BaseSettings
from scrapy_redis import defaults

from jobcrawl import clock
from jobcrawl.checkpoint.contract import (
    KILLER,
    MAX_STRIKES,
    Answer,
    Checkpoint,
    Depth,
    Exchange,
    Header,
    Task,
    Unfinished,
    decode_record,
)
from jobcrawl.errors import Interrupted, JobcrawlError
from jobcrawl.items import FINISHED, RunRecord
from jobcrawl.state.redis import connect, redis_errors
from jobcrawl.state.shared import MONTH

INDEX = "jobcrawl:unfinished"  # checkpoint id -> "<board>:<run id>", the prefix of that run's keys
LEASE_SECONDS = 10


class Withdrawn(Interrupted):
    """The pushed search was finished by other workers while this one was starting."""


def pushed_key(settings: BaseSettings, board: str) -> str:
    return settings.get("REDIS_START_URLS_KEY", defaults.START_URLS_KEY) % {"name": board}


class RedisCheckpoint(Checkpoint):
    def __init__(self, settings: BaseSettings, board: str, checkpoint_id: str) -> None:
        self.settings = settings
        self.board = board
        self.checkpoint_id = checkpoint_id
        self.server = connect(settings)
        self.script = self.server.register_script(files(__package__).joinpath("redis.lua").read_bytes())
        self.worker = f"{socket.gethostname()} {os.getpid()} {uuid.uuid4().hex[:8]}"
        self.lease_seconds: float = LEASE_SECONDS
        self.name = ""
        self.rules: dict[str, Any] = {}

    def _keys(self) -> list[str]:
        spider = {"spider": self.name}
        queue = self.settings.get("SCHEDULER_QUEUE_KEY", defaults.SCHEDULER_QUEUE_KEY) % spider
        seen = self.settings.get("SCHEDULER_DUPEFILTER_KEY", defaults.SCHEDULER_DUPEFILTER_KEY) % spider
        parts = ("tasks", "ranks", "leases", "strikes", "dead", "counts", "workers")
        ours = [f"{self.name}:{part}" for part in parts]
        return [INDEX, f"{self.name}:run", queue, seen, *ours, pushed_key(self.settings, self.board)]

    def _call(self, operation: str, **arguments: Any) -> Any:
        arguments |= self.rules | {
            "name": self.name,
            "checkpoint_id": self.checkpoint_id,
            "worker": self.worker,
            "active_at": clock.now().timestamp(),
            "lease": self.lease_seconds,
            "keep": MONTH,
            "max_strikes": MAX_STRIKES,
            "killer": KILLER,
            "pushed": self.settings["PUSHED_SEARCH"],
        }
        # Lua reads JSON's null as a value that is true.
        given = {name: value for name, value in arguments.items() if value is not None}
        with redis_errors():
            return orjson.loads(self.script(self._keys(), [operation, orjson.dumps(given, default=list)]))

    def describe(self) -> Unfinished | None:
        with redis_errors():
            self.name = (self.server.hget(INDEX, self.checkpoint_id) or b"").decode()
        found = self._call("describe")
        if not found["header"]:
            return None
        header = Header.decode(found["header"], found["active_at"])
        return Unfinished(header, Depth(**found["depth"]), found["workers"], list(found["dead_letters"]))

    def find(self) -> Header | None:
        run = self.describe()
        return run.header if run else None

    def _adopt(self, header: Header) -> None:
        self.name = f"{self.board}:{header.record.run_id}"
        self.rules = {"max_queued": header.max_queued, "by_level": header.by_level}

    def create(self, header: Header, seeds: list[Task], replacing: Header | None) -> bool:
        earlier = self.name
        self._adopt(header)
        created = self._call("create", header=header.encode(), seeds=seeds, replacing=earlier)
        if created == "withdrawn":
            raise Withdrawn("Other workers have finished this search.")
        if created and replacing:
            self._adopt(replacing)
            self._call("drop")
            self._adopt(header)
        return created

    def join(self, header: Header) -> bool:
        self._adopt(header)
        return self._call("join", gone=self._dead_neighbours())

    def _dead_neighbours(self) -> list[str]:
        """Workers of this machine whose process is gone: their leases need not run out first."""
        with redis_errors():
            workers = [worker.decode() for worker in self.server.zrange(f"{self.name}:workers", 0, -1)]
        here = f"{socket.gethostname()} "
        return [
            name for name in workers if name.startswith(here) and not psutil.pid_exists(int(name.split()[-2]))
        ]

    def exchange(self, exchange: Exchange) -> Answer:
        answer = self._call("exchange", **vars(exchange))
        if answer.get("gone"):
            raise Interrupted("Another worker has started this search afresh.")
        if "gone" in answer:
            raise JobcrawlError(
                "Redis has lost the run.",
                "Start Redis with --appendonly yes and no eviction, then run the same command again.",
            )
        result = decode_record(orjson.loads(answer["result"])) if "result" in answer else None
        tasks = [Task(*task) for task in answer.get("tasks", ())]
        return Answer(tasks, Depth(**answer["depth"]), answer.get("must_record", False), result)

    def finish(self, result: RunRecord) -> None:
        self._call("finish", result=orjson.dumps(result).decode(), is_finished=result.outcome in FINISHED)

    def leave(self) -> bool:
        return self._call("leave", gone=self._dead_neighbours())

    def close(self) -> None:
        self.server.close()


def unfinished_runs(settings: BaseSettings) -> list[Unfinished]:
    with redis_errors(), connect(settings) as server:
        index = server.hgetall(INDEX)
    boards = {key.decode(): name.decode().partition(":")[0] for key, name in index.items()}
    runs = [RedisCheckpoint(settings, board, key).describe() for key, board in boards.items()]
    return [run for run in runs if run]
