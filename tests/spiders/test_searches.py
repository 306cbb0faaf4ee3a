"""Whole searches against the sandbox."""

from dataclasses import replace
from datetime import timedelta
from math import ceil

import pytest

from jobcrawl import clock
from jobcrawl.errors import BadInput
from jobcrawl.items import Batch, RunRecord
from jobcrawl.normalize.posting import clean
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.store.connect import open_store
from tests.spiders.driver import SPIDERS, crawl, make_spider

PAST_THE_CAP = {"boss": 700, "51job": 1300, "zhilian": 300}
UNDER_THE_CAP = {"boss": 90, "51job": 300, "zhilian": 85}


@pytest.fixture(scope="module")
def large():
    return Market(seed=2, size=PAST_THE_CAP)


@pytest.fixture(scope="module")
def small():
    return Market(seed=2, size=UNDER_THE_CAP, cities=["上海", "北京"])


def ids(postings):
    return {posting.job_id for posting in postings}


@pytest.mark.parametrize("board", SPIDERS)
@pytest.mark.parametrize("city", ["上海", "全国"])
def test_a_market_past_the_cap_is_read_whole(large, board, city):
    with Sandbox(large) as sandbox:
        found = crawl(sandbox, board, city=city)
    assert (found.ids, found.gaps) == (ids(large.postings(board)), {})
    assert len(found.sent) <= 1.6 * ceil(PAST_THE_CAP[board] / found.spider.page_size)
    assert found.counts["slices_planned"] == found.counts["slices_done"] > 1


@pytest.mark.parametrize("board", SPIDERS)
def test_an_ignored_filter_is_worked_around(large, board):
    with Sandbox(large) as sandbox:
        sandbox.boards[board].ignored = {SPIDERS[board].filters[0].name}
        found = crawl(sandbox, board, city="上海")
    assert len(found.ids) >= 0.99 * PAST_THE_CAP[board]
    assert found.gaps or len(found.ids) == PAST_THE_CAP[board]


@pytest.mark.parametrize("board", SPIDERS)
@pytest.mark.parametrize("paging", ["shifting", "repeating"])
def test_unsteady_pages(small, board, paging):
    with Sandbox(small) as sandbox:
        sandbox.boards[board].paging = paging
        found = crawl(sandbox, board)
    if paging == "shifting":
        assert (len(found.ids), found.gaps) == (UNDER_THE_CAP[board], {})
    else:
        assert (len(found.sent), found.gaps) == (3, {"slices_short": 1})


@pytest.mark.parametrize("board", SPIDERS)
def test_an_ignored_city_is_a_gap_and_its_strangers_are_left_out(small, board):
    with Sandbox(small) as sandbox:
        sandbox.boards[board].ignored = {"city"}
        found = crawl(sandbox, board, city="上海")
    assert (found.ids, found.gaps) == (ids(small.postings(board, city="上海")), {"searches_ignored": 1})


@pytest.mark.parametrize("board", SPIDERS)
def test_an_ignored_keyword_is_a_gap(small, board):
    with Sandbox(small) as sandbox:
        sandbox.boards[board].ignored = {"keyword"}
        assert crawl(sandbox, board, keyword="会计").gaps == {"searches_ignored": 1}


def test_filler_is_left_out(small):
    with Sandbox(small) as sandbox:
        sandbox.zhilian.filler = True
        found = crawl(sandbox, "zhilian", education="硕士,大专")
    wanted = (posting for posting in small.postings("zhilian") if posting.education in ("硕士", "大专"))
    assert (found.ids, found.gaps) == (ids(wanted), {})


@pytest.mark.parametrize("board", SPIDERS)
def test_experience_and_education_narrow_a_search(large, board):
    with Sandbox(large) as sandbox:
        found = crawl(sandbox, board, experience="经验不限", education="本科,高中")
    # Zhilian has no word for graduates; 51job's 无需经验 takes in those with under a year.
    also = {"zhilian": "在校/应届", "51job": "1年以内"}.get(board)
    wanted = (
        posting
        for posting in large.postings(board)
        if posting.education in ("本科", "高中", "中专/中技") and posting.experience in ("经验不限", also)
    )
    assert (found.ids, found.gaps) == (ids(wanted), {})


