import shlex
import signal

import pytest
import requests
from protego import Protego

from jobcrawl.errors import BadInput
from jobcrawl.replies import SANDBOX_HEADER
from jobcrawl.sandbox.market import BOARDS


@pytest.mark.parametrize("board", BOARDS)
def test_every_refusal_replaces_the_postings_and_is_marked(serve, board):
    sandbox, client = serve(size=1)
    [posting], imitation = sandbox.market.postings(board), sandbox.boards[board]
    for kind in [*imitation.replies, *imitation.aliases, "not_json", "http_500"]:
        sandbox.refuse(board, kind)
        reply = client.first_page(board)
        assert SANDBOX_HEADER in reply.headers and posting.job_id not in reply.text
        assert reply.status_code != 500 or kind == "http_500"
        sandbox.heal()
    assert posting.job_id in client.first_page(board).text


def test_a_refusal_begins_and_ends_when_told(serve):
    sandbox, client = serve(size=1)
    sandbox.refuse("boss", 37, after=2, times=2)
    assert client.rows("51job")
    assert [client.boss().json()["code"] for _ in range(5)] == [0, 0, 37, 37, 0]
    assert [call.refusal for call in sandbox.calls("boss")] == ["", "", "37", "37", ""]


def test_a_refusal_can_strike_one_page(serve):
    sandbox, client = serve(size=1)
    sandbox.refuse("zhilian", "http_429", page=2, retry_after=7)
    replies = [client.zhilian(pageIndex=page) for page in (1, 2, 3, 2)]
    assert [reply.status_code for reply in replies] == [200, 429, 200, 429]
    assert replies[1].headers["Retry-After"] == "7"


def test_it_can_hang_or_hang_up(serve):
    sandbox, client = serve(size=1)
    sandbox.refuse("51job", "disconnect", times=1)
    sandbox.refuse("51job", "hang")
    with pytest.raises(requests.ConnectionError):
        client.job51()
    with pytest.raises(requests.Timeout):
        client.get(f"{sandbox.url}/api/job/search-pc", timeout=0.1)


@pytest.mark.parametrize(
    ("board", "page"), [("boss", "/web/geek/jobs"), ("51job", "/pc/search"), ("zhilian", "/jobs/")]
)
def test_a_person_can_clear_a_challenge_but_not_a_ban(serve, board, page):
    sandbox, client = serve(size=1)
    sandbox.refuse(board, "challenge")
    assert f"/sandbox/{board}/pass" in client.get(sandbox.url + page).text
    client.post(f"{sandbox.url}/sandbox/{board}/pass")
    assert client.rows(board) and "<button" not in client.get(sandbox.url + page).text
    sandbox.refuse(board, "ban")
    client.post(f"{sandbox.url}/sandbox/{board}/pass")
    client.first_page(board)
    assert sandbox.calls(board)[-1].refusal


def test_a_misspelt_refusal_is_an_error(serve):
    sandbox, _ = serve(size=0)
    with pytest.raises(BadInput, match="slider"):
        sandbox.refuse("51job", "slidr")


def test_the_log_has_each_request(serve):
    sandbox, client = serve(size=0)
    client.zhilian(S_SOU_FULL_INDEX="算法")
    [entry] = sandbox.log
    assert (entry.board, entry.path, entry.params["S_SOU_FULL_INDEX"]) == (
        "zhilian",
        "/c/i/search/positions",
        "算法",
    )
    assert entry.headers["content-type"] == "application/json"


def test_robots_txt_forbids_only_what_the_boards_forbid(serve):
    sandbox, client = serve(size=0)
    robots = Protego.parse(client.get(f"{sandbox.url}/robots.txt").text)
    paths = [
        "/wapi/zpgeek/search/joblist.json",
        "/jobs/?kw=python",
        "/pc/open/noauth/search-h5?keyword=python",
    ]
    assert [robots.can_fetch(sandbox.url + path, "jobcrawl") for path in paths] == [False, False, True]


def test_the_command_serves_and_says_how_to_crawl_apart(shell):
    process = shell.start("sandbox", "--port", 0, "--size", 5, "--refuse", "BOSS:37")
    line = next(line for line in process.stdout if "jobcrawl crawl" in line)
    settings = dict(word.split("=", 1) for word in shlex.split(line) if "=" in word)
    assert settings["JOBCRAWL_HOME"] == str(shell.home / "sandbox")
    assert (
        requests.post(f"{settings['JOBCRAWL_BASE_URL']}/wapi/zpgeek/search/joblist.json").json()["code"] == 37
    )
    process.send_signal(signal.SIGINT)
    assert shell.finish(process).returncode == 130


def test_the_command_reports_a_port_in_use(serve, shell):
    sandbox, _ = serve(size=0)
    result = shell.run("sandbox", "--port", sandbox.port, "--size", 1)
    assert result.returncode == 1 and f"Port {sandbox.port} is in use" in result.stderr
