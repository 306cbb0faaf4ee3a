import shlex
import signal
import socket

import openpyxl
import pytest

from jobcrawl.demo.folder import empty_home
from jobcrawl.errors import BadInput, JobcrawlError
from tests.support import stored
from tests.support.servers import wait_until


def test_the_demo_ends_with_a_report_and_touches_nothing_of_the_users(shell, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as theirs:
        address = f"127.0.0.1:{theirs.getsockname()[1]}"
        own_settings = {
            "CLICKHOUSE_URL": f"clickhouse://{address}/jobs",
            "REDIS_URL": f"redis://{address}",
            "JOBCRAWL_PROXIES": address,
            "JOBCRAWL_ALERTS": f"json://{address}",
            "JOBCRAWL_BASE_URL": f"http://{address}",
            "JOBCRAWL_TRANSPORT": "browser",
            "JOBCRAWL_DAILY_BUDGET": "1",
            "JOBCRAWL_CONSENT": "",
        }
        demo = shell.finish(shell.start("demo", "--weeks", 3, **own_settings), timeout=400)
        assert (demo.returncode, demo.stderr) == (0, "")
        hint = shlex.split(demo.stdout.splitlines()[-1])
        answer = shell.run(*hint[hint.index("sql") :], **own_settings)
        theirs.setblocking(False)
        with pytest.raises(BlockingIOError):
            theirs.accept()
    assert "上海" in answer.stdout
    assert not shell.home.exists()

    folder = tmp_path / "jobcrawl-demo"
    shell.env["JOBCRAWL_HOME"] = str(folder / "home")
    runs = stored.query(shell, "SELECT started_at FROM runs ORDER BY started_at")
    assert stored.outcomes(shell) == ["complete"] * 5 + ["refused"] + ["complete"] * 3
    assert (runs[-1]["started_at"] - runs[0]["started_at"]).days == 14
    [jobs] = stored.query(shell, "SELECT count() AS n, uniqExact(city) AS cities FROM jobs")
    assert jobs["cities"] >= 10
    assert f"{jobs['n']:,} made-up postings" in demo.stdout

    assert "made-up" in (folder / "report.html").read_text(encoding="utf-8").lower()
    sheets = openpyxl.load_workbook(folder / "jobs.xlsx", read_only=True)
    assert jobs["n"] + 1 in [sheet.max_row for sheet in sheets]
    tops = [cell for sheet in sheets for row in sheet.iter_rows(max_row=5, values_only=True) for cell in row]
    assert any("made-up" in str(cell).lower() for cell in tops)


def test_ctrl_c_ends_the_whole_demo_not_only_one_crawl(shell, tmp_path):
    process = shell.start("demo")
    wait_until((tmp_path / "jobcrawl-demo/home/checkpoints").exists, 180)
    process.send_signal(signal.SIGINT)
    assert shell.finish(process).returncode == 130
    assert not (tmp_path / "jobcrawl-demo/report.html").exists()


def test_a_second_demo_starts_afresh_and_keeps_what_the_person_added(tmp_path):
    with empty_home(tmp_path / "demo") as home:
        (home / "store").mkdir(parents=True)
    (tmp_path / "demo" / "notes.txt").touch()
    with empty_home(tmp_path / "demo") as home:
        assert not home.exists()
    assert (tmp_path / "demo" / "notes.txt").exists()


def test_a_folder_that_is_not_the_demos_is_left_alone(tmp_path):
    (tmp_path / "home").mkdir()
    with pytest.raises(BadInput, match="left alone"), empty_home(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_a_home_that_links_elsewhere_is_not_emptied(tmp_path):
    (tmp_path / "real" / "store").mkdir(parents=True)
    with empty_home(tmp_path / "demo") as home:
        home.symlink_to(tmp_path / "real")
    with pytest.raises(JobcrawlError, match="cannot use"), empty_home(tmp_path / "demo"):
        pass
    assert (tmp_path / "real" / "store").exists()


def test_a_running_demo_keeps_its_home(tmp_path):
    with empty_home(tmp_path) as home:
        home.mkdir()
        with pytest.raises(JobcrawlError, match="Another demo"), empty_home(tmp_path):
            pass
        assert home.exists()
