"""智联招聘 (Zhilian): the search call of its PC site, signed out."""

from collections.abc import Iterator

import orjson
from scrapy import Request
from scrapy.http import Response

from jobcrawl.items import CompanyProfile, RawPosting
from jobcrawl.replies import Skip, json_of
from jobcrawl.run.manners import Manners
from jobcrawl.search.cities import City
from jobcrawl.search.filters import Filter, city_filter, industries
from jobcrawl.search.rows import Listing, Row, dig, identifier, rows_of, text, texts
from jobcrawl.search.slices import Slice
from jobcrawl.signing import sign_zhilian
from jobcrawl.spiders.base import BoardSpider
from jobcrawl.spiders.refusals import challenged, failing, signed_out, wrong_request

SITE = "https://www.zhaopin.com"
API = "https://fe-api.zhaopin.com/c/i"
HEADERS = {"Accept": "application/json, text/plain, */*", "Origin": SITE, "Referer": f"{SITE}/"}
NOTICE = """\
智联招聘's user agreement is reported to forbid crawlers, any use other than job seeking, and model training,
for visitors as well as members. The robots.txt of its site disallows searches; that of its API is unknown.
No account is used. It may ask for verification or refuse your address, reportedly for 5 to 30 minutes."""

# The search page that a browser loads holds job descriptions, so a marker is never a word that they may use.
CHALLENGE_MARKERS = (
    "<title>Security Verification",
    "Protected by Tencent Cloud EdgeOne",
    "TEOCaptchaWidget",
    "EO-Bot-",
    "EO_Bot_Ssid",
    "__tst_status",
)

# fmt: off
SIZES = {"20人以下": "1", "20-99人": "2", "100-299人": "3", "300-499人": "8", "500-999人": "4",
         "1000-9999人": "5", "10000人以上": "6", "保密": "7", "": "7"}
EXPERIENCE = {"经验不限": "-1", "无经验": "0000", "1年以下": "0001", "1-3年": "0103", "3-5年": "0305",
              "5-10年": "0510", "10年以上": "1099"}
EDUCATION = {"初中及以下": "9", "高中": "7", "中专/中技": "12", "大专": "5", "本科": "4", "硕士": "3",
             "MBA/EMBA": "10", "博士": "1"}
EMPLOYMENT = {"全职": "2", "兼职/临时": "1", "实习": "4", "校园": "5"}
# fmt: on


def row_industries(row: Row) -> list[str]:
    return texts(row.get("industryCompanyTags"))


def is_ad(row: Row) -> bool:
    return bool(row.get("adResponse")) or row.get("cardType") not in (1, None)


def job_id(row: Row) -> str:
    number = identifier(row.get("number"))
    return number if "J" in number else ""


