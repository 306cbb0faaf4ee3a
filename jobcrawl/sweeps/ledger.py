"""What the schedule owes, kept in Redis, so that any number of beats and workers agree on it.

A crawl that falls due gets one entry, which stays until the crawl is over. The entry names the one task
that may run it, and until when. That task keeps moving the time on; once it passes, a beat names a new one.
The broker's own redelivery is not relied on: it cannot tell a long crawl from a dead worker.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import uuid4

import orjson
from scrapy.settings import BaseSettings

from jobcrawl.state.redis import connect, redis_errors
from jobcrawl.sweeps.crawl import Crawl
from jobcrawl.sweeps.model import Sweep
from jobcrawl.sweeps.tethered import GRACE

QUEUE = "jobcrawl.sweeps"
LEASE = GRACE + 10  # seconds; by then a dead worker's crawl has stopped


@dataclass(frozen=True)
class Entry:
    due: float
    until: float = 0
    task_id: str = ""
    state: Literal["waiting", "sent", "running"] = "waiting"
    starts: int = 0
    failures: int = 0


class Ledger:
    def __init__(self, settings: BaseSettings) -> None:
        self.redis = connect(settings)

    @redis_errors()
    def now(self) -> float:
        """Redis's time, which is the same for all machines."""
        seconds, microseconds = self.redis.time()
        return seconds + microseconds / 1e6

    @redis_errors()
    def entry(self, crawl: Crawl) -> Entry | None:
        stored = self.redis.get(_key("owed", crawl))
        return Entry(**orjson.loads(stored)) if stored else None

    @redis_errors()
    def fire(self, crawl: Crawl, sweep: Sweep) -> tuple[float, bool] | None:
        """If it has fallen due, tells one caller when that was, and whether the last firing is still owed."""
        fired, owed = _key("fired", crawl), _key("owed", crawl)

        def transaction(pipe: Any) -> tuple[float, bool] | None:
            now = datetime.fromtimestamp(self.now(), UTC)
            last, is_owed = pipe.get(fired), bool(pipe.exists(owed))
            if last:
                due = sweep.latest_due(datetime.fromisoformat(last.decode()), now)
            else:
                due = now if sweep.every else None
            pipe.multi()
            if due or not last:
                pipe.set(fired, (due or now).isoformat())
            if due and not is_owed:
                pipe.set(owed, orjson.dumps(Entry(due.timestamp())))
            return (due.timestamp(), is_owed) if due else None

        return self.redis.transaction(transaction, fired, owed, value_from_callable=True)

    def assign(self, crawl: Crawl) -> Entry | None:
        """Names a new task for it, if it is owed and no task can be expected to run it."""

        def is_abandoned(entry: Entry) -> bool:
            return entry.until <= self.now() and not (entry.state == "sent" and self.redis.llen(QUEUE))

        return self._change(
            crawl, is_abandoned, lambda entry: self._leased(entry, "sent", task_id=str(uuid4()))
        )

    def start(self, crawl: Crawl, task_id: str) -> Entry | None:
        return self._change(
            crawl,
            lambda entry: entry.task_id == task_id and entry.state == "sent",
            lambda entry: self._leased(entry, "running", starts=entry.starts + 1),
        )

    def renew(self, crawl: Crawl, task_id: str) -> bool:
        return bool(self._change(crawl, _held_by(task_id), lambda entry: self._leased(entry, "running")))

    def put_back(self, crawl: Crawl, task_id: str, wait: float, failures: int) -> None:
        def later(entry: Entry) -> Entry:
            return replace(entry, state="waiting", until=self.now() + wait, failures=failures)

        self._change(crawl, _held_by(task_id), later)

    def settle(self, crawl: Crawl, task_id: str) -> None:
        self._change(crawl, _held_by(task_id), lambda _: None)

    def _leased(self, entry: Entry, state: Any, **changes: Any) -> Entry:
        return replace(entry, state=state, until=self.now() + LEASE, **changes)

    @redis_errors()
    def _change(
        self, crawl: Crawl, condition: Callable[[Entry], bool], change: Callable[[Entry], Entry | None]
    ) -> Entry | None:
        key = _key("owed", crawl)

        def transaction(pipe: Any) -> Entry | None:
            entry = self.entry(crawl)
            if not entry or not condition(entry):
                return None
            pipe.multi()
            if changed := change(entry):
                pipe.set(key, orjson.dumps(changed))
            else:
                pipe.delete(key)
            return changed

        return self.redis.transaction(transaction, key, value_from_callable=True)


def _held_by(task_id: str) -> Callable[[Entry], bool]:
    return lambda entry: entry.task_id == task_id


def _key(kind: str, crawl: Crawl) -> str:
    return f"jobcrawl:sweeps:{kind}:{crawl}"
