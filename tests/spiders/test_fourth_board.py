"""A made-up board, added as docs/boards.md says, and crawled by the real command."""

from urllib.parse import urlencode

from scrapy import Request

from jobcrawl.items import RawPosting
from jobcrawl.run.manners import Manners
from jobcrawl.search.filters import Filter
from jobcrawl.search.rows import Listing, identifier, rows_of, text
from jobcrawl.spiders.base import BoardSpider
from jobcrawl.spiders.refusals import challenged
from tests.support.captures import Captures

DEGREES = {"大专": "c", "本科": "b", "硕士": "m"}


class ExampleSpider(BoardSpider):
    name = "example"
    manners = Manners(delay=(3, 5), daily_budget=1000, notice="Its terms are reported to allow crawlers.")
    page_size = 10
    filters = [Filter("degree", "degree", DEGREES, "education")]
    codes = {"verify": challenged}

    @classmethod
    def city_code(cls, city):
        return city.pinyin

    def list_request(self, part, city_code, newest_first):
        query = {"q": part.keyword, "city": city_code, "page": part.page} | part.joined(",")
        return Request(f"https://jobs.example/search?{urlencode(query)}")

    def check_reply(self, reply, part):
        self.check_code(text(reply.get("state")), reply.get("message"), success="ok")

    def read_list(self, reply, part):
        count = int(reply["total"])
        return Listing(rows=rows_of(reply["jobs"]), count=count, cap=30, count_is_floor=False)

    def read_row(self, row):
        job_id = identifier(row.get("id"))
        return RawPosting(
            board=self.name,
            job_id=job_id,
            url=f"https://jobs.example/{job_id}",
            title=text(row.get("title")),
            place=text(row.get("city")),
            salary=text(row.get("pay")),
            education=text(row.get("degree")),
        )

    def is_in(self, row, city):
        return row.get("city") in (None, city.name)


JOBS = [
    {"id": number, "title": "Python工程师", "city": "上海", "pay": "1-1.5万", "degree": degree}
    for number, degree in enumerate([*DEGREES] * 25)
]


def search(request):
    codes = request.params.get("degree", "c,b,m").split(",")
    found = [job for job in JOBS if DEGREES[job["degree"]] in codes]
    start = (int(request.params["page"]) - 1) * 10
    return {"state": "ok", "total": len(found), "jobs": found[:30][start : start + 10]}


def test_it_is_read_past_its_cap_into_the_store(shell):
    shell.env["JOBCRAWL_CONSENT"] = "example"
    with Captures(search) as board:
        result = shell.crawl(
            "example",
            "-sSPIDER_MODULES=tests.spiders.test_fourth_board",
            keyword="python",
            city="上海",
            JOBCRAWL_BASE_URL=board.url,
        )
    assert "complete" in result.stderr
    query = """SELECT education, count() AS jobs, max(monthly_max) AS pay FROM jobs
               GROUP BY education ORDER BY education"""
    assert shell.sql(query) == [
        {"education": education, "jobs": 25, "pay": 15_000}
        for education in ("associate", "bachelor", "master")
    ]
