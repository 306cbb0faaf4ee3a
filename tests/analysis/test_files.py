"""The two commands, and what they do when a file cannot be written."""

import csv
import errno
import resource
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from jobcrawl.analysis import workbook
from jobcrawl.analysis.export import write_export
from jobcrawl.analysis.report import write_report
from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.items import Sighting
from tests.analysis.weeks_of_crawls import store_at, store_rows

BARE = Sighting(board="site", job_id="0")


def postings(count):
    return [replace(BARE, job_id=str(n), url=f"https://example.com/{n}", city="北京") for n in range(count)]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with store_at(tmp_path_factory.mktemp("home")) as store:
        store_rows(store, postings(25), made_up=False)
        yield store


def test_rows_and_links_past_a_sheets_limits_are_kept(store, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 11)
    monkeypatch.setattr(workbook, "SHEET_LINKS", 7)
    write_export(store, tmp_path / "jobs.xlsx")

    book = openpyxl.load_workbook(tmp_path / "jobs.xlsx")
    links = [next(c[1:] for c in book[name].columns if c[0].value == "Link") for name in book.sheetnames[:3]]
    assert book.sheetnames[:4] == ["Postings", "Postings 2", "Postings 3", "Summary"]
    assert {cell.value for column in links for cell in column} == {row.url for row in postings(25)}
    assert [sum(bool(cell.hyperlink) for cell in column) for column in links] == [7, 7, 5]


def test_real_postings_that_say_little_make_an_unmarked_report(store, tmp_path):
    write_report(store, tmp_path / "report.html")
    write_export(store, tmp_path / "jobs.csv")

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "too few to show" in page
    assert "made-up data" not in page.lower()
    assert "made_up" not in (tmp_path / "jobs.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("write", "name", "message"),
    [
        (write_export, "jobs.xls", "End it in .xlsx or .csv or .jsonl or .parquet"),
        (write_report, "report", "End it in .html"),
        (write_export, "missing/jobs.csv", "There is no folder"),
        (write_export, "folder.csv", "is a folder"),
    ],
)
def test_a_wrong_name_is_explained(store, tmp_path, write, name, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(BadInput, match=message):
        write(store, tmp_path / name)


def test_a_file_that_excel_holds_stays_whole(store, tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (tmp_path / "jobs.xlsx").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(JobcrawlError, match="Close it if it is open in Excel"):
        write_export(store, tmp_path / "jobs.xlsx")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"jobs.xlsx": b"old"}


def test_a_replaced_file_keeps_its_permissions(store, tmp_path):
    (tmp_path / "jobs.csv").touch(mode=0o600)
    write_export(store, tmp_path / "jobs.csv")
    assert (tmp_path / "jobs.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["old.xlsx", "old.parquet"])
def test_a_full_disk_leaves_the_old_file_whole(shell, clickhouse_url, tmp_path, name):
    with store_at(shell.home, clickhouse_url) as store:
        store_rows(store, postings(60))
    (out := tmp_path / "out").mkdir()
    (out / name).write_bytes(b"old")

    process = shell.start("export", out / name, CLICKHOUSE_URL=clickhouse_url, PYTHONDONTWRITEBYTECODE="1")
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
    result = shell.finish(process)

    assert result.returncode == 1
    assert "Free some space" in result.stderr
    assert {path.name: path.read_bytes() for path in out.iterdir()} == {name: b"old"}


def test_the_commands(shell, clickhouse_url, tmp_path):
    shell.env["CLICKHOUSE_URL"] = clickhouse_url
    with store_at(shell.home, clickhouse_url) as store:
        for write, name in ((write_report, "report.html"), (write_export, "jobs.csv")):
            with pytest.raises(JobcrawlError, match="no postings yet"):
                write(store, tmp_path / name)
            assert not (tmp_path / name).exists()
        store_rows(store, [*postings(3), replace(BARE, job_id="elsewhere", city="上海")])
    assert "Postings: 3." in shell.run("report", "report.html", "--city", "beijing").stdout
    assert "Postings: 1." in shell.run("export", "--city", "上海市", "--lang", "zh", "职位.csv").stdout
    with (tmp_path / "职位.csv").open(encoding="utf-8-sig", newline="") as file:
        [job] = csv.DictReader(file)
    assert (job["城市"], job["平台"], job["虚构数据"]) == ("上海", "企业官网", "是")
