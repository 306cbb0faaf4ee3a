"""The spiders on the boards' real replies."""

from dataclasses import asdict

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.normalize.posting import clean
from jobcrawl.search.cities import find_city
from tests.spiders.captures import BOARDS, KEYS, facts_in, lists_of, rows_in
from tests.spiders.driver import SPIDERS, Crawl, make_spider, reply_to
from tests.support.shell import needs_shared

pytestmark = needs_shared


def capture(board, name):
    return next((BOARDS / board / "captures").glob(f"*{name}*"))


def served(board, path, **arguments):
    return Crawl(make_spider(board, **arguments), lambda request: reply_to(request, path.read_bytes()))


def first_posting(board, name):
    return asdict(make_spider(board).read_row(rows_in(capture(board, name))[0]))


@pytest.mark.parametrize("board", SPIDERS)
def test_every_list_gives_its_postings_and_ends_though_it_is_served_again_and_again(board):
    assert lists_of(board)
    for path in lists_of(board):
        crawl = served(board, path)
        assert {p.job_id: (p.title, p.company, p.salary) for p in crawl.postings} == facts_in(board, [path])
        assert len(crawl.sent) <= 15
        assert bool(crawl.gaps) == ("single_page" not in path.name)
        assert not crawl.counts["rows_unreadable"]
        for posting in map(clean, crawl.postings):
            assert posting.education and posting.employment and posting.job_id in posting.url
            assert bool(posting.description and posting.refreshed_at) == (board != "boss")


def test_a_boss_row():
    expected = {
        "url": "https://www.zhipin.com/job_detail/799fa27393e7f6370nN729y8FFNW.html",
        "company_id": "a9c1892c1800fd3c1XF-2t-9Fg~~",
        "place": "深圳·龙岗区",
        "experience": "3-5年",
        "education": "本科",
        "skills": ["Java", "Spring", "MySQL"],
        "benefits": ["五险一金"],
        "company_size": "100-499人",
        "company_industry": "计算机服务",
        "company_stage": "未融资",
    }
    assert expected.items() <= first_posting("boss", "2026_shenzhen").items()


def test_a_51job_row():
    expected = {
        "url": "https://jobs.51job.com/all/150733439.html",
        "company_id": "7444939",
        "place": "广州·黄埔区",
        "experience": "8-9年",
        "refreshed": "2024-04-26 16:38:16",
        "company_size": "50-150人",
        "company_stage": "民营",
    }
    posting = first_posting("51job", "one_row")
    assert expected.items() <= posting.items()
    assert "HRBP" in posting["skills"] and "五险一金" in posting["benefits"]
    assert not {"本科", "8-9年", "五险一金"}.intersection(posting["skills"])


def test_a_51job_row_of_2026():
    posting = make_spider("51job").read_row(orjson.loads(capture("51job", "one_item").read_bytes()))
    assert (posting.refreshed, posting.company_industry) == ("2026-09-28 15:07:02", "互联网/电子商务")


def test_a_zhilian_row():
    expected = {
        "url": "https://www.zhaopin.com/jobdetail/CC000544460J40851857216.htm",
        "company_id": "CZ000544460",
        "place": "武汉·洪山",
        "education": "大专",
        "benefits": ["五险一金", "加班补助"],
        "refreshed": "2026-10-22 16:00:36",
        "company_industry": "软件/IT服务",
    }
    posting = first_posting("zhilian", "list_api_2026-10")
    assert expected.items() <= posting.items()
    assert posting["description"].startswith("PS：五险一金全额缴纳")


def test_ads_and_agencies_are_flagged():
    path = capture("51job", "ads_p1")
    ads = {row["jobId"] for row in rows_in(path) if row.get("isAd")}
    assert ads and ads == {posting.job_id for posting in served("51job", path).postings if posting.is_ad}
    postings = served("zhilian", capture("zhilian", "list_rewrapped_2025")).postings
    assert len({posting.job_id for posting in postings if posting.is_agency}) == 5


def test_a_whole_51job_search_is_complete_with_the_rows_that_only_its_publisher_places_there():
    pages = [capture("51job", f"beijing_total38_p{page}").read_bytes() for page in (1, 2)]
    spider = make_spider("51job", keyword="人力资源", city="北京")
    crawl = Crawl(spider, lambda request: reply_to(request, pages[request.cb_kwargs["part"]["page"] - 1]))
    assert (len(crawl.sent), len(crawl.ids), crawl.gaps) == (2, 38, {})


def test_a_boss_search_that_cannot_be_split_is_paged():
    def send(request):
        page = min(request.cb_kwargs["part"]["page"], 7)
        return reply_to(request, capture("boss", f"salary406_p{page}").read_bytes())

    crawl = Crawl(make_spider("boss", keyword="前端", city="杭州"), send)
    assert (len(crawl.ids), crawl.gaps) == (210, {"slices_capped": 1})


@pytest.mark.parametrize(
    ("board", "name", "city"),
    [
        ("boss", "2024_shenzhen", "深圳"),
        ("51job", "no_salary", "上海"),
        ("zhilian", "rewrapped_2026", "上海"),
    ],
)
def test_rows_belong_to_their_city_and_to_no_other(board, name, city):
    path, spider = capture(board, name), make_spider(board)
    assert all(spider.is_in(row, find_city(city)) for row in rows_in(path))
    crawl = served(board, path, city="成都")
    assert (len(crawl.sent), crawl.postings, crawl.gaps) == (1, [], {"searches_ignored": 1})


def test_every_boss_detail_adds_its_description_and_its_company():
    spider = make_spider("boss")
    request, listed = next(spider.seeds()).replace(cb_kwargs={}), first_posting("boss", "2026_shenzhen")
    for reply in orjson.loads(capture("boss", "bulk_236").read_bytes()):
        response, data = reply_to(request, reply), reply["zpData"]
        spider.check(response)
        posting, company = spider.parse_detail(response, listed)
        assert asdict(posting) == listed | {
            "description": data["jobInfo"]["postDescription"],
            "is_detail": True,
        }
        assert (company.profile, company.address) == (
            data["brandComInfo"]["introduce"] or "",
            data["jobInfo"]["address"] or "",
        )


def test_a_zhilian_detail_gives_the_address():
    spider = make_spider("zhilian")
    response = reply_to(spider.company_request({}), capture("zhilian", "detail_2021").read_bytes())
    spider.check(response)
    assert [each.address for each in spider.parse_company(response, "CZ1")] == ["南三环西路16号2号楼1706室"]


@given(
    st.sampled_from(list(SPIDERS)), st.sampled_from([None, 7, True, "", [], [None], {}, {"a": 1}]), st.data()
)
def test_an_odd_row_never_costs_its_page(board, odd, data):
    path = {"boss": "2026_shenzhen", "51job": "single_page", "zhilian": "list_api_2026-10"}[board]
    reply = orjson.loads(capture(board, path).read_bytes())
    rows = rows_in(reply)
    others = {row[KEYS[board][0]] for row in rows[1:]}
    rows[0] |= dict.fromkeys(data.draw(st.sets(st.sampled_from(sorted(rows[0])), min_size=8)), odd)
    crawl = Crawl(make_spider(board), lambda request: reply_to(request, reply), max_requests=1)
    assert crawl.ids >= others
