"""前程无忧 (51job): its mobile search, or through a browser its PC search."""

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote, urlencode

from scrapy import Request
from scrapy.http import Response

from jobcrawl.items import CompanyProfile, RawPosting
from jobcrawl.normalize.requirements import parse_experience
from jobcrawl.replies import MINUTE, Retry, Skip, json_of
from jobcrawl.run.manners import Manners
from jobcrawl.search.cities import City
from jobcrawl.search.filters import Filter, industries, province_filter
from jobcrawl.search.rows import Listing, Row, dig, identifier, rows_of, text, texts
from jobcrawl.search.slices import Slice
from jobcrawl.signing import sign_51job
from jobcrawl.spiders.base import BoardSpider
from jobcrawl.spiders.refusals import blocked, challenged, failing, signed_out, unknown_reply, wrong_request

MOBILE_SEARCH = "https://cupid.51job.com/pc/open/noauth/search-h5"
PC_SEARCH = "https://we.51job.com/api/job/search-pc"
COMPANY = "https://cupid.51job.com/open/noauth/company-info/pc-info"
HEADERS = {"Accept": "application/json, text/plain, */*", "Referer": "https://m.51job.com/"}
NOTICE = """\
前程无忧's terms of use were not reviewed for jobcrawl: read them before you crawl, as they may forbid it.
Its search hosts are reported to serve no usable robots.txt. No account is used.
Its firewall may ask for a slider or block your address, reportedly for about 35 minutes."""

# fmt: off
DEGREES = {"初中及以下": "01", "高中": "02", "中技/中专": "02", "高中/中技/中专": "02", "大专": "03",
           "本科": "04", "硕士": "05", "博士": "06", "无学历要求": "07", "": "07"}
WORK_YEARS = {"在校生/应届生": "01", "1-3年": "02", "3-5年": "03", "5-10年": "04", "10年以上": "05",
              "无需经验": "06"}
YEARS = {"02": (1, 3), "03": (3, 5), "04": (5, 10), "05": (10, 99)}
OWNERSHIP = {"外资（欧美）": "01", "外资（非欧美）": "02", "合资": "03", "国企": "04", "民营": "05",
             "外企代表处": "06", "政府机关": "07", "事业单位": "08", "非营利组织": "09", "已上市": "10",
             "创业公司": "11"}
SIZES = {"少于50人": "01", "50-150人": "02", "150-500人": "03", "500-1000人": "04", "1000-5000人": "05",
         "5000-10000人": "06", "10000人以上": "07"}
# fmt: on


def work_years(row: Row) -> list[str]:
    """A posting is served under any band that its years touch."""
    label = text(row.get("workYearString"))
    least, most = parse_experience(label)
    if not least:
        return [WORK_YEARS[label]] if label in WORK_YEARS else []
    most = 99 if "以上" in label else most or least
    return [code for code, (low, high) in YEARS.items() if least <= high and most >= low]


def row_industries(row: Row) -> list[str]:
    return sorted({text(row.get("industryType1")), text(row.get("industryType2"))} - {""})


def areas(row: Row) -> list[str]:
    """A posting is served under the city that published it and under the place of work."""
    places = [row.get("jobAreaCode"), row.get("workAreaCode"), dig(row, "jobAreaLevelDetail", "cityCode")]
    return texts([*places, dig(row, "jobAreaLevelDetail", "provinceCode")])


