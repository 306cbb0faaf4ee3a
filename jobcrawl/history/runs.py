"""A run's place among the earlier runs of its search."""

from dataclasses import replace
from datetime import datetime
from typing import Literal

from jobcrawl.history import canary
from jobcrawl.history.closing import close_missing
from jobcrawl.items import FINISHED, GAPS, RunRecord
from jobcrawl.store.connect import Store
from jobcrawl.store.run_log import record_of

_COUNTS = """
SELECT count() AS postings, countIf(is_new) AS new_postings FROM (
    SELECT minIf(at, run_id = %(run_id)s) = min(at) AS is_new FROM sightings
    WHERE board = %(board)s AND kind = 'seen'
        AND job_id IN (SELECT job_id FROM finds WHERE search_id = %(search_id)s AND run_id = %(run_id)s)
    GROUP BY cityHash64(job_id)
)"""


def begin(store: Store, record: RunRecord, since: datetime | Literal["last"] | None) -> RunRecord:
    """The record with `since`, `kind` and `is_baseline` filled in. Nothing is written."""
    earlier = _finished_before(record, runs_of(store, record.search_id))
    start = _last_gapless_start(earlier) if since == "last" else since
    # The first full run after mere refreshes also meets postings that were there all along.
    has_forerunner = any(run.outcome != "suspect" and (start or run.kind == "full") for run in earlier)
    return replace(record, since=start, kind="refresh" if start else "full", is_baseline=not has_forerunner)


def conclude(store: Store, record: RunRecord) -> RunRecord:
    """Counts, judges and records a run that has stopped. A run that is already finished stays as it was."""
    runs = runs_of(store, record.search_id)
    for run in runs:
        if run.run_id == record.run_id and run.outcome in FINISHED:
            return run
    keys = {"board": record.board, "search_id": record.search_id, "run_id": record.run_id}
    record = replace(record, **store.query(_COUNTS, keys)[0])
    earlier = _finished_before(record, runs)
    if record.outcome in ("complete", "partial"):
        record = canary.judged(store, record, earlier)
    record = replace(record, closed_postings=close_missing(store, record, earlier))
    store.write_run(record)
    return record


def runs_of(store: Store, search_id: str) -> list[RunRecord]:
    """Oldest first."""
    sql = "SELECT * FROM run_log FINAL WHERE search_id = %(search_id)s ORDER BY started_at_ns"
    return [record_of(row) for row in store.query(sql, {"search_id": search_id})]


def left_no_gap(run: RunRecord) -> bool:
    """It is complete, or lacks only postings that no filter finds and that a repeat would miss again."""
    gaps = sum(run.counts.get(name, 0) for name in GAPS)
    is_only_lossy = run.outcome == "partial" and 0 < gaps == run.counts.get("slices_lossy")
    return run.outcome == "complete" or is_only_lossy


def _finished_before(record: RunRecord, runs: list[RunRecord]) -> list[RunRecord]:
    return [
        run
        for run in runs
        if run.outcome in FINISHED and run.run_id != record.run_id and run.started_at <= record.started_at
    ]


def _last_gapless_start(runs: list[RunRecord]) -> datetime | None:
    start = None
    for run in runs:
        reaches_back = run.kind == "full" or (start and run.since and run.since <= start)
        if reaches_back and left_no_gap(run):
            start = run.started_at
    return start
