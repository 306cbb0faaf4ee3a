"""How Zhilian shows a posting, and which postings its filters pick."""

from html import escape
from typing import Any

from jobcrawl.sandbox.imitation import Filter, china_time, place_codes
from jobcrawl.sandbox.postings import Posting
from jobcrawl.sandbox.wording import RECRUITER, RECRUITER_ID

# fmt: off
EDUCATION = {"9": "初中及以下", "7": "高中", "12": "中专/中技", "5": "大专", "4": "本科", "3": "硕士",
             "1": "博士"}
EXPERIENCE = {"经验不限": ("-1", "经验不限"), "在校/应届": ("0000", "无经验"), "1年以内": ("0001", "1年以下"),
              "1-3年": ("0103", "1-3年"), "3-5年": ("0305", "3-5年"), "5-10年": ("0510", "5-10年"),
              "10年以上": ("1099", "10年以上")}
SIZES = {0: ("1", "20人以下"), 20: ("2", "20-99人"), 100: ("3", "100-299人"), 300: ("8", "300-499人"),
         500: ("4", "500-999人"), 1000: ("5", "1000-9999人"), 10_000: ("6", "10000人以上")}
PROPERTIES = {"国企": ("1", "国企"), "外资（欧美）": ("2", "外商独资"), "外资（非欧美）": ("2", "外商独资"),
              "合资": ("4", "合资"), "民营": ("5", "民营"), "创业公司": ("5", "民营"),
              "非营利组织": ("7", "其它"), "股份制企业": ("8", "股份制企业"), "已上市": ("9", "上市公司"),
              "事业单位": ("10", "事业单位")}
WORK_TYPES = {"full_time": ("2", "全职"), "part_time": ("1", "兼职/临时"), "internship": ("4", "实习"),
              "campus": ("5", "校园")}
# fmt: on
UNDISCLOSED_SIZE = "7"
STAFF = {"staffName": RECRUITER, "id": RECRUITER_ID, "avatar": f"https://example.invalid/{RECRUITER_ID}.png"}

FILTERS: dict[str, Filter] = {
    "S_SOU_WORK_CITY": lambda posting, code: code in place_codes("zhilian", posting.city, posting.district),
    "S_SOU_COMPANY_SCALE": lambda posting, code: code == (posting.size_band(SIZES)[0] or UNDISCLOSED_SIZE),
    "S_SOU_WORK_EXPERIENCE": lambda posting, code: code == EXPERIENCE[posting.experience][0],
    "S_SOU_COMPANY_TYPE": lambda posting, code: code == _property(posting)[0],
    "S_SOU_EDUCATION_LOWESTLEVEL": lambda posting, code: EDUCATION.get(code) == posting.education,
    "S_SOU_POSITION_TYPE": lambda posting, code: code == WORK_TYPES[posting.employment][0],
    "S_SOU_JD_JOB_LEVEL3": lambda posting, code: code == posting.role.category,
    "S_SOU_JD_INDUSTRY_LEVEL": lambda posting, code: any(
        code == each.zhilian[0] for each in posting.employer.industries
    ),
    "S_SOU_SALARY": lambda posting, code: _pays(posting, *code.partition(",")[::2]),
}


