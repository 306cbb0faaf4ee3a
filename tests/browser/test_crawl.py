"""Whole crawls through real Chromium."""

import pytest

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.wording import SECRET
from tests.support.chromium import Terminal, browsers_of, log_in, press_the_button
from tests.support.servers import wait_until

CRAWL = ("crawl", "boss", "-a", "keyword=python", "-s", "DOWNLOAD_DELAY=0")


@pytest.mark.parametrize("market", [Market(size=250)])
def test_250_postings_with_details_survive_a_kill_and_leak_no_secret(shell, sandbox, market):
    shown = log_in(shell).screen
    log = shell.home.parent / "debug.log"
    options = ("-L", "DEBUG", "--logfile", log, "-o", shell.home.parent / "feed.jsonl")
    killed = shell.start_crawl("boss", *options, keyword="python", details="true")
    wait_until(lambda: len(sandbox.calls("boss")) > 100 or killed.poll() is not None)
    killed.kill()
    shown += shell.finish(killed).output
    [left_over] = browsers_of(shell.home)

    calls = len(sandbox.calls("boss"))
    resumed = shell.start_crawl("boss", *options, keyword="python", details="true")
    wait_until(lambda: len(sandbox.calls("boss")) > calls or resumed.poll() is not None)
    assert browsers_of(shell.home) == [left_over]
    result = shell.finish(resumed)

    assert result.returncode == 0, result.output
    assert not browsers_of(shell.home)
    jobs = shell.sql("SELECT * FROM jobs")
    assert {job["job_id"] for job in jobs} == {posting.job_id for posting in market.postings("boss")}
    assert len(jobs) == 250
    assert all(job["description"] and job["salary_text"] for job in jobs)
    assert "DEBUG" in log.read_text(encoding="utf-8")
    assert SECRET in sandbox.calls("boss")[-1].headers["zp_token"]
    tables = shell.sql(EVERYTHING_ELSE)
    assert SECRET not in f"{shown}{result.output}{jobs}{tables}"
    profile = shell.home / "browser" / "profile"
    files = [path for path in shell.home.parent.rglob("*") if path.is_file() and profile not in path.parents]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []


EVERYTHING_ELSE = " UNION ALL ".join(
    f"SELECT toString(tuple(*)) AS row FROM {view}" for view in ("runs", "companies", "job_changes", "pages")
)


def test_the_first_run_asks_consent_waits_for_the_sign_in_and_crawls(shell, sandbox):
    terminal = Terminal(shell, *CRAWL, JOBCRAWL_CONSENT="", JOBCRAWL_TRANSPORT="")
    terminal.wait_for("[y/N]")
    assert not sandbox.log
    terminal.type("y\n")
    terminal.wait_for("Please sign in")
    terminal.type("\n")
    terminal.wait_for("not signed in yet")
    assert [entry.path for entry in sandbox.log] == ["/web/user/"]
    press_the_button(shell.home)

    assert terminal.finish() == 0, terminal.screen
    assert shell.sql("SELECT count() AS paid FROM jobs WHERE salary_text != ''") == [{"paid": 40}]
    assert (shell.home / "browser").stat().st_mode & 0o077 == 0
    assert not browsers_of(shell.home)
