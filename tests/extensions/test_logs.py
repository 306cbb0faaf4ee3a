import logging
import os
import stat
import sys
from pathlib import Path

import pytest

from jobcrawl.extensions import logs
from jobcrawl.extensions.logs import RotatingLog, prune
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox

SEARCH = {"keyword": "python", "city": "上海"}


@pytest.fixture
def sandbox(shell):
    with Sandbox(Market(size=5)) as sandbox:
        shell.env["JOBCRAWL_BASE_URL"] = sandbox.url
        yield sandbox


def full_log(shell):
    [path] = (shell.home / "logs").iterdir()
    return path.read_text(encoding="utf-8")


def test_the_console_is_brief_and_the_full_log_is_not(shell, sandbox):
    sandbox.latency = 0.5
    console = shell.crawl("51job", "-s", "LOGSTATS_INTERVAL=0.1", **SEARCH).stderr
    assert "INFO: Starting a new run" in console
    assert "INFO: 51job: 0 postings, 1 requests, " in console
    assert console.count(": complete") == full_log(shell).count(": complete") == 1
    for chatter in ("Scrapy 2", "Enabled item pipelines", "Dumping Scrapy stats"):
        assert chatter not in console and chatter in full_log(shell)


def test_a_debug_log_has_everything_but_secrets(shell, sandbox, tmp_path):
    options = ["-L", "DEBUG", "--logfile", tmp_path / "log", "-s", "AWS_SECRET_ACCESS_KEY=hunter2"]
    result = shell.crawl("boss", *options, details="true", JOBCRAWL_ALERTS="dingtalks://hunter2", **SEARCH)
    tickets = [call.params["securityId"] for call in sandbox.log if "securityId" in call.params]
    assert tickets and "DEBUG" not in result.stderr
    for log in (full_log(shell), (tmp_path / "log").read_text(encoding="utf-8")):
        assert "Scrapy 2" in log and "DEBUG: Crawled (200)" in log and "URL 1 (dingtalks://…)" in log
        assert not [secret for secret in ("hunter2", *tickets) if secret in log]


def test_nolog_leaves_only_the_summary(shell, sandbox):
    assert shell.crawl("51job", "--nolog", **SEARCH).stderr.startswith("51job keyword=python")
    assert not (shell.home / "logs").exists()


def test_a_log_is_private_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 100)
    log = RotatingLog(tmp_path / "logs", "boss")
    for number in range(100):
        log.handle(logging.makeLogRecord({"msg": f"line {number}"}))
    log.close()
    files = [path.stat() for path in (tmp_path / "logs").iterdir()]
    assert len(files) == 4 and all(file.st_size <= 100 for file in files)
    assert sys.platform == "win32" or {stat.S_IMODE(file.st_mode) for file in files} == {0o600}
    assert Path(log.baseFilename).read_text(encoding="utf-8").endswith("line 99\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_costs_only_the_line(tmp_path, capsys):
    log = RotatingLog(tmp_path / "logs", "boss")
    log.setStream(Path("/dev/full").open("w", encoding="utf-8")).close()  # noqa: SIM115
    log.handle(logging.makeLogRecord({"msg": "line"}))
    assert capsys.readouterr().err == ""
    with pytest.raises(OSError, match="No space"):
        log.close()


@pytest.mark.parametrize(("limit", "value"), [("FOLDER_BYTES", 25), ("FOLDER_FILES", 2)])
def test_the_oldest_logs_go_first(limit, value, tmp_path, monkeypatch):
    monkeypatch.setattr(logs, limit, value)
    for age, name in enumerate(["c.log", "a.log.1", "b.log", "notes.txt"]):
        (tmp_path / name).write_bytes(bytes(10))
        os.utime(tmp_path / name, (0, 1000 - age))
    prune(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.log.1", "c.log", "notes.txt"]
