"""The leases that this worker holds, on their way from granted to acknowledged."""

from collections import deque
from dataclasses import dataclass, field

from jobcrawl.checkpoint.contract import Done, Exchange, Task

# Bounds memory while the store is away.
MAX_UNWRITTEN_ROWS = 10_000
MAX_HELD = 1024
# A request whose workers have died this often is worked on alone, so that the next death blames no other.
SUSPECT_STRIKES = 2


@dataclass(slots=True)
class Lease:
    key: str
    follow_ups: list[Task] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    rows: int = 0
    is_settled: bool = False


class Ledger:
    def __init__(self, concurrency: int) -> None:
        self.concurrency = concurrency
        # What a kill makes us repeat: one request at a board's pace, and room to write in batches when fast.
        self.max_held = min(concurrency**2, max(MAX_HELD, concurrency))
        self.held = 0
        self.ready: deque[Task] = deque()
        self.unwritten: list[Lease] = []
        self.unwritten_rows = 0
        self.report = Exchange()
        self.holds_suspect = False

    @property
    def room(self) -> int:
        """How many more leases are wanted."""
        if self.unwritten_rows >= MAX_UNWRITTEN_ROWS:
            return 0
        if self.holds_suspect:
            return 0 if self.held else 1
        return max(min(self.max_held - self.held, 4 * self.concurrency - len(self.ready)), 0)

    def receive(self, tasks: list[Task]) -> None:
        if not tasks:
            return
        suspect = next((task for task in tasks if task.strikes >= SUSPECT_STRIKES), None)
        self.holds_suspect = suspect is not None
        kept = tasks if suspect is None else [] if self.held else [suspect]
        self.report.returned += [task.key for task in tasks if task not in kept] if suspect else []
        self.ready += kept
        self.held += len(kept)

    def finish(self, lease: Lease) -> None:
        lease.is_settled = True
        self.unwritten.append(lease)
        self.unwritten_rows += lease.rows

    def fail(self, lease: Lease, cause: str) -> None:
        lease.is_settled = True
        self.held -= 1
        self.report.failed.append((lease.key, cause))

    def acknowledge(self, written: list[Lease]) -> None:
        self.held -= len(written)
        self.unwritten_rows -= sum(lease.rows for lease in written)
        self.report.done += [Done(lease.key, lease.follow_ups, lease.counts) for lease in written]

    def take_report(self, *, wants_more: bool) -> Exchange:
        report, self.report = self.report, Exchange()
        report.wanted = self.room if wants_more else 0
        report.holds_nothing = not self.held
        return report
