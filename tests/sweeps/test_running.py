"""Real `sweep` processes against the sandbox."""

import signal
import subprocess
import sys
from datetime import datetime

import psutil
import pytest

from jobcrawl.clock import CHINA
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.store.connect import open_store
from jobcrawl.sweeps.crawl import Crawl
from jobcrawl.sweeps.ledger import Ledger
from jobcrawl.sweeps.schedule import create_app
from tests.support.servers import wait_until

JOB51, ZHILIAN = (Crawl("s", board, {}) for board in ("51job", "zhilian"))


@pytest.fixture
def sandbox(shell):
    with Sandbox(Market(size=250)) as sandbox:
        shell.env["JOBCRAWL_BASE_URL"] = sandbox.url
        yield sandbox


@pytest.fixture
def sweep(shell):
    """Writes sweeps.toml, and gives the function that starts `sweep`."""

    def write(boards, more=""):
        text = f'[s]\nboards = "{boards}"\nkeywords = "python"\ncities = "上海"\n{more}'
        (shell.home.parent / "sweeps.toml").write_text(text, encoding="utf-8")
        return lambda *options, **env: shell.start("sweep", "-s", "DOWNLOAD_DELAY=0", *options, **env)

    return write


@pytest.fixture
def ledger(shell, redis_url, project_settings):
    shell.env["REDIS_URL"] = redis_url
    return Ledger(project_settings())


@pytest.fixture
def celery(ledger, project_settings):
    with create_app(project_settings()) as app:
        yield app


@pytest.fixture
def outcomes(project_settings):
    def read():
        with open_store(project_settings()) as store:
            runs = store.query("SELECT board, outcome, postings FROM runs ORDER BY board")
        return [tuple(run.values()) for run in runs]

    return read


def hang_after_one_page(sandbox):
    sandbox.refuse("51job", "hang", after=1)
    return lambda: any(call.refusal for call in sandbox.calls("51job"))


def pass_the_time(ledger, crawl):
    entry = ledger.entry(crawl)
    ledger.put_back(crawl, entry.task_id, 0, entry.failures)


def test_now_a_refused_board_costs_no_other(sweep, shell, sandbox, receiver, outcomes):
    sandbox.refuse("zhilian", "ban")
    result = shell.finish(sweep("zhilian,51job")("-s", "ITEM_PIPELINES={}", JOBCRAWL_ALERTS=receiver.url))
    assert result.returncode == 3
    assert "s/zhilian: refused" in result.stderr and "s/51job: complete" in result.stderr
    assert outcomes() == [("51job", "complete", 250), ("zhilian", "refused", 0)]
    [(_, alert)] = receiver.received
    assert alert["title"].startswith("jobcrawl: zhilian (") and alert["title"].endswith("): refused")
    assert all(line in result.stderr for line in alert["message"].splitlines())


def test_now_a_mistake_runs_nothing(sweep, shell, sandbox):
    result = shell.finish(sweep("51job", '[t]\nboards = "51job"\nkeywords = "go"\ncities = "杭洲"')())
    assert (result.returncode, sandbox.log) == (2, [])
    assert "[t]" in result.stderr


def test_now_without_consent_a_person_is_told(sweep, shell, sandbox, receiver):
    result = shell.finish(sweep("51job")(JOBCRAWL_CONSENT="", JOBCRAWL_ALERTS=receiver.url))
    [(_, alert)] = receiver.received
    assert result.returncode and not sandbox.log
    assert alert["title"] == "jobcrawl: sweeps did not run"
    assert "JOBCRAWL_CONSENT" in alert["message"]


def test_now_it_does_not_overlap_itself_and_ctrl_c_stops_it(sweep, shell, sandbox):
    is_hanging, start = hang_after_one_page(sandbox), sweep("51job")
    first = start("-s", "DOWNLOAD_TIMEOUT=5")
    wait_until(is_hanging)
    assert shell.finish(start()).returncode == 75
    crawls = psutil.Process(first.pid).children()
    first.send_signal(signal.SIGINT)
    assert shell.finish(first).returncode == 130
    assert crawls and not any(crawl.is_running() for crawl in crawls)


