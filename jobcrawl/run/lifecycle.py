"""Starting or resuming a run, and recording how it ended."""

import logging
import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from jobcrawl import clock
from jobcrawl.checkpoint.contract import Checkpoint, Header, Task
from jobcrawl.errors import JobcrawlError
from jobcrawl.history.runs import begin, conclude
from jobcrawl.items import Outcome, RunRecord
from jobcrawl.run.consent import require_consent
from jobcrawl.run.current import Run
from jobcrawl.run.halt import Lane
from jobcrawl.state.shared import Document
from jobcrawl.store.connect import open_store

logger = logging.getLogger(__name__)

IDLE_LIMIT = timedelta(days=3)
REMEMBERED_RUNS = 10


async def open_run(run: Run, checkpoint: Checkpoint, lane: Lane, seeds: Callable[[], list[Task]]) -> None:
    """Join the search's unfinished run, or start one."""
    # To the person who has just typed the command, a server that is away is an error at once.
    run.halt.patience = run.patience if run.settings["PUSHED_SEARCH"] else 0
    require_consent(run.settings, run.board, run.manners.notice)
    found = await lane.call(checkpoint.find)
    run.store = await run.store_lane.call(open_store, run.settings)
    fresh = run.search.fresh
    while True:
        reason = _reason_to_start(found, fresh)
        if found and not reason:
            _require_same_store(found, run)
            run.record = found.record
            if await lane.call(checkpoint.join, found):
                logger.info("Resuming the run that began on %s.", _local(found))
                await _remember(run, None)
                break
        else:
            run.record = await run.in_store(begin, _new_record(run), run.search.since)
            header = Header(run.record, run.store.identity, run.search.max_queued, run.search.by_level)
            if await lane.call(checkpoint.create, header, seeds(), found):
                logger.info("Starting a new run: %s.", reason)
                break
        # Another worker started or finished the run just now.
        found, fresh = await lane.call(checkpoint.find), False
    run.halt.patience = run.patience
    running = replace(run.record, cause="It is still running, or was killed.")
    await run.store_lane.call(run.store.write_run, running)


def _reason_to_start(found: Header | None, fresh: bool) -> str:
    if not found:
        return "this search has no unfinished one"
    if fresh:
        return "fresh=true drops the unfinished one"
    if clock.now().timestamp() - found.active_at > IDLE_LIMIT.total_seconds():
        return f"the unfinished one of {_local(found)} has been idle for over {IDLE_LIMIT.days} days"
    return ""


def _require_same_store(found: Header, run: Run) -> None:
    if found.store != run.store.identity:
        raise JobcrawlError(
            "This search has an unfinished run that writes to another store.",
            "Give every worker the same CLICKHOUSE_URL, or start again with -a fresh=true.",
        )


def _local(header: Header) -> str:
    return f"{header.record.started_at.astimezone():%Y-%m-%d %H:%M}"


def _new_record(run: Run) -> RunRecord:
    return RunRecord(
        run_id=uuid.uuid4().hex,
        board=run.board,
        search_id=run.search.search_id(run.board),
        arguments=run.search.arguments,
        is_census=run.search.is_census,
        started_at=clock.now(),
    )


def ended(run: Run, outcome: Outcome, cause: str, remedy: str) -> RunRecord:
    counts = dict(run.depth.counts)
    return replace(
        run.record,
        outcome=outcome,
        cause=cause,
        remedy=remedy,
        finished_at=clock.now(),
        requests=counts.pop("requests", 0),
        counts=counts,
        postings=run.crawler.stats.get_value("postings/seen", 0),
    )


async def record_outcome(run: Run, record: RunRecord) -> RunRecord:
    from jobcrawl.analysis.vacancies import link_vacancies

    await run.in_store(link_vacancies)
    concluded = await run.in_store(conclude, record)
    await _remember(run, concluded)
    return concluded


async def _remember(run: Run, ending: RunRecord | None) -> None:
    """For `status`, which does not open the store. A run that goes on has no ending any more."""

    def change(document: Document, now: float) -> None:
        others = [known for known in document.get("runs", []) if known["run_id"] != run.record.run_id]
        document["runs"] = [ending, *others][:REMEMBERED_RUNS] if ending else others

    await run.gate.lane.call(run.gate.state.update, f"runs:{run.board}", change)
