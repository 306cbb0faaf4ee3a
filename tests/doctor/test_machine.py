import pytest
import redis

from jobcrawl.doctor.machine import check_machine
from tests.support.proxy import Proxy
from tests.support.servers import free_port


@pytest.fixture
def check(project_settings, clickhouse_server):
    def check(transport="http", **settings):
        # The server spares these tests the embedded engine's start.
        unset = dict.fromkeys(["JOBCRAWL_TRANSPORT", "JOBCRAWL_PROXIES", "JOBCRAWL_BROWSER_URL"], "")
        settings = unset | {"CLICKHOUSE_URL": clickhouse_server.url("doctor")} | settings
        return {
            finding.subject: finding for finding in check_machine(project_settings(**settings), transport)
        }

    return check


def test_working_servers_and_proxies_pass_and_nothing_is_sent_through_a_proxy(check, redis_url):
    with Proxy("user", "hunter2") as proxy:
        found = check(REDIS_URL=redis_url, JOBCRAWL_PROXIES=proxy.url)
    assert [found[subject].verdict for subject in ("settings", "store", "redis", "proxies")] == ["ok"] * 4
    assert "1 of 1" in found["proxies"].text
    assert proxy.log == []


def test_each_fault_gets_its_own_line_with_a_remedy_and_no_password(check):
    away = f"127.0.0.1:{free_port()}"
    found = check(
        CLICKHOUSE_URL=f"clickhouse://user:hunter2@{away}/jobs",
        REDIS_URL=f"redis://:hunter2@{away}",
        JOBCRAWL_PROXIES=f"http://user:hunter2@{away}",
        JOBCRAWL_BROWSER="/no/such/chrome",
        JOBCRAWL_DAILY_BUDGET="many",
    )
    assert [(finding.verdict, bool(finding.remedy)) for finding in found.values()] == [("WRONG", True)] * 5
    assert "hunter2" not in repr(found)


def test_a_redis_that_would_forget_is_wrong(check, redis_url):
    server = redis.Redis.from_url(redis_url)
    server.config_set("appendonly", "no")
    try:
        assert "--appendonly yes" in check(REDIS_URL=redis_url)["redis"].remedy
    finally:
        server.config_set("appendonly", "yes")


def test_a_missing_browser_is_wrong_only_where_one_is_needed(check, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert check("http", JOBCRAWL_BROWSER="")["browser"].verdict == "note"
    assert check("browser", JOBCRAWL_BROWSER="")["browser"].verdict == "WRONG"


def test_a_browser_address_where_nothing_answers_is_wrong(check):
    assert "No browser answers" in check(JOBCRAWL_BROWSER_URL=f"127.0.0.1:{free_port()}")["browser"].text


@pytest.mark.parametrize("name", ["JOBCRAWL_TRANSPORT", "JOBCRAWL_BASE_URL", "DOWNLOAD_DELAY"])
def test_a_setting_that_a_crawl_would_refuse_is_wrong(check, name):
    assert str(check(**{name: "chrome"})["settings"]).startswith(f"WRONG  settings {name} is")


def test_a_remedy_is_shown_whole(check):
    assert "http://USER:PASSWORD@HOST:PORT" in str(check(JOBCRAWL_PROXIES="/no/such/list")["proxies"])
