import pytest

from jobcrawl.errors import BadInput
from jobcrawl.transport.proxies import read_proxies
from tests.support.captures import Captures
from tests.support.proxy import Proxy
from tests.support.servers import wait_until
from tests.support.stored import job_ids, listed

SEARCH = {"keyword": "python", "city": "上海"}
TWO = ["http://me:p%40ss@10.0.0.1:8080", "http://proxy.example:3128"]


@pytest.mark.parametrize(
    "text",
    [
        "http://me:p%40ss@10.0.0.1:8080,http://proxy.example:3128",
        " me:p@ss@10.0.0.1:8080， HTTP://Proxy.Example:3128/ ",
        "10.0.0.1:8080:me:p@ss;proxy.example：3128;proxy.example:3128",
    ],
)
def test_proxies_as_typed(text):
    assert read_proxies(text) == TWO


def test_a_file_as_saved(tmp_path):
    path = tmp_path / "代理 list.txt"
    path.write_bytes(
        '\ufeff# 付费\r\n\r\n"me:p@ss@10.0.0.1:8080"  # fast\r\nproxy.example:3128\t\r\n'.encode()
    )
    assert read_proxies(str(path)) == read_proxies(f'"{path}"') == TWO


def test_a_providers_address_may_hold_chinese():
    with Captures("\r\n".join(TWO)) as provider:
        assert read_proxies(f"{provider.url}/get?area=北京,上海&key=a%2Bb") == TWO
    assert provider.log[0].params == {"area": "北京,上海", "key": "a+b"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("me:hunter2@10.0.0.1:99999", "Line 1"),
        ("socks5://me:hunter2@10.0.0.1:1080", "socks5"),
        ("me:hunter2@nowhere", "cannot be read"),
        ("~proxies.txt", "cannot be read"),
        ("http://127.0.0.1:9/get?key=hunter2", "cannot be read"),
    ],
)
def test_a_bad_list_is_refused_without_its_secret(text, said):
    with pytest.raises(BadInput, match=said) as raised:
        read_proxies(text)
    assert "hunter2" not in str(raised.value)


def test_an_empty_list_never_means_direct(shell, board, tmp_path):
    (tmp_path / "none.txt").write_text("# none yet\n")
    result = shell.crawl("boss", **SEARCH, JOBCRAWL_PROXIES=tmp_path / "none.txt")
    assert (result.returncode != 0, board.log) == (True, [])
    assert "lists no proxy" in result.stderr


def test_a_session_keeps_its_proxy_until_it_fails(shell, board, each_backend):
    with Proxy("me", "p@ss") as first, Proxy() as second:
        shell.crawl("zhilian", **SEARCH, max_requests=2, JOBCRAWL_PROXIES=f"{first.url},{second.url}")
        shell.env["JOBCRAWL_PROXIES"] = f"{second.url},{first.url}"
        shell.crawl("zhilian", **SEARCH, max_requests=1)
        first.stop()
        assert shell.crawl("zhilian", **SEARCH).returncode == 0
    assert [call.headers["Via"] for call in board.log] == [first.via] * 3 + [second.via] * 2
    assert job_ids(shell) == listed(board, "zhilian")


def test_a_ban_moves_to_no_other_proxy(shell, board):
    board.refuse("zhilian", "ban", after=1)
    with Proxy() as first, Proxy() as second:
        assert shell.crawl("zhilian", **SEARCH, JOBCRAWL_PROXIES=f"{first.url},{second.url}").returncode == 3
    assert (len(first.log), second.log) == (2, [])


def test_with_all_proxies_down_nothing_goes_direct(shell, board):
    with Proxy("me", "right") as proxy:
        result = shell.crawl(
            "boss", "-L", "DEBUG", **SEARCH, JOBCRAWL_PROXIES=proxy.url.replace("right", "hunter2")
        )
    assert (result.returncode, board.log, len(proxy.log)) == (1, [], 3)
    assert "Every proxy keeps failing" in result.stderr
    assert "hunter2" not in result.output


def test_a_providers_list_is_read_again_while_running(shell, board):
    board.latency = 0.2
    with Proxy() as first, Proxy() as second, Captures(first.url, second.url) as provider:
        process = shell.start_crawl("zhilian", **SEARCH, JOBCRAWL_PROXIES=f"{provider.url}/list?key=1")
        wait_until(lambda: board.log)
        first.stop()
        assert shell.finish(process).returncode == 0
    assert board.log[-1].headers["Via"] == second.via
    assert job_ids(shell) == listed(board, "zhilian")
