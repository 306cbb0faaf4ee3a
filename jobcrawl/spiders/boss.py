"""BOSS直聘: the JSON calls of its search page."""

from collections.abc import Iterator
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any
from urllib.parse import urlencode

import orjson
from scrapy import Request
from scrapy.http import Response

from jobcrawl.history.lookups import described
from jobcrawl.history.together import SharedLookup
from jobcrawl.items import CompanyProfile, RawPosting
from jobcrawl.replies import Skip, json_of
from jobcrawl.run.manners import Manners
from jobcrawl.search.cities import City
from jobcrawl.search.filters import Filter, city_filter, industries
from jobcrawl.search.reading import Found
from jobcrawl.search.rows import Listing, Row, dig, identifier, rows_of, text, texts
from jobcrawl.search.slices import Slice
from jobcrawl.signing import sign_boss
from jobcrawl.spiders.base import BoardSpider
from jobcrawl.spiders.refusals import (
    blocked,
    challenged,
    failing,
    signed_out,
    slow_down,
    stale_page,
    unknown_reply,
    wrong_request,
)

SITE = "https://www.zhipin.com"
SEARCH_PAGE = f"{SITE}/web/geek/jobs"
HEADERS = {
    "Accept": "application/json, text/plain, */*",
    "X-Requested-With": "XMLHttpRequest",
    "Referer": SEARCH_PAGE,
}
FORM_HEADERS = HEADERS | {"Content-Type": "application/x-www-form-urlencoded", "Origin": SITE}
EMPLOYMENT = {"0": "全职", "4": "实习", "5": "校园", "6": "兼职"}
NOTICE = """\
BOSS直聘's user agreement is reported to forbid crawlers and unapproved third-party tools.
Its robots.txt disallows searches and the JSON calls that jobcrawl makes.
jobcrawl works through your own signed-in browser, so it is your account that is at risk: users report
verification, bans of a day and restricted accounts, some after fewer than a hundred requests."""

# fmt: off
EXPERIENCE = {"在校生": "108", "应届生": "102", "经验不限": "101", "1年以内": "103", "1-3年": "104",
              "3-5年": "105", "5-10年": "106", "10年以上": "107"}
DEGREES = {"初中及以下": "209", "中专/中技": "208", "高中": "206", "大专": "202", "本科": "203",
           "硕士": "204", "博士": "205"}
SCALES = {"0-20人": "301", "20-99人": "302", "100-499人": "303", "500-999人": "304", "1000-9999人": "305",
          "10000人以上": "306"}
STAGES = {"未融资": "801", "天使轮": "802", "A轮": "803", "B轮": "804", "C轮": "805", "D轮及以上": "806",
          "已上市": "807", "不需要融资": "808"}
# fmt: on