class ZhilianSpider(BoardSpider):
    name = "zhilian"
    manners = Manners(
        delay=(3, 5), daily_budget=1000, notice=NOTICE, signer=sign_zhilian, browser_page=f"{SITE}/jobs/"
    )
    page_size = 20
    filters = [
        Filter("S_SOU_COMPANY_SCALE", "companySize", SIZES),
        Filter("S_SOU_WORK_EXPERIENCE", "workingExp", EXPERIENCE, "experience"),
        Filter("S_SOU_POSITION_TYPE", "workType", EMPLOYMENT),
        Filter("S_SOU_COMPANY_TYPE", "propertyCode", [str(code) for code in range(1, 17)], misses_rows=True),
        Filter("S_SOU_JD_INDUSTRY_LEVEL", row_industries, industries("zhilian"), misses_rows=True),
        Filter("S_SOU_EDUCATION_LOWESTLEVEL", "education", EDUCATION, "education", misses_rows=True),
        Filter("S_SOU_JD_JOB_LEVEL3", "subJobTypeLevel", [], misses_rows=True),
    ]
    place_filter = city_filter("zhilian", "S_SOU_WORK_CITY", "cityId")
    codes = {"210": signed_out, "211": wrong_request, "500": failing}
    redirects = {"passport.zhaopin.com": signed_out}
    markers = dict.fromkeys(CHALLENGE_MARKERS, challenged)

    def list_request(self, part: Slice, city_code: str, newest_first: bool) -> Request:
        body = {
            "S_SOU_FULL_INDEX": part.keyword,
            "S_SOU_WORK_CITY": city_code,
            **part.joined(";"),
            **({"order": 0, "sortType": "JOB_PUBLISH_TIME"} if newest_first else {}),
            "pageIndex": part.page,
            "pageSize": self.page_size,
            "eventScenario": "pcSearchedSouSearch",
            "anonymous": 1,
            "platform": 13,
            "version": "0.0.0",
        }
        headers = HEADERS | {"Content-Type": "application/json"}
        return Request(f"{API}/search/positions", method="POST", headers=headers, body=orjson.dumps(body))

    def check_reply(self, reply: Row, part: Slice | None) -> None:
        code = text(reply.get("code") or reply.get("statusCode"))
        if dig(reply, "data", "isVerification"):
            raise challenged(self.name, "its reply says isVerification")
        if not part and code not in self.codes and not dig(reply, "data", "detailedCompany"):
            raise Skip("The posting that leads to this company seems to be withdrawn.")
        self.check_code(code, reply.get("message"), success="200")

    def check_list(self, listing: Listing, part: Slice) -> None:
        if part.page == 1 and listing.count and not listing.rows:
            raise challenged(self.name, "it counts results but shows none")

    def read_list(self, reply: Row, part: Slice) -> Listing:
        data = reply["data"]
        count = int(data["count"])
        rows = [row for row in rows_of(data["list"]) if job_id(row) or not is_ad(row)]
        # What comes after the counted rows is filler.
        del rows[part.rows_within(count, [job_id(row) for row in rows]) :]
        cap, has_more = 100 if count <= 100 else 1000, False if data.get("isEndPage") else None
        return Listing(rows=rows, count=count, cap=cap, count_is_floor=count >= cap, has_more=has_more)

    def read_row(self, row: Row) -> RawPosting:
        get, number = row.get, job_id(row)
        return RawPosting(
            board=self.name,
            job_id=number,
            url=f"{SITE}/jobdetail/{number}.htm",
            title=text(get("name")),
            company=text(get("companyName")),
            company_id=text(get("companyNumber")),
            place=f"{text(get('workCity'))}·{text(get('cityDistrict'))}",
            salary=text(get("salary60")),
            experience=text(get("workingExp")),
            education=text(get("education")),
            employment=text(get("workType")),
            is_agency=dig(row, "proxyModel", "recruitPosition") in (2, 3),
            is_ad=is_ad(row),
            skills=texts(get("skillLabel"), "value") or texts(get("jobSkillTags"), "name"),
            benefits=texts(dig(row, "jobKeyword", "keywords"), "itemValue") or texts(get("welfareTagList")),
            description=text(
                dig(row, "jobDetailData", "position", "desc", "description") or get("jobSummary")
            ),
            refreshed=text(get("publishTime")),
            company_size=text(get("companySize")),
            company_industry=text(get("industryName")),
            company_stage=text(get("propertyName") or dig(row, "financingStage", "name")),
        )

    def is_in(self, row: Row, city: City) -> bool:
        # Some cities of the table are districts in rows.
        names = f"{text(row.get('workCity'))} {text(row.get('cityDistrict'))}" if city.within else ""
        return text(row.get("cityId")) in ("", city.codes[self.name]) or city.name in names

    def company_request(self, row: Row) -> Request | None:
        url = f"{API}/jobs/position-detailv3?number={job_id(row)}&identity=0&platform=13&version=0.0.0"
        return Request(url, self.parse_company, headers=HEADERS)

    def parse_company(self, response: Response, company_id: str) -> Iterator[CompanyProfile]:
        data = json_of(response)["data"]
        profile = text(dig(data, "detailedCompany", "companyDescription"))
        address = text(dig(data, "detailedPosition", "workAddress"))
        yield CompanyProfile(board=self.name, company_id=company_id, profile=profile, address=address)
