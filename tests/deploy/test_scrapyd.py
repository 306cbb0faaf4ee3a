import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import psutil
import pytest
import requests

from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from tests.support import stored
from tests.support.servers import free_port, is_listening, wait_until
from tests.support.shell import GUARD, ROOT

PASSWORD = "not-the-default"


def python_without_jobcrawl(folder):
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "jobcrawl" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    return folder / "bin" / "python"


class Scrapyd:
    def __init__(self, folder, environment):
        self.folder, self.port = folder, free_port()
        self.python = python_without_jobcrawl(folder / "venv")
        self.environment = environment | {
            "PYTHONPATH": str(GUARD),
            "SCRAPYD_HTTP_PORT": str(self.port),
            "SCRAPYD_USERNAME": "jobcrawl",
            "SCRAPYD_PASSWORD": PASSWORD,
        }
        self.url = f"http://127.0.0.1:{self.port}/"
        self.http = requests.Session()
        self.http.trust_env, self.http.auth = False, ("jobcrawl", PASSWORD)
        (folder / "scrapyd.conf").write_text("[scrapyd]\npoll_interval = 0.1\n", encoding="utf-8")

    def start(self, *args):
        return psutil.Popen([self.python, *args], cwd=self.folder, env=self.environment)

    def post(self, action, **data):
        reply = self.http.post(f"{self.url}{action}.json", data={"project": "jobcrawl"} | data).json()
        assert reply["status"] == "ok", reply
        return reply

    def log_when_finished(self, job):
        status = f"{self.url}status.json?job={job}"
        wait_until(lambda: self.http.get(status).json()["currstate"] == "finished", 180)
        return next(self.folder.glob(f"logs/jobcrawl/*/{job}.log")).read_text(encoding="utf-8")


@pytest.fixture
def sandbox(shell):
    with Sandbox(Market(size={"zhilian": 90}, keywords=["爬虫"])) as sandbox:
        shell.env["JOBCRAWL_BASE_URL"] = sandbox.url
        yield sandbox


@pytest.fixture
def scrapyd(shell, sandbox, redis_url, tmp_path):
    shell.env["REDIS_URL"] = redis_url
    scrapyd = Scrapyd(tmp_path / "elsewhere", shell.environment())
    assert scrapyd.start("-c", "import jobcrawl").wait() == 1
    daemon = scrapyd.start("-m", "scrapyd", "--pidfile=")
    try:
        wait_until(lambda: is_listening(scrapyd.port))
        yield scrapyd
    finally:
        for process in [*daemon.children(recursive=True), daemon]:
            process.kill()
        daemon.wait()


def deploy(scrapyd, checkout):
    shutil.copytree(ROOT / "jobcrawl", checkout / "jobcrawl", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, checkout)
    config = (ROOT / "scrapy.cfg").read_text(encoding="utf-8").replace("http://127.0.0.1:6800/", scrapyd.url)
    login = f"username = jobcrawl\npassword = {PASSWORD}\n"
    (checkout / "scrapy.cfg").write_text(config + login, encoding="utf-8")
    command = [sys.executable, "-m", "scrapyd_client.deploy"]
    environment = scrapyd.environment | {"no_proxy": "*"}
    return subprocess.run(command, cwd=checkout, env=environment, capture_output=True, encoding="utf-8")


def test_a_deployed_egg_is_scheduled_cancelled_and_resumed(shell, sandbox, scrapyd, tmp_path):
    deployed = deploy(scrapyd, tmp_path / "checkout")
    assert '"spiders": 4' in deployed.stdout, deployed.stdout + deployed.stderr
    search = {"spider": "zhilian", "keyword": "爬虫", "city": "上海市"}

    job = scrapyd.post("schedule", setting="DOWNLOAD_DELAY=5", **search)["jobid"]
    wait_until(lambda: sandbox.calls("zhilian"), 180)
    assert scrapyd.post("cancel", job=job)["prevstate"] == "running"
    assert "Starting a new run" in scrapyd.log_when_finished(job)
    assert stored.outcomes(shell) == ["interrupted"]

    job = scrapyd.post("schedule", setting="DOWNLOAD_DELAY=0", **search)["jobid"]
    assert "Resuming the run" in scrapyd.log_when_finished(job)
    assert stored.outcomes(shell) == ["complete"]
    assert stored.job_ids(shell) == stored.listed(sandbox, "zhilian")
    assert [call.params["pageIndex"] for call in sandbox.calls("zhilian")] == [1, 2, 3, 4, 5]
