"""What `status` shows. It comes from the checkpoints and the shared state, so the store is not opened."""

import time
from contextlib import closing
from datetime import datetime
from typing import Any

import orjson
from scrapy.settings import BaseSettings

from jobcrawl import clock
from jobcrawl.checkpoint.connect import unfinished_runs
from jobcrawl.checkpoint.contract import Unfinished
from jobcrawl.items import spelt_out
from jobcrawl.redact import redact
from jobcrawl.state import traffic
from jobcrawl.state.connect import open_state
from jobcrawl.state.shared import Document

SHOWN_DEAD_LETTERS = 3


def gather(settings: BaseSettings) -> dict[str, Any]:
    with closing(open_state(settings)) as state:
        budgets = state.read(traffic.BUDGETS)
        boards = {name: _board(state.read(f"traffic:{name}"), budget) for name, budget in budgets.items()}
        runs = {run["run_id"]: run for name in budgets for run in state.read(f"runs:{name}").get("runs", [])}
    for unfinished in unfinished_runs(settings):
        run_id = unfinished.header.record.run_id
        runs[run_id] = _unfinished(unfinished, runs.get(run_id))
    newest_first = sorted(
        runs.values(), key=lambda run: datetime.fromisoformat(run["started_at"]), reverse=True
    )
    shown = {name: board for name, board in boards.items() if board["pause"] or budgets[name] is not None}
    return {"runs": newest_first, "boards": shown}


def _board(board: Document, budget: int | None) -> dict[str, Any]:
    pause = traffic.pause_of(board, time.time())
    if pause:
        until = datetime.fromtimestamp(int(pause["until"]), clock.CHINA).isoformat()
        pause = {"until": until, "cause": pause["cause"], "remedy": pause["remedy"]}
    return {"spent_today": traffic.spent_today(board), "daily_budget": budget, "pause": pause}


def _unfinished(run: Unfinished, recorded: Document | None) -> Document:
    if run.workers or not recorded:
        cause = "" if run.workers else "It was killed, or could not record why it stopped."
        recorded = orjson.loads(orjson.dumps(run.header.record)) | {"cause": cause}
    return recorded | {
        "outcome": "running" if run.workers else recorded["outcome"],
        "requests": run.depth.counts.get("requests", 0),
        "workers": run.workers,
        "queued": run.depth.queued,
        "leased": run.depth.leased,
        "dead_letters": run.dead_letters,
    }


def in_words(status: dict[str, Any]) -> str:
    if not status["runs"] and not status["boards"]:
        return "Nothing has been crawled here in the last 30 days."
    lines = ["Boards"] if status["boards"] else []
    for name, board in status["boards"].items():
        budget = f"of {board['daily_budget']:,} requests" if board["daily_budget"] else "requests, no limit,"
        lines.append(f"  {name:<8} {board['spent_today']:,} {budget} today")
        if pause := board["pause"]:
            lines.append(f"    paused until {_local(pause['until'])}: {pause['cause']} {pause['remedy']}")
    lines.append("Runs")
    for run in status["runs"]:
        lines += _run_in_words(run)
    return redact("\n".join(lines))


def _run_in_words(run: Document) -> list[str]:
    asked = spelt_out(run["arguments"])
    figures = f"{run['postings']:,} postings, " if run["finished_at"] else ""
    lines = [
        f"  {_local(run['started_at'])}  {run['board']:<8} {run['outcome']:<13} {asked}"
        f"  ({figures}{run['requests']:,} requests)"
    ]
    if "queued" in run:
        dead = run["dead_letters"]
        lines.append(
            f"    queued: {run['queued']:,}, leased: {run['leased']:,}, dead letters: {len(dead):,},"
            f" workers: {run['workers']}"
        )
        lines += [f"    dead letter: {cause}" for cause in list(dict.fromkeys(dead))[:SHOWN_DEAD_LETTERS]]
    if run["cause"]:
        lines.append(f"    {run['cause']}")
    return lines


def _local(instant: str) -> str:
    return f"{datetime.fromisoformat(instant).astimezone():%Y-%m-%d %H:%M}"