def list_row(posting: Posting) -> dict[str, Any]:
    employer, is_monthly = posting.employer, posting.salary_period == "month"
    url = f"https://www.zhaopin.com/jobdetail/{posting.job_id}.htm"
    return {
        "number": posting.job_id,
        "jobId": int(posting.job_id.rpartition("J")[2]),
        "name": posting.title,
        "positionURL": url,
        "positionUrl": url,
        "cardType": 1,
        "adResponse": None,
        "salary60": _salary(posting),
        "salaryReal": f"{posting.salary_min + is_monthly}-{posting.salary_max}",
        "salaryType": 2 if posting.salary_period == "day" else 1,
        "publishTime": china_time(posting.refreshed_at),
        "firstPublishTime": "",
        "jobDescription": "",
        "jobSummary": f"{posting.description[:200]}...",
        "jobDetailData": {
            "position": {
                "desc": {"description": _description(posting), "labels": posting.skills},
                "workLocation": {"workAddress": _address(posting)},
            },
            "staff": STAFF,
        },
        "workCity": posting.city,
        "cityId": place_codes("zhilian", posting.city)[0],
        "cityDistrict": _district(posting),
        "streetName": "",
        "education": posting.education,
        "workingExp": EXPERIENCE[posting.experience][1],
        "workType": WORK_TYPES[posting.employment][1],
        "recruitNumber": 0,
        "subJobTypeLevel": posting.role.category,
        "skillLabel": _labels(posting.skills),
        "jobSkillTags": [{"name": skill} for skill in posting.skills],
        "jobKeyword": {"keywords": [{"itemValue": benefit} for benefit in ("", "", *employer.benefits)]},
        "welfareLabel": [],
        "companyNumber": _company_number(posting),
        "companyName": posting.company,
        "companySize": posting.size_band(SIZES)[1],
        "industryName": employer.industries[0].zhilian[1],
        "industryCompanyTags": [each.zhilian[0] for each in employer.industries],
        "propertyCode": _property(posting)[0],
        "propertyName": _property(posting)[1],
        "property": _property(posting)[1],
        "financingStage": {"name": employer.stage if posting.shows_stage else ""},
        "proxyModel": {"recruitPosition": 3 if posting.is_agency else 0, "proxiedOrgName": ""},
        "commercialLabel": [{"type": 23, "typeName": "代招岗位"}] if posting.is_agency else [],
        "staffCard": STAFF,
    }


def detail(posting: Posting) -> dict[str, Any]:
    """The fields of all three versions of the call."""
    employer = posting.employer
    position = {
        "positionNumber": posting.job_id,
        "positionName": posting.title,
        "positionStatus": 3,
        "education": posting.education,
        "positionWorkingExp": EXPERIENCE[posting.experience][1],
        "workType": WORK_TYPES[posting.employment][1],
        "workAddress": _address(posting),
        "positionCityId": place_codes("zhilian", posting.city)[0],
        "positionWorkCity": posting.city,
        "positionCityDistrict": _district(posting),
        "positionPublishTime": china_time(posting.refreshed_at),
        "jobDesc": _description(posting),
        "description": _description(posting),
        "salary60": _salary(posting),
        "salary": _salary(posting),
        "skillLabel": _labels(posting.skills),
        "labels": posting.skills,
        "welfareLabel": _labels(employer.benefits),
        "welfareTags": employer.benefits,
        "staff": STAFF,
    }
    company = {
        "companyNumber": _company_number(posting),
        "companyName": posting.company,
        "companyShotName": employer.brand,
        "companySize": posting.size_band(SIZES)[1],
        "industryNameLevel": employer.industries[0].zhilian[1],
        "financingStageName": employer.stage if posting.shows_stage else "",
        "companyDescription": f"{posting.company}是一家虚构的公司。",
        "legalPerson": RECRUITER,
    }
    return {"detailedPosition": position, "detailedCompany": company}


def _pays(posting: Posting, low: str, high: str) -> bool:
    # The board keeps a lower bound that is one yuan above the advertised one.
    return low.isdecimal() and high.isdecimal() and posting.pays_within(int(low), int(high) - 1)


def _salary(posting: Posting) -> str:
    low, high = posting.salary_min, posting.salary_max
    if posting.salary_period == "day":
        return f"{low}-{high}元/天"
    if posting.salary_period != "month":
        return "面议"
    amounts = f"{low}-{high}元" if low < 10_000 else f"{low / 10_000:g}-{high / 10_000:g}万"
    return amounts + posting.extra_months


def _description(posting: Posting) -> str:
    if posting.vacancy % 2:
        return posting.description
    return "".join(f"<div>{escape(line)}</div>" for line in posting.description.split("\n"))


def _district(posting: Posting) -> str:
    if posting.district == "浦东新区":
        return "浦东"
    return posting.district.removesuffix("区") if len(posting.district) > 2 else posting.district


def _property(posting: Posting) -> tuple[str, str]:
    return PROPERTIES[posting.employer.ownership] if posting.shows_stage else ("", "")


def _labels(values: tuple[str, ...]) -> list[dict[str, Any]]:
    return [{"state": 0, "value": value} for value in values]


def _address(posting: Posting) -> str:
    return f"{posting.city}{posting.district}虚构路1号"


def _company_number(posting: Posting) -> str:
    return f"CZ{posting.employer.number:09}"
