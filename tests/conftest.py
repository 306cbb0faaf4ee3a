import runpy
import uuid

import pytest
import redis
from hypothesis import HealthCheck, settings
from scrapy.settings import Settings

from tests.support.servers import ClickHouseServer, RedisServer
from tests.support.shell import GUARD, Shell

runpy.run_path(str(GUARD / "sitecustomize.py"))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    redis.Redis.from_url(redis_server.url).flushall()
    return redis_server.url


@pytest.fixture(scope="session")
def clickhouse_server(tmp_path_factory):
    with ClickHouseServer(tmp_path_factory.mktemp("clickhouse")) as server:
        yield server


@pytest.fixture
def clickhouse_url(clickhouse_server):
    return clickhouse_server.url(f"test_{uuid.uuid4().hex}")


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path / "home")
    yield shell
    shell.close()


@pytest.fixture(params=["embedded", "server"])
def each_store(request, shell):
    """Runs the test once on each store, by way of `shell` and `project_settings`."""
    if request.param == "server":
        shell.env["CLICKHOUSE_URL"] = request.getfixturevalue("clickhouse_url")
    return request.param


@pytest.fixture(params=["sqlite", "redis"])
def each_backend(request, shell):
    """Runs the test once on each backend of the checkpoint and the shared state."""
    if request.param == "redis":
        shell.env["REDIS_URL"] = request.getfixturevalue("redis_url")
    return request.param


@pytest.fixture
def project_settings(shell):
    """Makes the settings that `shell`'s commands see, for calls within the test's own process."""

    def make(**overrides):
        made = Settings()
        made.setmodule("jobcrawl.settings", priority="project")
        made.setdict({"CLICKHOUSE_URL": "", "REDIS_URL": ""} | shell.env | overrides, priority="cmdline")
        return made

    return make
