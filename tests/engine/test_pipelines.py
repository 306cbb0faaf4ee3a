import csv
import json
from dataclasses import fields

from jobcrawl.items import Posting
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.sandbox.wording import PERSONAL
from tests.support.captures import Captures
from tests.support.stored import job_ids, listed, outcomes, query

SEARCH = {"keyword": "python", "city": "上海"}


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_a_feed_has_each_posting_once_with_the_details_that_came(shell, board, tmp_path):
    shell.crawl("boss", "-O", tmp_path / "jobs.jsonl", **SEARCH, details="true", max_requests=3 + 50)
    rows = lines(tmp_path / "jobs.jsonl")
    assert sorted(row["job_id"] for row in rows) == listed(board, "boss")
    assert sum(bool(row["description"]) for row in rows) == 50
    assert list(rows[0]) == [field.name for field in fields(Posting)]
    assert [marker for marker in PERSONAL if marker in json.dumps(rows, ensure_ascii=False)] == []


def test_a_posting_found_by_two_keywords_keeps_both(shell, tmp_path):
    with Sandbox(Market(seed=3, size=90, keywords=["python", "ai"])) as board:
        shell.crawl("51job", "-O", tmp_path / "jobs.jsonl", keyword="python,ai", JOBCRAWL_BASE_URL=board.url)
    truth = {each.job_id: sorted(each.keywords) for each in board.market.postings("51job") if each.keywords}
    assert ["ai", "python"] in truth.values()
    assert {row["job_id"]: sorted(row["keywords"]) for row in query(shell, "SELECT * FROM jobs")} == truth
    assert sorted(row["job_id"] for row in lines(tmp_path / "jobs.jsonl")) == sorted(truth)


def test_a_csv_feed_holds_no_formula(shell, board, tmp_path):
    posting = board.market.postings("51job")[0]
    board.market.edit(posting, title="=1+1 python")
    shell.crawl("51job", "-O", tmp_path / "jobs.csv", **SEARCH)
    with (tmp_path / "jobs.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert {row["job_id"]: row["title"] for row in csv.DictReader(stream)}[
            posting.job_id
        ] == "'=1+1 python"


class FailsOnce:
    has_failed = False

    def process_item(self, item):
        if not self.has_failed:
            self.has_failed = True
            raise ValueError("a user's pipeline broke")
        return item


def test_a_pipelines_error_is_never_acknowledged(shell, board):
    pipelines = json.dumps({"tests.engine.test_pipelines.FailsOnce": 300})
    result = shell.crawl("51job", "-s", f"ITEM_PIPELINES={pipelines}", **SEARCH)
    assert (result.returncode, len(job_ids(shell))) == (1, 89)
    assert "a user's pipeline broke" in result.stderr
    shell.crawl("51job", **SEARCH)
    assert (job_ids(shell), outcomes(shell)) == (listed(board, "51job"), ["complete"])


def test_three_crawls_and_a_query_at_once(shell, board):
    board.latency = 0.1
    crawls = [shell.start_crawl(name, **SEARCH) for name in ("boss", "51job", "zhilian")]
    while any(crawl.poll() is None for crawl in crawls):
        [counts] = shell.sql("SELECT count() AS rows, uniqExact(board, job_id) AS postings FROM jobs")
        assert counts["rows"] == counts["postings"]
    assert job_ids(shell) == sorted(id for name in ("boss", "51job", "zhilian") for id in listed(board, name))
    assert outcomes(shell) == ["complete"] * 3


def test_an_unwritable_feed_or_a_repeated_argument_is_refused_before_any_request(shell, board, tmp_path):
    (tmp_path / "folder.jsonl").mkdir()
    assert "Cannot write the feed" in shell.crawl("51job", "-O", tmp_path / "folder.jsonl", **SEARCH).stderr
    assert "keyword is given twice" in shell.crawl("51job", "-a", "keyword=java", **SEARCH).stderr
    assert board.log == []


def test_odd_or_missing_pay_costs_no_row(shell):
    pay = {6: None, 7: "2万以上"}
    rows = [
        {"jobId": str(100 + n), "jobName": "python", "provideSalaryString": pay.get(n, "1-2万")}
        for n in range(20)
    ]
    with Captures({"status": "1", "resultbody": {"job": {"items": rows, "totalCount": 20}}}) as board:
        assert shell.crawl("51job", keyword="python", JOBCRAWL_BASE_URL=board.url).returncode == 0
    stored = [
        tuple(row.values()) for row in query(shell, "SELECT salary_min, salary_max FROM jobs ORDER BY job_id")
    ]
    assert stored == [(10_000, 20_000)] * 6 + [(None, None), (20_000, None)] + [(10_000, 20_000)] * 12


def test_scrapys_fetch_is_refused_in_words(shell, board):
    result = shell.run("fetch", board.url)
    assert (result.returncode, "its own spiders" in result.stderr, board.log) == (2, True, [])
