import orjson
import pytest

from jobcrawl.doctor.judging import judge_fields, judge_filter, telling_codes
from jobcrawl.search.filters import Filter
from jobcrawl.search.reading import Reading
from jobcrawl.search.rows import Listing
from jobcrawl.search.slices import Slice
from tests.spiders.captures import lists_of
from tests.spiders.driver import SPIDERS, make_spider
from tests.support.shell import needs_shared

SIZE = Filter("size", "size", ["small", "large"])
SMALL, LARGE = {"size": "small"}, {"size": "large"}


@needs_shared
@pytest.mark.parametrize("board", SPIDERS)
def test_no_captured_list_raises_a_false_alarm_about_fields(board):
    spider = make_spider(board)
    for path in lists_of(board):
        rows = spider.read_list(orjson.loads(path.read_bytes()), Slice(keyword="", city="")).rows
        findings = judge_fields(list(map(spider.read_row, rows)), has_dates=spider.has_dates)
        assert {finding.verdict for finding in findings} == {"ok"}, path.name


def test_a_code_that_most_rows_have_is_not_chosen():
    assert telling_codes([SIZE], [SMALL] * 9 + [LARGE]) == {"size": ["large"]}
    assert telling_codes([SIZE], [SMALL] * 10) == {}


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [([LARGE] * 10, "ok"), ([LARGE], "note"), ([LARGE, SMALL] * 5, "WRONG"), ([], "WRONG")],
)
def test_a_filter_is_judged_by_its_rows(rows, verdict):
    listing = Listing(rows=rows, count=len(rows), cap=100, count_is_floor=False)
    page = Reading(listing, list(map(str, range(len(rows)))), rows)
    part = Slice(keyword="python", city="上海", where={"size": ["large"]})
    assert judge_filter(SIZE, part, page, [LARGE, SMALL] * 5).verdict == verdict
