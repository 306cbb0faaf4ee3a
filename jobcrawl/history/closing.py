"""Closes the postings that two complete, full runs of a search have missed in a row."""

from jobcrawl import clock
from jobcrawl.items import RunRecord
from jobcrawl.store.connect import Store
from jobcrawl.store.values import nanoseconds

# Closures by this same run are looked past, so that a repeat gives the same count.
_MISSING = """
SELECT job_id FROM sightings
WHERE board = %(board)s AND kind != 'linked' AND job_id IN (
    SELECT job_id FROM finds WHERE search_id = %(search_id)s
    GROUP BY job_id HAVING NOT max(run_id IN %(missed_by)s)
)
GROUP BY job_id
HAVING maxIf(at, kind = 'seen') < %(unseen_since)s
    AND maxIf(at, is_closed AND run_id != %(run_id)s) < maxIf(at, NOT is_closed)"""


def close_missing(store: Store, record: RunRecord, earlier: list[RunRecord]) -> int:
    """Returns how many postings this run closed."""
    censuses = [run for run in earlier if _saw_everything(run)]
    if not (censuses and _saw_everything(record)):
        return 0
    previous = censuses[-1]
    params = {
        "board": record.board,
        "search_id": record.search_id,
        "run_id": record.run_id,
        "missed_by": (previous.run_id, record.run_id),
        "unseen_since": nanoseconds(previous.started_at),
    }
    closure = {
        "board": record.board,
        "at": nanoseconds(record.finished_at or clock.now()),
        "kind": "missed",
        "is_closed": True,
        "run_id": record.run_id,
    }
    missing = store.query(_MISSING, params)
    store.insert("sightings", [closure | row for row in missing])
    return len(missing)


def _saw_everything(run: RunRecord) -> bool:
    return run.outcome == "complete" and run.kind == "full" and run.is_census
