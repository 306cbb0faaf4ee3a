"""Reads what a crawl stored, without the cost of another process."""

from scrapy.settings import Settings

from jobcrawl.store.connect import open_store


def query(shell, sql):
    settings = Settings({"CLICKHOUSE_URL": ""} | shell.env)
    with open_store(settings) as store:
        return store.query(sql)


def job_ids(shell):
    return sorted(row["job_id"] for row in query(shell, "SELECT job_id FROM jobs"))


def outcomes(shell):
    # The view has whole seconds, and two crawls can start within one.
    in_order = "SELECT outcome FROM run_log FINAL ORDER BY started_at_ns"
    return [row["outcome"] for row in query(shell, in_order)]


def listed(sandbox, board):
    return sorted(posting.job_id for posting in sandbox.market.postings(board))
