"""Runs jobcrawl as a user does: a process of its own, with a home of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
GUARD = Path(__file__).parent / "guard"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the captures are not in ../shared")


class Shell:
    """`shell.env` holds the settings. Keyword arguments in capitals add to it for one command."""

    def __init__(self, home):
        self.home = home
        self.started = []
        self.env = {
            "JOBCRAWL_HOME": str(home),
            # Nothing listens here: a test that names no board of its own reaches none.
            "JOBCRAWL_BASE_URL": "http://127.0.0.1:9",
            "JOBCRAWL_CONSENT": "boss,51job,zhilian",
            "JOBCRAWL_TRANSPORT": "http",
            "JOBCRAWL_DAILY_BUDGET": "0",
        }

    def environment(self, **env):
        ours = ("JOBCRAWL_", "CLICKHOUSE_URL", "REDIS_URL", "SCRAPY_")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        return inherited | {"PYTHONPATH": f"{GUARD}{os.pathsep}{ROOT}"} | self.env | env

    def start(self, *args, **env):
        process = subprocess.Popen(
            [sys.executable, "-m", "jobcrawl", *map(str, args)],
            env=self.environment(**env),
            cwd=self.home.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.started.append(process)
        return process

    def finish(self, process, timeout=180):
        """The ended process, with `returncode`, `stdout`, `stderr` and both as `output`."""
        stdout, stderr = process.communicate(timeout=timeout)
        result = subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
        result.output = stdout + stderr
        assert "Traceback" not in result.output, result.output
        return result

    def run(self, *args, **env):
        return self.finish(self.start(*args, **env))

    def start_crawl(self, spider, *options, **given):
        """Lower-case keywords are the spider's arguments. There is no delay unless `options` set one."""
        arguments = [f"-a{name}={value}" for name, value in given.items() if name.islower()]
        env = {name: str(value) for name, value in given.items() if name.isupper()}
        return self.start("crawl", spider, "-s", "DOWNLOAD_DELAY=0", *arguments, *options, **env)

    def crawl(self, spider, *options, **given):
        return self.finish(self.start_crawl(spider, *options, **given))

    def sql(self, query):
        result = self.run("sql", query, "--format", "jsonl")
        assert result.returncode == 0, result.output
        return [json.loads(line) for line in result.stdout.split("\n") if line]

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()
