"""Consent, refusals, pauses, budgets and identity, as the board's own log shows them."""

import json
import os
import pty
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from jobcrawl.sandbox.wording import SECRET
from tests.support.stored import job_ids, listed, outcomes

SEARCH = {"keyword": "python", "city": "上海"}


def status(shell):
    return json.loads(shell.run("status", "--json").stdout)


def crawl_in_terminal(shell, typed):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    command = [sys.executable, "-m", "jobcrawl", "crawl", "51job", "-a", "keyword=python"]
    environment = shell.environment(JOBCRAWL_CONSENT="")
    return subprocess.run(command, env=environment, stdin=theirs, capture_output=True, text=True, timeout=120)


def test_without_consent_nothing_is_sent(shell, board):
    result = shell.crawl("zhilian", **SEARCH, JOBCRAWL_CONSENT="boss")
    assert (result.returncode, board.log) == (1, [])
    assert "robots.txt" in result.stderr
    assert "JOBCRAWL_CONSENT=zhilian" in result.stderr
    assert shell.crawl("zhilian", **SEARCH, JOBCRAWL_CONSENT="BOSS， Zhilian").returncode == 0


def test_consent_defaults_to_no_and_a_yes_is_remembered(shell, board):
    assert (crawl_in_terminal(shell, b"\n").returncode, board.log) == (1, [])
    assert crawl_in_terminal(shell, b"Y\n").returncode == 0
    again = shell.crawl("51job", **SEARCH, JOBCRAWL_CONSENT="")
    assert again.returncode == 0
    assert "robots.txt" not in again.stderr


def test_a_ban_pauses_its_board_and_no_other(shell, board, each_backend):
    board.refuse("boss", "ban", after=5)
    queued_behind = ("-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8", "-s", "DOWNLOAD_DELAY=0.3")
    assert shell.crawl("boss", *queued_behind, **SEARCH, details="true").returncode == 3
    board.heal()
    later = shell.crawl("boss", keyword="java")
    assert (later.returncode, len(board.log)) == (3, 6)
    assert "paused until" in later.stderr
    assert job_ids(shell)
    assert shell.crawl("51job", **SEARCH).returncode == 0
    assert outcomes(shell) == ["refused", "refused", "complete"]
    assert {name for name, each in status(shell)["boards"].items() if each["pause"]} == {"boss"}


def test_retry_after_sets_the_pause(shell, board):
    board.refuse("zhilian", "http_429", retry_after=7200)
    assert (shell.crawl("zhilian", **SEARCH).returncode, len(board.log)) == (3, 1)
    until = datetime.fromisoformat(status(shell)["boards"]["zhilian"]["pause"]["until"])
    assert round((until - datetime.now(UTC)).total_seconds() / 3600) == 2


def test_an_unknown_reply_stops_the_run(shell, board):
    board.refuse("boss", "unknown", after=1)
    result = shell.crawl("boss", **SEARCH, details="true")
    assert (result.returncode, len(board.log), len(job_ids(shell))) == (1, 2, 30)
    assert "doctor" in result.stderr


def test_an_unreachable_board_fails_the_run(shell):
    result = shell.crawl("51job", keyword="a,b,c,d,e,f")
    assert (result.returncode, outcomes(shell)) == (1, ["failed"])
    assert "127.0.0.1:9: the connection failed" in result.stderr


def test_a_retry_is_signed_afresh(shell, board):
    board.refuse("boss", "disconnect", times=1)
    assert shell.crawl("boss", **SEARCH).returncode == 0
    assert [call.params["page"] for call in board.log] == ["1", "1", "2", "3"]
    assert len({call.headers["traceid"] for call in board.log}) == 4


def test_the_budget_is_the_days_and_the_run_goes_on_tomorrow(shell, board, each_backend):
    shell.env["JOBCRAWL_DAILY_BUDGET"] = "3"
    for _ in range(2):
        assert shell.crawl("zhilian", **SEARCH, JOBCRAWL_DAYS_AGO=1).returncode == 0
        assert (len(board.log), outcomes(shell)) == (3, ["out_of_budget"])
    shell.crawl("zhilian", **SEARCH)
    assert (len(board.log), job_ids(shell), outcomes(shell)) == (5, listed(board, "zhilian"), ["complete"])
    assert status(shell)["boards"]["zhilian"] == {"spent_today": 2, "daily_budget": 3, "pause": None}


def test_robots_txt_is_obeyed_on_request(shell, board):
    result = shell.crawl("boss", "-s", "ROBOTSTXT_OBEY=1", **SEARCH)
    assert (result.returncode, [entry.path for entry in board.log]) == (3, ["/robots.txt"])


def test_one_desktop_agent_keeps_its_cookies_across_restarts_and_out_of_logs(shell, board, each_backend):
    results = [shell.crawl("zhilian", "-L", "DEBUG", **SEARCH, max_requests=2) for _ in range(2)]
    [agent] = {call.headers["User-Agent"] for call in board.log}
    [cookie] = {call.headers["Cookie"] for call in board.log[1:]}
    assert "Chrome" in agent
    assert "Mobile" not in agent
    assert SECRET in cookie
    logs = [path.read_text() for path in shell.home.glob("logs/*")]
    assert logs
    assert SECRET not in "".join(logs + [result.output for result in results])
    assert all(path.stat().st_mode & 0o077 == 0 for path in shell.home.glob("state.sqlite3*"))


@pytest.mark.parametrize(
    "setting",
    ["DOWNLOAD_DELAY=soon", "JOBCRAWL_DAILY_BUDGET=-1", "JOBCRAWL_TRANSPORT=x", "JOBCRAWL_BASE_URL=x"],
)
def test_a_bad_setting_is_named(shell, setting):
    result = shell.crawl("boss", "-s", setting, **SEARCH)
    assert result.returncode == 2
    assert setting.partition("=")[0] in result.stderr
