"""The Celery task that runs one crawl of a sweep."""

import logging
import time
from dataclasses import replace
from typing import Any, NamedTuple

from celery import Task, shared_task
from celery.concurrency.thread import TaskPool
from celery.exceptions import Ignore
from celery.signals import task_revoked
from celery.worker import state as worker

from jobcrawl.alerts.send import send
from jobcrawl.errors import JobcrawlError
from jobcrawl.state.traffic import seconds_to_tomorrow
from jobcrawl.sweeps.beat import TASK
from jobcrawl.sweeps.crawl import Crawl, Ending
from jobcrawl.sweeps.ledger import Entry, Ledger

BACK_OFF = (60, 300, 1500)  # seconds before each retry

logger = logging.getLogger(__name__)


class Retry(NamedTuple):
    wait: float
    failures: int


class Pool(TaskPool):
    """Threads suffice, as each only watches a process, and unlike forked workers they run on Windows."""

    def terminate_job(self, pid: int, signal: int | None = None) -> None:
        """The task sees for itself that it is revoked."""


@shared_task(name=TASK, bind=True, throws=(JobcrawlError,))
def run_crawl(task: Task, **named: Any) -> str:
    settings, ledger, task_id = task.app.project_settings, _ledger_of(task), task.request.id
    crawl = Crawl(**named)
    if not (entry := ledger.start(crawl, task_id)):
        raise Ignore
    task.update_state(state="STARTED")
    if entry.starts > 1:
        # `fresh` would throw away what the earlier start achieved.
        crawl = replace(
            crawl, arguments={name: value for name, value in crawl.arguments.items() if name != "fresh"}
        )

    ending = crawl.run(settings, lambda: _is_replaced(ledger, crawl, task_id) or _is_called_off(task_id))

    retry = _what_follows(crawl, entry, ending)
    _record(ledger, crawl, task_id, retry)
    if task_id in worker.revoked:
        task.backend.mark_as_revoked(task_id, "revoked")
        raise Ignore
    if retry:
        logger.warning("%s is resumed in %d s, or when a worker is next free.", crawl, retry.wait)
    elif ending.is_worth_retrying or ending.had_no_outcome:
        send(settings, crawl.missed(ending.cause, "Put that right. It runs again when it is next due."))
    if ending.exit_code:
        raise JobcrawlError(f"{crawl}: {ending.word}")
    return ending.word


@task_revoked.connect
def forget_unstarted(sender: Task, request: Any, terminated: bool, **_: Any) -> None:
    if sender.name == TASK and not terminated:
        _ledger_of(sender).settle(Crawl(**request.kwargs), request.id)


def _ledger_of(task: Task) -> Ledger:
    return Ledger(task.app.project_settings)


def _is_replaced(ledger: Ledger, crawl: Crawl, task_id: str) -> bool:
    try:
        return not ledger.renew(crawl, task_id)
    except JobcrawlError:
        return False  # the crawl waits out the outage itself


def _is_called_off(task_id: str) -> bool:
    return task_id in worker.revoked or _is_worker_stopping()


def _is_worker_stopping() -> bool:
    # They hold the exit code, which may be 0.
    return worker.should_stop is not None or worker.should_terminate is not None


def _what_follows(crawl: Crawl, entry: Entry, ending: Ending) -> Retry | None:
    if ending.word == "out_of_budget" and "max_requests" not in crawl.arguments:
        # Left for a week, the run would be dropped as idle and its first part read again.
        return Retry(seconds_to_tomorrow(), entry.failures)
    if not ending.is_worth_retrying or entry.task_id in worker.revoked:
        return None
    if _is_worker_stopping():
        return Retry(0, entry.failures)
    return Retry(BACK_OFF[entry.failures], entry.failures + 1) if entry.failures < len(BACK_OFF) else None


def _record(ledger: Ledger, crawl: Crawl, task_id: str, retry: Retry | None) -> None:
    """Waits for Redis if need be, since an entry left as it is has the crawl run again."""
    while True:
        try:
            return ledger.put_back(crawl, task_id, *retry) if retry else ledger.settle(crawl, task_id)
        except JobcrawlError:
            if _is_worker_stopping():
                return None
            time.sleep(1)
