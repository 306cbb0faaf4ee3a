"""Kills a crawl at random moments, and compares what it stored with an undisturbed run."""

import time

from tests.support.servers import wait_until
from tests.support.stored import outcomes, query

SEARCH = {"keyword": "python", "city": "上海", "details": "true"}
ROWS = "SELECT job_id, title, salary_text, company, description, keywords FROM jobs ORDER BY job_id"


def undisturbed(shell, sandbox):
    """Its rows, and how many requests it took."""
    sandbox.log.clear()
    assert shell.crawl("boss", **SEARCH).returncode == 0
    return query(shell, ROWS), len(sandbox.log)


def disturbed(shell, sandbox, random, kills, spacing):
    """Its rows, its requests, and the kills that struck it, each within `spacing` requests of a start."""
    sandbox.log.clear()
    struck = 0
    while struck < kills:
        before = len(sandbox.log)
        process = shell.start_crawl("boss", **SEARCH)
        if random.random() < 0.2:
            time.sleep(random.uniform(0.3, 1.2))  # while it starts
        else:
            due = before + random.randint(1, spacing)
            wait_until(lambda: len(sandbox.log) >= due or process.poll() is not None)  # noqa: B023
            time.sleep(random.uniform(0, 0.02))
        process.kill()
        if process.wait() == 0:
            break
        struck += 1
    if outcomes(shell) != ["complete"]:
        result = shell.crawl("boss", **SEARCH)
        assert result.returncode == 0, result.output
    assert outcomes(shell) == ["complete"]
    return query(shell, ROWS), len(sandbox.log), struck