class Job51Spider(BoardSpider):
    name = "51job"
    manners = Manners(
        delay=(5, 5),
        daily_budget=1000,
        notice=NOTICE,
        signer=sign_51job,
        browser_page="https://we.51job.com/pc/search",
    )
    page_size = 100
    filters = [
        Filter("degree", "degreeString", DEGREES, "education"),
        Filter("workYear", work_years, WORK_YEARS, "experience"),
        Filter("industry", row_industries, industries("51job")),
        Filter("companyType", "companyTypeString", OWNERSHIP, misses_rows=True),
        Filter("companySize", "companySizeString", SIZES, misses_rows=True),
        Filter("function", "funcType1Code", [], misses_rows=True),
    ]
    place_filter = province_filter("51job", "jobArea", areas)
    codes = {"110011": wrong_request, "110104": signed_out, "100000": failing, "100012": failing}
    statuses = BoardSpider.statuses | {405: partial(blocked, pause=35 * MINUTE)}
    markers = {
        **dict.fromkeys(["滑动验证页面", "访问验证", "请进行验证", "nocaptcha"], challenged),
        "访问被阻断": statuses[405],
        **dict.fromkeys(
            ["acw_sc__v2", "var arg1=", "renderData", "_waf_bd8ce2ce37", "aliyun_waf_"], challenged
        ),
    }

    def list_request(self, part: Slice, city_code: str, newest_first: bool) -> Request:
        query = {"keyword": part.keyword, "searchType": 2, "jobArea": city_code} | part.joined(",")
        query |= {"sortType": int(newest_first), "pageNum": part.page, "pageSize": self.page_size}
        if self.run.transport == "browser":
            query |= {"source": 1, "pageCode": "sou|sou|soulb", "scene": 7}
        address = PC_SEARCH if self.run.transport == "browser" else MOBILE_SEARCH
        return Request(f"{address}?{urlencode(query, quote_via=quote)}", headers=HEADERS)

    def check_reply(self, reply: Row, part: Slice | None) -> None:
        status = text(reply.get("status"))
        if not part and status == "100004":
            raise Skip("51job shows no such company.")
        self.check_code(status, reply.get("message"), success="1")
        if not part and not isinstance(dig(reply, "resultbody", "coinfo"), dict):
            raise unknown_reply(self.name, "a company reply with no company in it")

    def check_list(self, listing: Listing, part: Slice) -> None:
        if not listing.rows and (part.expects_rows or listing.count):
            raise Retry("51job sent an empty page, which is also how it throttles", (5, 10, 20))

    def read_list(self, reply: Row, part: Slice) -> Listing:
        job = reply["resultbody"]["job"]
        rows = rows_of(job["items"])
        count = int(job["totalCount"] if "totalCount" in job else job["totalcount"])
        return Listing(rows=rows, count=count, cap=1000, count_is_floor=count >= 1000)

    def read_row(self, row: Row) -> RawPosting:
        get, job_id = row.get, identifier(row.get("jobId"))
        experience, education = text(get("workYearString")), text(get("degreeString"))
        benefits = texts(get("jobWelfareCodeDataList"), "chineseTitle")
        not_skills = {experience, education, *benefits}
        return RawPosting(
            board=self.name,
            job_id=job_id,
            url=f"https://jobs.51job.com/all/{job_id}.html",
            title=text(get("jobName")),
            company=text(get("fullCompanyName") or get("companyName")),
            company_id=text(get("coId") or get("encCoId")),
            place=text(get("jobAreaString")),
            salary=text(get("provideSalaryString")),
            experience=experience,
            education="学历不限" if get("degreeString") == "" else education,
            employment="实习" if get("isIntern") else "校园" if get("isFromXyx") else text(get("termStr")),
            is_ad=get("isAd") is True,
            is_closed=get("isExpire") is True,
            skills=[tag for tag in texts(get("jobTags")) if tag not in not_skills],
            benefits=benefits,
            description=text(get("jobDescribe")),
            refreshed=text(get("issueDateString") or get("updateDateTime")),
            company_size=text(get("companySizeString")),
            company_industry=text(get("companyIndustryType1Str") or get("industryType1Str")),
            company_stage=text(get("companyTypeString")),
        )

    def is_in(self, row: Row, city: City) -> bool:
        if row.get("jobAreaCode") == city.codes[self.name]:
            return True
        # Some cities of the table are districts in rows, where they are named but have no code.
        places = areas(row)
        return not places or city.codes[self.name] in places or city.name in text(row.get("jobAreaString"))

    def company_request(self, row: Row) -> Request | None:
        code = identifier(row.get("encCoId"))
        return (
            Request(f"{COMPANY}?encryCompanyId={code}", self.parse_company, headers=HEADERS) if code else None
        )

    def parse_company(self, response: Response, company_id: str) -> Iterator[CompanyProfile]:
        company = json_of(response)["resultbody"]["coinfo"]
        profile, address = text(company.get("coinfo")), text(company.get("caddr"))
        yield CompanyProfile(board=self.name, company_id=company_id, profile=profile, address=address)
