"""Real Redis and ClickHouse servers on loopback, which tests can stop and start again."""

import os
import shutil
import socket
import subprocess
import time

import pytest

INSTALL = {
    "redis-server": "apt-get install redis-server",
    "clickhouse-server": "apt-get install clickhouse-server",
    "chromium": "apt-get install chromium",
    "wget": "apt-get install wget",
}

CLICKHOUSE_CONFIG = """<yandex>
  <logger><level>warning</level><log>{folder}/log</log></logger>
  <listen_host>127.0.0.1</listen_host><tcp_port>{port}</tcp_port>
  <path>{folder}/</path><users_config>config.xml</users_config>
  <mark_cache_size>5368709120</mark_cache_size>
  <profiles><default/></profiles><quotas><default/></quotas>
  <users><default>
    <password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota>
  </default></users>
</yandex>"""


def program(name):
    """Its path. A missing program skips the test, but fails it in CI."""
    # Debian puts clickhouse-server in /usr/sbin, which is not on a user's PATH.
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is missing: {INSTALL[name]}")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the awaited condition never came true"
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()

    def start(self):
        self.process = subprocess.Popen(
            self.command(), cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        wait_until(lambda: is_listening(self.port))
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class RedisServer(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        options = f"--bind 127.0.0.1 --port {self.port} --appendonly yes".split()
        return [program("redis-server"), *options, "--save", ""]


class ClickHouseServer(Server):
    def url(self, database="jobcrawl"):
        return f"clickhouse://127.0.0.1:{self.port}/{database}"

    def command(self):
        config = self.folder / "config.xml"
        config.write_text(CLICKHOUSE_CONFIG.format(folder=self.folder, port=self.port))
        return [program("clickhouse-server"), f"--config-file={config}"]