class BossSpider(BoardSpider):
    name = "boss"
    manners = Manners(
        delay=(10, 20),
        daily_budget=150,
        notice=NOTICE,
        signer=sign_boss,
        transport="browser",
        browser_page=SEARCH_PAGE,
        sign_in_page=f"{SITE}/web/user/",
        sign_in_cookie="wt2",
        cookie_headers={"zp_token": "bst"},
    )
    page_size = 30
    has_dates = False
    is_census = False
    filters = [
        Filter("experience", "jobExperience", EXPERIENCE, "experience", shared={"在校/应届": ["108", "102"]}),
        Filter("scale", "brandScaleName", SCALES),
        Filter("industry", "industry", industries("boss"), misses_rows=True),
        Filter("degree", "jobDegree", DEGREES, "education", misses_rows=True),
        Filter("stage", "brandStageName", STAGES, misses_rows=True),
    ]
    place_filter = city_filter("boss", "city", "city", joins=False)
    codes = {
        **dict.fromkeys(["7", "1011", "200404"], signed_out),
        **dict.fromkeys(["31", "32", "35", "38", "5002", "5003", "5004"], blocked),
        **dict.fromkeys(["36", "5012"], challenged),
        **dict.fromkeys(["37", "120", "121", "122"], stale_page),
        **dict.fromkeys(["17", "19"], wrong_request),
        "1": failing,
        "9": slow_down,
    }
    redirects = {
        "/web/passport/zp/security.html": stale_page,
        "/web/common/security-check.html": stale_page,
        "/web/passport/zp/verify.html": challenged,
        "/web/user/safe/verify-slider": challenged,
        "/web/geek/safe-validate": challenged,
        "/web/passport/zp/403.html": blocked,
        "/web/user/": signed_out,
    }
    markers = {"<title>请稍候": stale_page, "访问受限": blocked}

    def list_request(self, part: Slice, city_code: str, newest_first: bool) -> Request:
        form = {"page": part.page, "pageSize": self.page_size, "city": city_code, "query": part.keyword}
        body = urlencode(form | part.joined(",") | {"scene": 1})
        return Request(
            f"{SITE}/wapi/zpgeek/search/joblist.json", method="POST", headers=FORM_HEADERS, body=body
        )

    def check_reply(self, reply: Row, part: Slice | None) -> None:
        code = text(reply.get("code"))
        if not part and code in ("1", "19"):
            raise Skip("BOSS no longer takes this posting's ticket.")
        self.check_code(code, reply.get("message"), success="0")
        if not part:
            job = dig(reply, "zpData", "jobInfo")
            if not isinstance(job, dict):
                raise unknown_reply(self.name, "a detail with no posting in it")
            if job.get("salaryDesc") == "" and not _is_closed(job):
                raise signed_out(self.name, "it hides the salary")

    def check_list(self, listing: Listing, part: Slice) -> None:
        if part.page == 1 and listing.count and not listing.rows:
            raise unknown_reply(self.name, "a count of results but none of them")
        if listing.rows and not any(row.get("salaryDesc") for row in listing.rows):
            raise signed_out(self.name, "it hides all salaries")

    def read_list(self, reply: Row, part: Slice) -> Listing:
        data = reply["zpData"]
        rows = rows_of(data["jobList"])
        count = int(data["resCount"] if rows else data.get("resCount") or 0)
        return Listing(
            rows=rows, count=count, cap=300, count_is_floor=count >= 450, has_more=data.get("hasMore")
        )

    def read_row(self, row: Row) -> RawPosting:
        get, job_id = row.get, identifier(row.get("encryptJobId"))
        return RawPosting(
            board=self.name,
            job_id=job_id,
            url=f"{SITE}/job_detail/{job_id}.html",
            title=text(get("jobName")),
            company=text(get("brandName")),
            company_id=text(get("encryptBrandId")),
            place=f"{text(get('cityName'))}·{text(get('areaDistrict'))}",
            salary=text(get("salaryDesc")),
            experience=text(get("jobExperience") or get("daysPerWeekDesc")),
            education=text(get("jobDegree")),
            employment=EMPLOYMENT.get(text(get("jobType")), ""),
            is_agency=get("proxyJob") == 1,
            skills=texts(get("skills")),
            benefits=texts(get("welfareList")),
            company_size=text(get("brandScaleName")),
            company_industry=text(get("brandIndustry")),
            company_stage=text(get("brandStageName")),
        )

    def is_in(self, row: Row, city: City) -> bool:
        return not row.get("city") or text(row["city"]) == city.codes[self.name]

    @cached_property
    def described(self) -> SharedLookup[dict[str, int]]:
        return SharedLookup(partial(self.run.in_store, described, self.name))

    async def details(self, found: Found) -> list[Request]:
        digests = await self.described.ask(posting.job_id for posting, _ in found)
        requests = []
        for posting, row in found:
            listed = _fields(posting)
            listed["digest"] = posting.digest = _digest(listed)
            if digests.get(posting.job_id) != posting.digest and (ticket := text(row.get("securityId"))):
                query = urlencode({"securityId": ticket, "lid": text(row.get("lid"))})
                request = Request(
                    f"{SITE}/wapi/zpgeek/job/detail.json?{query}",
                    self.parse_detail,
                    headers=HEADERS,
                    cb_kwargs={"listed": listed},
                    meta={"key": f"job:{posting.job_id}", "verbatim_url": True},
                )
                requests.append(request)
                posting.detail_follows = True
        return requests

    def parse_detail(
        self, response: Response, listed: dict[str, Any]
    ) -> Iterator[RawPosting | CompanyProfile]:
        """Only the description is added, so that no field differs between list and detail."""
        data = json_of(response)["zpData"]
        job, posting = data["jobInfo"], RawPosting(**listed)
        posting.description = text(job.get("postDescription"))
        posting.is_detail, posting.is_closed = True, _is_closed(job)
        yield posting
        if posting.company_id:
            profile, address = text(dig(data, "brandComInfo", "introduce")), text(job.get("address"))
            yield CompanyProfile(
                board=self.name, company_id=posting.company_id, profile=profile, address=address
            )


def _is_closed(job: Row) -> bool:
    return job.get("invalidStatus") is True or "关闭" in text(job.get("jobStatusDesc"))


def _fields(posting: RawPosting) -> dict[str, Any]:
    """As dataclasses.asdict, without its slow deep copies."""
    return orjson.loads(orjson.dumps(posting))


def _digest(listed: dict[str, Any]) -> int:
    stable = listed | {
        "keyword": "",
        "skills": sorted(listed["skills"]),
        "benefits": sorted(listed["benefits"]),
    }
    return int.from_bytes(blake2b(orjson.dumps(stable), digest_size=8).digest()) >> 1
