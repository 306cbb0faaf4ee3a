"""What both checkpoints do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Self

import orjson

from jobcrawl.errors import JobcrawlError
from jobcrawl.items import RunRecord

FORMAT_VERSION = 1
# A request is a strike against it each time its worker dies holding it.
MAX_STRIKES = 5
KILLER = "Every worker that took %s died."  # the request's key


class Task(NamedTuple):
    key: str
    priority: int
    request: str  # JSON
    strikes: int = 0


class Done(NamedTuple):
    key: str
    follow_ups: list[Task]
    counts: dict[str, int]


@dataclass
class Exchange:
    """All that a worker has to say, applied as one change. It also renews the worker's leases."""

    wanted: int = 0
    done: list[Done] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)  # key and cause: these become dead letters
    returned: list[str] = field(default_factory=list)
    added: list[Task] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    holds_nothing: bool = False  # so a lease in its name was granted in an answer that got lost


@dataclass
class Depth:
    queued: int = 0
    leased: int = 0
    dead: int = 0
    last_failure: str = ""
    counts: dict[str, int] = field(default_factory=dict)


@dataclass
class Answer:
    tasks: list[Task]
    depth: Depth
    must_record: bool = False  # nothing is left, and this worker is the one to record the outcome
    result: RunRecord | None = None  # another worker has recorded it


@dataclass
class Header:
    record: RunRecord
    store: str
    max_queued: int | None = None
    by_level: bool = False
    active_at: float = 0  # when a request was last done: retrying dead letters in vain keeps no run alive

    def encode(self) -> str:
        return orjson.dumps(vars(self) | {"version": FORMAT_VERSION}).decode()

    @classmethod
    def decode(cls, text: str | bytes, active_at: float) -> Self:
        fields = orjson.loads(text)
        if fields.pop("version") > FORMAT_VERSION:
            raise JobcrawlError("The checkpoint was written by a newer jobcrawl.", "Upgrade this one.")
        return cls(**fields | {"record": decode_record(fields["record"]), "active_at": active_at})


def decode_record(fields: dict[str, Any]) -> RunRecord:
    times = {name: fields[name] for name in ("since", "started_at", "finished_at") if fields[name]}
    fields |= {name: datetime.fromisoformat(text) for name, text in times.items()}
    return RunRecord(**fields)


@dataclass
class Unfinished:
    """A run as `status` shows it."""

    header: Header
    depth: Depth
    workers: int
    dead_letters: list[str]  # their causes


class Checkpoint(ABC):
    """One worker's hold on one search. A call that raised Outage may be repeated."""

    @abstractmethod
    def find(self) -> Header | None:
        """The search's unfinished run."""

    @abstractmethod
    def create(self, header: Header, seeds: list[Task], replacing: Header | None) -> bool:
        """Start a run and join it, unless another worker has changed what `find` found."""

    @abstractmethod
    def join(self, header: Header) -> bool:
        """Join it unless it is gone. If its end was recorded, its dead letters are queued again."""

    @abstractmethod
    def exchange(self, exchange: Exchange) -> Answer: ...

    @abstractmethod
    def finish(self, result: RunRecord) -> None:
        """Tell the other workers the outcome, and forget the run unless it can be resumed."""

    @abstractmethod
    def leave(self) -> bool:
        """Give back all leases. True if this was the last worker, and no outcome is recorded yet."""

    @abstractmethod
    def close(self) -> None: ...
