"""Whole crawls through real Chromium."""

import pytest

from jobcrawl.run.outcome import EXIT_CODES
from jobcrawl.sandbox.boss import FORBIDDEN_PAGE
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.wording import SECRET
from tests.support.chromium import Terminal, browsers_of, in_the_tab, log_in, press_the_button
from tests.support.proxy import Proxy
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


def test_with_no_terminal_a_needed_sign_in_stops_the_run_and_pauses_nobody(shell, sandbox):
    for has_profile in (False, True):
        if has_profile:
            (shell.home / "browser" / "profile").mkdir(parents=True)
        result = shell.crawl("boss", keyword="python")
        assert result.returncode == EXIT_CODES["refused"]
        assert "login boss" in result.output
        assert "paused" not in result.output
    assert not sandbox.log
    assert not browsers_of(shell.home)


def test_after_a_challenge_nothing_is_sent_until_login_lifts_the_pause(shell, sandbox, market):
    sandbox.refuse("51job", "challenge")
    refused = shell.crawl("51job", keyword="python")
    assert "refused" in refused.output
    assert "login 51job" in refused.output
    assert "The pause ends at" in refused.output
    assert "is paused" in shell.crawl("51job", keyword="java").output
    assert [entry.path for entry in sandbox.log] == ["/pc/search"]

    terminal = Terminal(shell, "login", "51job", JOBCRAWL_DAILY_BUDGET="1")
    terminal.wait_for("Please pass the verification")
    press_the_button(shell.home)
    assert terminal.finish() == 0, terminal.screen
    result = shell.crawl("51job", keyword="python")
    assert result.returncode == 0, result.output
    assert {entry.path for entry in sandbox.calls("51job")} == {"/api/job/search-pc"}
    assert shell.sql("SELECT count() AS jobs FROM jobs") == [{"jobs": 40}]


def test_the_person_deals_with_each_challenge_and_a_ban_ends_all_traffic(shell, sandbox):
    sandbox.refuse("boss", "security_page", after=1)
    sandbox.refuse("boss", "challenge", after=4)
    sandbox.refuse("boss", "signed_out", after=8)
    sandbox.refuse("boss", "challenge", after=12)
    four_at_once = ("-s", "CONCURRENT_REQUESTS=4", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=4")
    terminal = Terminal(shell, *CRAWL, "-a", "details=true", *four_at_once)
    for prompt in ("You are not signed in", "Please pass the verification", "boss wants you to sign in"):
        terminal.wait_for(prompt)
        press_the_button(shell.home)
    wait_until(lambda: terminal.screen.count("Please pass the verification") == 2)
    in_the_tab(shell.home, "Page.navigate", url=f"{sandbox.url}{FORBIDDEN_PAGE}")

    assert terminal.finish() == EXIT_CODES["refused"]
    assert "has blocked" in terminal.screen
    refusals = [entry.refusal for entry in sandbox.log if entry.refusal]
    assert refusals == ["security_page", "36", "7", "36"]
    assert sandbox.log[-1].path == FORBIDDEN_PAGE
    assert SECRET not in terminal.screen


@pytest.mark.parametrize("command", [CRAWL, ("login", "boss")], ids=["crawl", "login"])
def test_a_stop_is_heard_while_waiting_for_the_person(shell, sandbox, command):
    terminal = Terminal(shell, *command)
    terminal.wait_for("Please sign in")
    terminal.process.terminate()
    terminal.finish()
    assert "It was stopped" in terminal.screen
    assert not browsers_of(shell.home)


def test_only_a_broken_proxy_is_left_and_a_ban_is_not_tried_through_another(shell, sandbox):
    sandbox.refuse("zhilian", "ban", after=1)
    with Proxy("me", "right-word") as strict, Proxy("me", "p@ss-word") as good, Proxy() as spare:
        proxies = shell.home.parent / "proxies.txt"
        proxies.write_text(
            f"{strict.url.replace('right', 'wrong')}\n{good.url}\n{spare.url}", encoding="utf-8"
        )
        result = shell.crawl("zhilian", "-L", "DEBUG", keyword="python", JOBCRAWL_PROXIES=proxies)
    assert result.returncode == EXIT_CODES["refused"], result.output
    assert strict.log
    assert not spare.log
    assert [(entry.headers["Via"], bool(entry.refusal)) for entry in sandbox.log] == [
        (good.via, False),
        (good.via, False),
        (good.via, True),
    ]
    assert "-word" not in result.output
    assert "Unclosed" not in result.output
    assert not browsers_of(shell.home)
