import asyncio
import json
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from jobcrawl.errors import BadInput
from jobcrawl.replies import Refused
from jobcrawl.run.gate import Gate
from jobcrawl.run.manners import Manners
from jobcrawl.run.numbers import check_numbers
from jobcrawl.run.status import gather
from tests.support import kills
from tests.support.servers import wait_until
from tests.support.shell import Shell
from tests.support.stored import job_ids, listed, outcomes

SEARCH = {"keyword": "python", "city": "上海"}


def pages(board):
    return [int(call.params["pageIndex"]) for call in board.calls("zhilian")]


@pytest.fixture
def small_disk(shell):
    shell.home.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", shell.home]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("mounting a tmpfs needs root on Linux")
    yield shell.home
    subprocess.run(["umount", "--lazy", shell.home], check=True)


def fill(disk):
    with suppress(OSError):
        (disk / "filler").write_bytes(bytes(16 * 2**20))
    return disk / "filler"


def test_a_full_disk_stops_the_run_or_is_waited_out(shell, board, small_disk):
    board.latency = 0.1
    impatient = shell.start_crawl("zhilian", **SEARCH, JOBCRAWL_OUTAGE_TIMEOUT=0)
    wait_until(lambda: board.log)
    filler = fill(small_disk)
    stopped = shell.finish(impatient)
    assert (stopped.returncode, "full" in stopped.stderr) == (1, True)
    filler.unlink()
    board.log.clear()
    patient = shell.start_crawl("zhilian", **SEARCH)
    wait_until(lambda: board.log)
    fill(small_disk)
    assert any("Waiting up to" in line for line in patient.stderr)
    filler.unlink()
    assert shell.finish(patient).returncode == 0
    assert (job_ids(shell), outcomes(shell)) == (listed(board, "zhilian"), ["complete"])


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


def test_status_tells_of_a_kill_and_survives_a_damaged_checkpoint(shell, board, project_settings, caplog):
    shell.crawl("zhilian", **SEARCH, max_requests=1)
    board.refuse("zhilian", "hang")
    resumed = shell.start_crawl("zhilian", **SEARCH)
    wait_until(lambda: len(board.log) == 2)
    resumed.kill()
    resumed.wait()
    (damaged := shell.home / "checkpoints/other/checkpoint.sqlite3").parent.mkdir()
    damaged.write_text("not a database" * 99, encoding="utf-8")
    [run] = gather(project_settings())["runs"]
    assert (run["outcome"], run["leased"], "killed" in run["cause"]) == ("interrupted", 1, True)
    assert f"{damaged} is damaged" in caplog.text


def test_status_shows_a_site_only_while_it_is_paused(project_settings):
    async def crawl():
        gate = Gate(project_settings(), "site", Manners(delay=(0, 0), is_board=False))
        await gate.admit("a.example")
        await gate.pause(Refused("HTTP 429"), host="b.example")
        await gate.close()

    asyncio.run(crawl())
    assert list(gather(project_settings())["boards"]) == ["b.example"]


@pytest.mark.parametrize("setting", [{"CONCURRENT_REQUESTS": "1.5"}, {"LOGSTATS_INTERVAL": "1m"}])
def test_a_mistyped_number_is_named(project_settings, setting):
    with pytest.raises(BadInput, match=next(iter(setting))):
        check_numbers(project_settings(**setting))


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


def test_a_stored_request_that_cannot_be_read_stops_the_run(shell, board):
    shell.crawl("zhilian", **SEARCH, max_requests=1)
    [path] = shell.home.glob("checkpoints/*/checkpoint.sqlite3")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("UPDATE tasks SET request = replace(request, 'parse_list', 'renamed')")
    result = shell.crawl("zhilian", **SEARCH)
    assert (result.returncode, "fresh=true" in result.stderr) == (1, True)
