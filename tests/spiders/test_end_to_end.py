"""The boards' real replies through the real command, into the store."""

import os

import orjson
import pytest

from jobcrawl.normalize.text import clean_line
from jobcrawl.replies import Refused
from jobcrawl.store.connect import open_store
from tests.spiders.captures import BOARDS, REFUSALS, facts_in, lists_of
from tests.spiders.driver import SPIDERS
from tests.support.captures import Captures, Reply
from tests.support.shell import needs_shared

pytestmark = needs_shared


def test_every_list_is_stored_once_and_crawling_again_adds_nothing(shell, each_store, project_settings):
    def capture(request):
        keyword = next(filter(None, map(request.params.get, ("query", "keyword", "S_SOU_FULL_INDEX"))))
        board, number = keyword.split()
        return lists_of(board)[int(number)]

    def crawl_all(names):
        with Captures(capture) as boards:
            keywords = {b: ",".join(f"{b} {n}" for n in range(len(lists_of(b)))) for b in SPIDERS}
            crawls = [shell.start_crawl(b, keyword=keywords[b], JOBCRAWL_BASE_URL=boards.url) for b in names]
            for result in map(shell.finish, crawls):
                assert result.returncode == 0, result.output
        with open_store(project_settings()) as store:
            return store.query("SELECT * FROM jobs ORDER BY board, job_id")

    jobs = crawl_all(SPIDERS)
    expected = [
        (board, job_id, *map(clean_line, facts))
        for board in sorted(SPIDERS)
        for job_id, facts in sorted(facts_in(board, lists_of(board)).items())
    ]
    assert [
        tuple(map(job.get, ("board", "job_id", "title", "company", "salary_text"))) for job in jobs
    ] == expected
    columns = (
        "city",
        "district",
        "monthly_min",
        "monthly_max",
        "salary_months",
        "experience_min",
        "education",
    )
    values = {job["job_id"]: tuple(map(job.get, columns)) for job in jobs}
    assert values["799fa27393e7f6370nN729y8FFNW"] == ("深圳", "龙岗区", 10_000, 15_000, 13, 3, "bachelor")
    assert values["150733439"] == ("广州", "黄埔区", 25_000, 40_000, 14, 8, "bachelor")
    assert values["CC000544460J40851857216"][:4] == ("武汉", "洪山区", 9000, 10_000)
    assert not any(person in str(jobs) for person in ("某某某", "某女士", "某先生", "hr@example.com"))
    assert [job["job_id"] for job in crawl_all(["51job"])] == [job["job_id"] for job in jobs]


# A process each is slow, so outside CI one capture stands for each board.
SOME = ("error_37.json", "fixture_waf_405.html", "error_code500_user_detail.json")


@pytest.mark.parametrize(
    ("path", "status", "verdicts"),
    [each for each in REFUSALS if os.environ.get("CI") or each[0].endswith(SOME)],
)
def test_a_refusal_ends_non_zero_and_keeps_what_was_fetched(shell, project_settings, path, status, verdicts):
    board = path.split("/")[0]
    first = lists_of(board)[0]
    with Captures(first, Reply(BOARDS / path, status)) as server:
        result = shell.crawl(board, keyword="python", JOBCRAWL_BASE_URL=server.url)
    with open_store(project_settings()) as store:
        [run] = store.query("SELECT * FROM runs")
        assert {job["job_id"] for job in store.query("SELECT job_id FROM jobs")} == set(
            facts_in(board, [first])
        )
    assert result.returncode != 0
    assert run["outcome"] == ("refused" if issubclass(verdicts[-1], Refused) else "failed")
    assert run["cause"] and run["remedy"] and run["cause"] in result.stderr and run["remedy"] in result.stderr
    assert len(server.log) == (5 if "500" in path else 2)


def test_an_unreachable_board_ends_non_zero(shell):
    result = shell.crawl("zhilian", keyword="python")
    assert result.returncode == 1
    assert "failed" in result.stderr and "again" in result.stderr


def test_a_feed_has_each_boss_posting_once_with_its_description(shell, tmp_path):
    page = orjson.loads(lists_of("boss")[-1].read_bytes())
    page["zpData"] |= {"resCount": 3, "hasMore": False}
    detail, feed = BOARDS / "boss/captures/detail_2026_fulltime.json", tmp_path / "jobs.jsonl"
    with Captures(page, detail, {"code": 1}, detail) as server:
        result = shell.crawl("boss", "-O", feed, keyword="java", details="true", JOBCRAWL_BASE_URL=server.url)
    assert result.returncode == 0 and "complete" in result.stderr
    jobs = [orjson.loads(line) for line in feed.read_bytes().splitlines()]
    assert sorted(bool(job["description"]) for job in jobs) == [False, True, True]
