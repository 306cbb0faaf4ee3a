import json
import random
import signal

import pytest

from tests.support import kills
from tests.support.servers import wait_until
from tests.support.shell import Shell
from tests.support.stored import job_ids, listed, outcomes

SEARCH = {"keyword": "python", "city": "上海"}


def pages(board):
    return [int(call.params["pageIndex"]) for call in board.calls("zhilian")]


def test_kills_lose_nothing_and_repeat_little(shell, board, each_backend, each_store, tmp_path):
    calm = Shell(tmp_path / "calm")
    calm.env["JOBCRAWL_BASE_URL"] = board.url
    rows, requests = kills.undisturbed(calm, board)
    board.latency = 0.005
    seed = random.Random(each_backend + each_store)
    rows_after, requests_after, struck = kills.disturbed(shell, board, seed, kills=3, spacing=20)
    assert len(rows) == 90
    assert rows_after == rows
    assert struck == 3
    assert requests_after <= requests + struck


def test_a_failed_page_is_fetched_on_resume(shell, board, each_backend):
    board.refuse("zhilian", "http_500", page=3)
    failed = shell.crawl("zhilian", **SEARCH)
    assert failed.returncode == 1
    assert "HTTP 500" in failed.stderr
    assert len(job_ids(shell)) == 40
    [run] = json.loads(shell.run("status", "--json").stdout)["runs"]
    assert (run["outcome"], len(run["dead_letters"]), run["workers"]) == ("failed", 1, 0)
    assert "dead letter: zhilian keeps sending HTTP 500" in shell.run("status").stdout
    board.heal()
    board.log.clear()
    assert "Resuming" in shell.crawl("zhilian", keyword="Python", city="shanghai").stderr
    assert pages(board) == [3, 4, 5]
    assert (job_ids(shell), outcomes(shell)) == (listed(board, "zhilian"), ["complete"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_long_wait(shell, board, stop):
    process = shell.start_crawl("zhilian", "-s", "DOWNLOAD_DELAY=3600", **SEARCH)
    wait_until(lambda: board.log)
    process.send_signal(stop)
    assert shell.finish(process, timeout=60).returncode == 130
    assert (len(job_ids(shell)), outcomes(shell)) == (20, ["interrupted"])


@pytest.mark.parametrize(
    ("before", "now", "said"),
    [({}, {"fresh": "true"}, "fresh=true drops"), ({"JOBCRAWL_DAYS_AGO": 3.1}, {}, "idle for over 3 days")],
)
def test_an_unfinished_run_gives_way(shell, board, each_backend, before, now, said):
    shell.crawl("zhilian", **SEARCH, max_requests=2, **before)
    assert said in shell.crawl("zhilian", **SEARCH, **now).stderr
    assert pages(board) == [1, 2, 1, 2, 3, 4, 5]
    assert outcomes(shell) == ["out_of_budget", "complete"]


def test_a_run_belongs_to_one_store(shell, board, clickhouse_url):
    shell.crawl("zhilian", **SEARCH, max_requests=1)
    refused = shell.crawl("zhilian", **SEARCH, CLICKHOUSE_URL=clickhouse_url)
    assert (refused.returncode, pages(board)) == (1, [1])
    assert "another store" in refused.stderr


def test_jobdir_holds_the_checkpoint_unless_redis_does(shell, board, tmp_path, redis_url):
    jobdir = ("-s", f"JOBDIR={tmp_path / 'job'}")
    assert "JOBDIR is not used" in shell.crawl("51job", *jobdir, **SEARCH, REDIS_URL=redis_url).stderr
    assert not (tmp_path / "job").exists()
    shell.crawl("zhilian", *jobdir, **SEARCH, max_requests=2)
    assert shell.crawl("zhilian", *jobdir, keyword="java").returncode == 2
    shell.crawl("zhilian", *jobdir, **SEARCH)
    assert pages(board) == [1, 2, 3, 4, 5]
