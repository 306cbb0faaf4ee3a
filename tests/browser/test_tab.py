"""One real browser and a small site of our own, within the test's process."""

import asyncio
import gzip
import json
from base64 import b64encode

import pytest
from aiohttp import web
from scrapy import Request
from scrapy.settings import Settings

from jobcrawl.browser import tab as tab_module
from jobcrawl.browser.devtools import BrowserLost
from jobcrawl.browser.tab import Tab
from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.transport.http import TransportError
from tests.support.chromium import browsers_of, chromium_script, end_browsers_of
from tests.support.servers import free_port, wait_until

ADDS_A_PARAMETER = """<link rel="icon" href="data:,"><script>
const open = XMLHttpRequest.prototype.open;
XMLHttpRequest.prototype.open = function (method, url) { open.call(this, method, url + '&own=1') }
</script>"""
PASSWORD = "p@ss:word"


class Site:
    """Listens on two ports, which are two origins. It also serves as a proxy that wants a password."""

    def __init__(self):
        self.log = []
        self.ports = [free_port(), free_port()]
        self.url, self.other_url = (f"http://127.0.0.1:{port}" for port in self.ports)

    async def start(self):
        self.runner = web.ServerRunner(web.Server(self.answer, handler_cancellation=True))
        await self.runner.setup()
        for port in self.ports:
            await web.TCPSite(self.runner, "127.0.0.1", port).start()

    async def answer(self, request):
        is_proxied = "Proxy-Connection" in request.headers
        if request.url.host != "127.0.0.1" or request.method == "CONNECT":
            return web.Response(status=502)
        login = "Basic " + b64encode(f"user:{PASSWORD}".encode()).decode()
        if is_proxied and request.headers.get("Proxy-Authorization") != login:
            return web.Response(status=407, text="no", headers={"Proxy-Authenticate": 'Basic realm="proxy"'})
        self.log.append((request.method, request.path))
        match request.path:
            case "/":
                return web.Response(
                    text=ADDS_A_PARAMETER,
                    content_type="text/html",
                    headers={"Set-Cookie": "who=me; HttpOnly"},
                )
            case "/moved":
                return web.Response(status=307, headers={"Location": "/ban?code=31"})
            case "/firewall":
                return web.Response(text="<title>Security Verification</title>", content_type="text/html")
            case "/packed":
                headers = {"Content-Encoding": "gzip", "Retry-After": "7", "Set-Cookie": "token=1"}
                return web.Response(status=429, body=gzip.compress(bytes(range(256)) * 4096), headers=headers)
            case "/private":
                return web.Response(status=401, text="no", headers={"WWW-Authenticate": 'Basic realm="site"'})
            case "/cut":
                request.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{")
                request.transport.close()
            case "/stall":
                await asyncio.Event().wait()
        echo = {"query": dict(request.query), "body": await request.text(), "proxied": is_proxied}
        allowed = {"Origin": self.url, "Credentials": "true", "Headers": "content-type"}
        return web.json_response(
            echo | {"headers": {name.lower(): value for name, value in request.headers.items()}},
            headers={f"Access-Control-Allow-{name}": value for name, value in allowed.items()},
        )


def settings_in(folder, **overrides):
    made = Settings()
    made.setmodule("jobcrawl.settings")
    ours = {"JOBCRAWL_HOME": str(folder / "我的 home"), "JOBCRAWL_BROWSER": chromium_script(folder)}
    made.setdict(ours | {"JOBCRAWL_BROWSER_URL": ""} | overrides)
    return made


@pytest.fixture(scope="module")
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture(scope="module")
def site(run):
    site = Site()
    run(site.start())
    yield site
    run(site.runner.cleanup())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    yield folder
    end_browsers_of(folder)


async def open_on(site, settings, proxy=None):
    tab = await Tab.open(settings, proxy)
    await tab.go(site.url)
    while not tab.is_loaded:
        await asyncio.sleep(0.01)
    return tab


@pytest.fixture(scope="module")
def tab(run, site, folder):
    tab = run(open_on(site, settings_in(folder)))
    yield tab
    run(tab.close())


@pytest.fixture
def second_tab(run, site, folder, tab):
    second = run(open_on(site, settings_in(folder)))
    yield second
    run(second.close())


def send(tab, address, **parts):
    return tab.send(Request("https://board.example/api", **parts), f"{address}?a=1", {})


def test_a_request_goes_as_it_is_with_what_the_browser_and_the_page_add(run, site, tab):
    text = "上海\"'`);document.title=${1}//</script>\\\u2028😀"
    headers = {"X-Odd": "\"'`);x(", "User-Agent": "Scrapy"}
    response = run(send(tab, f"{site.url}/echo", method="POST", body=text, headers=headers))
    echo = json.loads(response.body)
    assert (response.url, response.status) == ("https://board.example/api", 200)
    assert (echo["body"], echo["query"]) == (text, {"a": "1", "own": "1"})
    assert (echo["headers"]["x-odd"], echo["headers"]["cookie"]) == (headers["X-Odd"], "who=me")
    assert "Chrome/" in echo["headers"]["user-agent"]


def test_another_origin_gets_the_cookies(run, site, tab):
    json_type = {"Content-Type": "application/json"}
    response = run(send(tab, f"{site.other_url}/echo", method="POST", body="{}", headers=json_type))
    assert site.log[-2:] == [("OPTIONS", "/echo"), ("POST", "/echo")]
    assert json.loads(response.body)["headers"]["cookie"] == "who=me"


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/json"}], ids=["plain", "preflight"])
def test_a_challenge_from_another_origin_is_read_though_the_page_may_not(run, site, tab, headers):
    response = run(send(tab, f"{site.other_url}/firewall", method="POST", body="{}", headers=headers))
    assert b"Security Verification" in response.body


def test_a_redirect_comes_back_as_302_and_is_not_followed(run, site, tab):
    response = run(send(tab, f"{site.url}/moved"))
    assert (response.status, response.headers["Location"]) == (302, f"{site.url}/ban?code=31".encode())
    assert site.log[-1] == ("GET", "/moved")


def test_a_reply_keeps_its_status_bytes_and_headers_but_not_its_cookies(run, site, tab):
    response = run(send(tab, f"{site.url}/packed"))
    assert (response.status, response.body) == (429, bytes(range(256)) * 4096)
    assert response.headers["Retry-After"] == b"7"
    assert "Set-Cookie" not in response.headers


def test_a_header_that_cannot_be_sent_is_not_quoted(run, site, tab):
    with pytest.raises(TransportError, match="would not send it") as caught:
        run(send(tab, f"{site.url}/echo", headers={"zp_token": "secret\nvalue"}))
    assert "secret" not in str(caught.value)


def test_a_server_that_is_down_breaks_off_or_stalls_is_a_transport_failure(run, site, second_tab):
    with pytest.raises(TransportError, match="ConnectionRefused"):
        run(send(second_tab, f"http://127.0.0.1:{free_port()}/echo"))
    with pytest.raises(TransportError, match="failed: error"):
        run(send(second_tab, f"{site.url}/cut"))
    second_tab.timeout = 0.3
    with pytest.raises(TransportError, match="timeout"):
        run(send(second_tab, f"{site.url}/stall"))
    with pytest.raises(TransportError, match=r"no reply in 0\.3 seconds"):
        run(second_tab.go(f"{site.url}/stall"))


def test_a_hung_tab_is_an_error(run, site, second_tab, monkeypatch):
    run(second_tab.call("Runtime.evaluate", expression="XMLHttpRequest.prototype.send = () => { for (;;); }"))
    monkeypatch.setattr(tab_module, "GRACE_SECONDS", 0)
    second_tab.timeout = 0.3
    with pytest.raises(BrowserLost, match="hangs"):
        run(send(second_tab, f"{site.url}/echo"))


def test_a_tab_closed_during_a_request_is_an_error_and_the_other_goes_on(run, site, tab, second_tab, folder):
    async def close_midway():
        site.log.clear()
        sending = asyncio.create_task(send(second_tab, f"{site.url}/stall"))
        while not site.log:
            await asyncio.sleep(0.01)
        await asyncio.gather(second_tab.call("Page.close"), return_exceptions=True)
        await sending

    with pytest.raises(BrowserLost, match=r"was closed\. Run the same command again"):
        run(close_midway())
    assert len(browsers_of(folder)) == 1
    assert run(send(tab, f"{site.url}/echo")).status == 200


def test_an_attached_browser_is_used_and_left_running(run, site, tab, folder, tmp_path):
    port = json.loads((folder / "我的 home/browser/launch.json").read_bytes())["port"]
    attached = run(open_on(site, settings_in(tmp_path, JOBCRAWL_BROWSER_URL=f"127.0.0.1:{port}/")))
    assert run(send(attached, f"{site.url}/echo")).status == 200
    run(attached.close())
    assert not browsers_of(tmp_path)

    def pages():
        targets = run(tab.call("Target.getTargets"))["targetInfos"]
        return [target["url"] for target in targets if target["type"] == "page"]

    # The browser answers before it has closed the tab.
    wait_until(lambda: pages() == [f"{site.url}/"])


def test_a_proxy_is_refused_for_a_browser_that_does_not_have_it(run, site, tab, folder):
    with pytest.raises(JobcrawlError, match="does not have this run's proxy"):
        run(Tab.open(settings_in(folder), site.other_url))
    with pytest.raises(BadInput, match="JOBCRAWL_PROXIES cannot be applied"):
        run(Tab.open(settings_in(folder, JOBCRAWL_BROWSER_URL=site.url), site.other_url))


def test_a_proxy_carries_even_loopback_and_alone_gets_its_password(run, site, tmp_path):
    proxy = site.other_url.replace("//", "//user:p%40ss%3Aword@")
    tab = run(open_on(site, settings_in(tmp_path), proxy))
    try:
        assert json.loads(run(send(tab, f"{site.url}/echo")).body)["proxied"]
        assert run(send(tab, f"{site.url}/private")).status == 401
        assert site.log.count(("GET", "/private")) == 1
        [browser] = browsers_of(tmp_path)
        assert "word@" not in " ".join(browser.cmdline())
        listening = {each.laddr.ip for each in browser.net_connections() if each.status == "LISTEN"}
        assert listening == {"127.0.0.1"}
        browser.kill()
        with pytest.raises(BrowserLost, match="was closed"):
            run(send(tab, f"{site.url}/echo"))
    finally:
        run(tab.close())
        end_browsers_of(tmp_path)
