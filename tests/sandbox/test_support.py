from http.client import HTTPConnection

import pytest
import requests

from jobcrawl.replies import SANDBOX_HEADER
from tests.support.captures import Captures, Reply
from tests.support.proxy import Proxy


def test_captures_are_replayed_in_order_and_unmarked():
    with Captures("第一", Reply(status=503), lambda request: {"page": request.params["page"]}) as server:
        replies = [requests.post(server.url, {"page": page}) for page in range(4)]
    assert [reply.text for reply in replies] == ["第一", "", '{"page": "2"}', '{"page": "3"}']
    assert (replies[1].status_code, len(server.log)) == (503, 4)
    assert SANDBOX_HEADER not in replies[0].headers


def test_the_proxy_forwards_with_the_right_password_until_stopped():
    with Captures("hello") as server, Proxy("me", "p@ss") as proxy:
        assert requests.post(f"{server.url}/a", json={"b": 1}, proxies={"http": proxy.url}).text == "hello"
        assert requests.get(server.url, proxies={"http": f"http://127.0.0.1:{proxy.port}"}).status_code == 407
        proxy.stop()
        with pytest.raises(requests.exceptions.ProxyError):
            requests.get(server.url, proxies={"http": proxy.url})
    [request] = server.log
    assert (request.path, request.params, request.headers["Via"]) == ("/a", {"b": 1}, proxy.via)
    assert "Proxy-Authorization" not in request.headers
    assert [asked.is_authorised for asked in proxy.log] == [True, False]


def test_the_proxy_tunnels():
    with Captures("hello") as server, Proxy() as proxy:
        connection = HTTPConnection("127.0.0.1", proxy.port)
        connection.set_tunnel("127.0.0.1", server.port)
        connection.request("GET", "/")
        assert connection.getresponse().read() == b"hello"
    assert [asked.method for asked in proxy.log] == ["CONNECT"]
