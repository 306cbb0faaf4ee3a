import re
import signal

import orjson
import pytest

from jobcrawl.run.status import gather
from jobcrawl.sandbox.market import TEN_CITIES, Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.sandbox.wording import PERSONAL, SECRET
from tests.spiders.captures import BOARDS
from tests.support import stored
from tests.support.captures import Captures
from tests.support.chromium import chromium_script, end_browsers_of
from tests.support.proxy import Proxy
from tests.support.servers import wait_until
from tests.support.shell import needs_shared


@pytest.fixture(scope="module")
def market():
    return Market(size=900, cities=TEN_CITIES[:3])


@pytest.fixture
def sandbox(shell, market):
    with Sandbox(market) as sandbox:
        shell.env["JOBCRAWL_BASE_URL"] = sandbox.url
        yield sandbox


def doctor(shell, *args, **env):
    result = shell.run("doctor", "-sDOWNLOAD_DELAY=0", *args, **env)
    result.wrong = re.findall(r"^WRONG +(\w+ +[^\s=]+)", result.stdout, re.MULTILINE)
    return result


def test_a_sound_board_costs_five_requests_through_the_proxy_and_stores_nothing(
    shell, sandbox, project_settings, tmp_path
):
    with Proxy("user", "hunter2") as proxy:
        result = doctor(shell, "51job", "--save", "reply.json", "-LDEBUG", JOBCRAWL_PROXIES=proxy.url)
    assert (result.returncode, result.wrong) == (0, []), result.output
    for subject in ("store", "proxies", "reply", "city", "keyword", "fields", "filter", "detail"):
        assert re.search(f"^ok +{subject} ", result.stdout, re.MULTILINE)
    assert [call.headers["Via"] for call in sandbox.log] == [proxy.via] * 5
    assert "Mozilla" in sandbox.log[0].headers["User-Agent"]
    status = gather(project_settings())
    assert (status["boards"]["51job"]["spent_today"], status["runs"]) == (5, [])
    assert stored.outcomes(shell) == stored.job_ids(shell) == []
    saved = (tmp_path / "reply.json").read_text(encoding="utf-8")
    assert len(orjson.loads(saved)["resultbody"]["job"]["items"]) == 100
    assert not [mark for mark in (*PERSONAL, SECRET, "hunter2") if mark in saved + result.output]


@pytest.mark.parametrize(
    ("board", "ignored", "wrong"),
    [
        ("boss", {"experience", "stage"}, ["filter   experience", "filter   stage"]),
        ("zhilian", {"city"}, ["city     Ignored:"]),
    ],
)
def test_what_the_board_ignores_is_named(shell, sandbox, board, ignored, wrong):
    sandbox.boards[board].ignored = ignored
    result = doctor(shell, board)
    assert (result.returncode, sorted(result.wrong)) == (1, wrong), result.output


def test_a_challenge_is_saved_and_pauses_the_board(shell, sandbox, tmp_path):
    sandbox.refuse("51job", "challenge", after=1)
    refused = doctor(shell, "51job", "--save", "reply.html")
    assert refused.returncode == 1
    assert "jobcrawl login 51job" in refused.stdout
    page = (tmp_path / "reply.html").read_text(encoding="utf-8")
    assert "滑动验证页面" in page
    sandbox.heal()
    paused = doctor(shell, "51job", "--save", "reply.html")
    assert paused.returncode == 1
    assert "is paused until" in paused.stdout
    assert len(sandbox.log) == 2
    assert (tmp_path / "reply.html").read_text(encoding="utf-8") == page


def test_the_reply_that_was_not_understood_is_the_one_saved(shell, sandbox, tmp_path):
    sandbox.refuse("boss", "unknown", after=2)
    assert "code 5" in doctor(shell, "boss", "--save", "reply.json").stdout
    assert orjson.loads((tmp_path / "reply.json").read_bytes())["code"] == 5


def test_retries_count_among_the_five(shell, sandbox):
    sandbox.refuse("zhilian", "http_500", after=2)
    result = doctor(shell, "zhilian")
    assert (result.returncode, len(sandbox.log)) == (1, 5)
    assert "All 5 requests were spent" in result.stdout


def test_page_loads_count_among_the_five(shell, sandbox, tmp_path):
    browser = {"JOBCRAWL_TRANSPORT": "browser", "JOBCRAWL_BROWSER": chromium_script(tmp_path)}
    try:
        result = doctor(shell, "51job", **browser)
    finally:
        end_browsers_of(shell.home)
    assert result.returncode == 0, result.output
    assert "answers over browser" in result.stdout
    assert [entry.is_call for entry in sandbox.log] == [False, True, True, True, True]


def test_nothing_is_sent_without_consent(shell, sandbox):
    result = doctor(shell, "zhilian", JOBCRAWL_CONSENT="")
    assert (result.returncode, sandbox.log) == (1, [])
    assert "JOBCRAWL_CONSENT=zhilian" in result.stderr


def test_it_keeps_the_boards_pace_and_stops_at_ctrl_c(shell, sandbox):
    process = shell.start("doctor", "boss")
    wait_until(lambda: sandbox.log)
    process.send_signal(signal.SIGINT)
    assert (shell.finish(process).returncode, len(sandbox.log)) == (130, 1)


@needs_shared
def test_a_capture_with_a_renamed_field_is_wrong_in_that_field_only(shell):
    capture = (BOARDS / "boss/captures/list_2025_shanghai_python_a_p1.json").read_bytes()
    with Captures(capture.replace(b'"brandName"', b'"brand"')) as board:
        result = doctor(shell, "boss", JOBCRAWL_BASE_URL=board.url)
    assert "Missing or not understood in most: company 0." in result.stdout
    assert re.search("^ok +city", result.stdout, re.MULTILINE)