def test_two_beats_fire_once_and_a_killed_workers_crawl_is_resumed(sweep, sandbox, ledger, outcomes):
    start = sweep("51job", 'every = "1h"\noptions = { fresh = true }')
    is_hanging = hang_after_one_page(sandbox)
    workers = [psutil.Process(start("--schedule", "-s", "DOWNLOAD_TIMEOUT=3").pid) for _ in range(2)]
    wait_until(is_hanging)
    [busy] = [worker for worker in workers if worker.children()]
    [orphan] = busy.children()
    busy.kill()
    wait_until(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE)
    sandbox.heal()
    pass_the_time(ledger, JOB51)
    wait_until(lambda: not ledger.entry(JOB51))
    assert outcomes() == [("51job", "complete", 250)]
    answered = [call.params["pageNum"] for call in sandbox.calls("51job") if not call.refusal]
    assert len(answered) == len(set(answered))


def test_a_failure_is_retried_later_and_a_refusal_is_not(sweep, shell, sandbox, ledger, celery, outcomes):
    sandbox.refuse("51job", "http_500")
    sandbox.refuse("zhilian", "ban")
    worker = sweep("51job,zhilian", 'every = "1h"')("--schedule")
    failed = wait_until(lambda: (entry := ledger.entry(JOB51)) and entry.failures and entry)
    assert failed.state == "waiting" and failed.until > failed.due + 60
    wait_until(lambda: celery.AsyncResult(failed.task_id).state == "FAILURE" and not ledger.entry(ZHILIAN))
    sandbox.heal()
    pass_the_time(ledger, JOB51)
    wait_until(lambda: not ledger.entry(JOB51))
    worker.terminate()
    assert shell.finish(worker).returncode == 0
    assert outcomes() == [("51job", "complete", 250), ("zhilian", "refused", 0)]
    assert len(sandbox.calls("zhilian")) == 1


def test_a_crawl_that_spends_the_budget_goes_on_the_next_day(sweep, shell, sandbox, ledger):
    shell.env["JOBCRAWL_DAILY_BUDGET"] = "1"
    sweep("51job", 'every = "1w"')("--schedule")
    entry = wait_until(
        lambda: (entry := ledger.entry(JOB51)) and entry.starts and entry.state == "waiting" and entry
    )
    resumed = datetime.fromtimestamp(entry.until, CHINA)
    assert (resumed.hour, resumed.minute <= 2, entry.failures) == (0, True, 0)


def test_a_stopped_worker_hands_its_crawl_back(sweep, shell, sandbox, ledger):
    is_hanging = hang_after_one_page(sandbox)
    worker = sweep("51job", 'every = "1h"')("--schedule", "-s", "DOWNLOAD_TIMEOUT=3")
    wait_until(is_hanging)
    worker.terminate()
    assert "interrupted" in shell.finish(worker).stderr
    entry = ledger.entry(JOB51)
    assert entry.state != "running" and entry.failures == 0


def test_celery_lists_a_crawl_and_revoking_it_stops_it(sweep, shell, sandbox, ledger, celery):
    is_hanging = hang_after_one_page(sandbox)
    sweep("51job", 'every = "1h"')("--schedule", "-s", "DOWNLOAD_TIMEOUT=3")
    wait_until(is_hanging)
    [[task]] = celery.control.inspect(limit=1, timeout=30).active().values()
    assert task["kwargs"]["sweep"] == "s"
    assert "JOBCRAWL_" not in str(celery.control.inspect(limit=1, timeout=30).conf())
    revoke = [sys.executable, "-m", "celery", "-A", "jobcrawl.sweeps.app", "control", "revoke", task["id"]]
    subprocess.run(revoke, env=shell.environment(), capture_output=True, check=True)
    wait_until(lambda: celery.AsyncResult(task["id"]).state == "REVOKED")
    assert not ledger.entry(JOB51)
    sandbox.heal()
    assert "Resuming" in shell.crawl("51job", keyword="python", city="上海").stderr