@pytest.mark.parametrize(
    ("board", "arguments", "told"),
    [
        ("boss", {"since": "last"}, "no dates"),
        ("boss", {"education": "any"}, "cannot filter by education=any"),
        ("zhilian", {"experience": "应届"}, "cannot filter by experience=graduate"),
        ("51job", {"experience": "1年以内,1-3年"}, "cannot filter by experience=0-1."),
        ("boss", {"city": "义乌"}, "Search 金华"),
    ],
)
def test_what_a_board_cannot_express_is_refused(board, arguments, told):
    with pytest.raises(BadInput, match=told):
        make_spider(board, **arguments)


def test_only_boss_is_a_sample():
    assert [board for board in SPIDERS if not make_spider(board).search.is_census] == ["boss"]


@pytest.mark.parametrize(("times", "found_rows", "gaps"), [(2, 300, {}), (None, 100, {"slices_short": 1})])
def test_an_empty_51job_page_is_retried_and_then_a_gap(small, times, found_rows, gaps):
    with Sandbox(small) as sandbox:
        sandbox.refuse("51job", "throttle", times=times, page=2)
        found = crawl(sandbox, "51job")
    assert (len(found.sent), len(found.ids), found.gaps) == (5, found_rows, gaps)


@pytest.mark.parametrize("board", ["51job", "zhilian"])
@pytest.mark.parametrize(("days", "most_pages"), [(0.3, 0.15), (20, 1.7)])
def test_a_refresh_finds_exactly_what_is_dated_since(large, board, days, most_pages):
    since = large.now - timedelta(days=days)
    with Sandbox(large) as sandbox:
        found = crawl(sandbox, board, since=since.isoformat())
    wanted = ids(posting for posting in large.postings(board) if posting.refreshed_at >= since)
    assert wanted and (found.ids, found.gaps) == (wanted, {})
    assert len(found.sent) <= most_pages * PAST_THE_CAP[board] / found.spider.page_size


@pytest.fixture
def store(project_settings):
    with open_store(project_settings()) as store:
        yield store


def with_details(sandbox, board, store):
    """Crawls, stores what was found, and gives the crawl with its detail requests."""
    found = crawl(sandbox, board, store=store, details="true")
    run = RunRecord(
        run_id=str(len(sandbox.log)), board=board, search_id="s", arguments={}, started_at=clock.now()
    )
    store.write(
        Batch(run=run, at=clock.now(), made_up=True, rows=[*map(clean, found.postings), *found.profiles])
    )
    are_lists = ["part" in request.cb_kwargs for request in found.sent]
    assert are_lists == sorted(are_lists, reverse=True)
    return found, are_lists.count(False)


def test_boss_details_are_fetched_for_new_and_changed_postings_only(store):
    market = Market(size={"boss": 35})
    with Sandbox(market) as sandbox:
        found, details = with_details(sandbox, "boss", store)
        listed = {posting.job_id: posting for posting in found.postings if posting.detail_follows}
        assert details == len(listed) == 35
        for detail in found.postings[35:]:
            assert detail.description
            assert (
                replace(detail, description="", is_detail=False, detail_follows=True) == listed[detail.job_id]
            )
        assert with_details(sandbox, "boss", store)[1] == 0
        changed = [market.edit(market.postings("boss")[0]), *market.add("boss")]
        found, _ = with_details(sandbox, "boss", store)
    assert ids(posting for posting in found.postings if posting.is_detail) == ids(changed)


def test_each_company_is_fetched_once(store):
    with Sandbox(Market(size=25)) as sandbox:
        for board in ("51job", "zhilian"):
            found, details = with_details(sandbox, board, store)
            companies = {posting.company_id for posting in found.postings}
            assert details == len(companies) < 25
            assert {each.company_id for each in found.profiles if each.profile and each.address} == companies
            assert with_details(sandbox, board, store)[1] == 0
