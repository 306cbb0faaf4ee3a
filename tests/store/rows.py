"""Postings, runs and batches for the tests of the store and its history."""

import uuid
from dataclasses import replace
from datetime import timedelta

from jobcrawl import clock
from jobcrawl.history.runs import begin, conclude
from jobcrawl.items import Batch, RunRecord, Sighting

TODAY = clock.now().replace(microsecond=0)


def day(number):
    """Day 0 was 25 days ago, so nothing seen since is stale."""
    return TODAY + timedelta(days=number - 25)


def posting(job_id, **fields):
    usual = {
        "board": "51job",
        "title": "Python开发",
        "company": "虚构科技",
        "city": "上海",
        "keyword": "python",
    }
    return Sighting(job_id=str(job_id), **usual | fields)


def postings(count, **fields):
    return [posting(number, **fields) for number in range(count)]


def pay(thousands):
    amount = thousands * 1000.0
    return {
        "salary_text": f"{thousands}K",
        "salary_min": amount,
        "monthly_min": amount,
        "salary_period": "month",
    }


def run_on(number, search="python", **fields):
    usual = {"run_id": uuid.uuid4().hex, "board": "51job", "arguments": {}}
    return RunRecord(search_id=search, started_at=day(number), **usual | fields)


def batch_on(number, *rows, run=None, made_up=False):
    return Batch(run=run or run_on(number), at=day(number), made_up=made_up, rows=list(rows))


def crawl(store, number, rows, outcome="complete", since=None, **fields):
    """A whole run on that day, as the engine records it."""
    record = begin(store, run_on(number, **fields), since)
    store.write(batch_on(number, *rows, run=record))
    return conclude(store, replace(record, outcome=outcome, finished_at=day(number) + timedelta(minutes=1)))


def column(store, name):
    return {row["job_id"]: row[name] for row in store.query(f"SELECT job_id, {name} FROM jobs")}
