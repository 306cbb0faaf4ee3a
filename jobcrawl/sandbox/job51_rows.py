"""How 51job shows a posting, and which postings its filters pick."""

from functools import cache
from typing import Any

from jobcrawl.sandbox.imitation import Filter, china_time, place_codes
from jobcrawl.sandbox.postings import Posting
from jobcrawl.sandbox.wording import RECRUITER, RECRUITER_ID
from jobcrawl.search.cities import find_city, provinces

# fmt: off
DEGREES = {"初中及以下": ("01", "初中及以下"), "高中": ("02", "高中"), "中专/中技": ("02", "中技/中专"),
           "大专": ("03", "大专"), "本科": ("04", "本科"), "硕士": ("05", "硕士"), "博士": ("06", "博士"),
           "学历不限": ("07", "")}
COMPANY_TYPES = {"外资（欧美）": "01", "外资（非欧美）": "02", "合资": "03", "国企": "04", "民营": "05",
                 "事业单位": "08", "非营利组织": "09", "已上市": "10", "创业公司": "11"}
SIZES = {0: ("01", "少于50人"), 50: ("02", "50-150人"), 150: ("03", "150-500人"), 500: ("04", "500-1000人"),
         1000: ("05", "1000-5000人"), 5000: ("06", "5000-10000人"), 10_000: ("07", "10000人以上")}
# Each wording, its code in a row, and the filter codes that find it.
WORK_YEARS = {
    "在校/应届": [("在校生/应届生", "1", "01")],
    "经验不限": [("无需经验", "10", "06")],
    "1年以内": [("无需经验", "10", "06")],
    "1-3年": [("1年", "3", "02"), ("1-3年", "3", "02"), ("1年及以上", "3", "02 03")],
    "3-5年": [("3年", "5", "02 03"), ("3-4年", "5", "03"), ("3年及以上", "5", "03 04")],
    "5-10年": [("5年", "6", "03 04"), ("5-7年", "6", "04"), ("5年及以上", "6", "04 05")],
    "10年以上": [("10年及以上", "8", "05")],
}
SALARIES = {"01": (0, 2000), "02": (2000, 3000), "03": (3000, 4500), "04": (4500, 6000), "05": (6000, 8000),
            "06": (8000, 10_000), "07": (10_000, 15_000), "08": (15_000, 20_000), "09": (20_000, 30_000),
            "10": (30_000, 40_000), "11": (40_000, 50_000), "12": (50_000, 10**9), "201": (0, 8000)}
TERMS = {"full_time": ("全职", "01"), "campus": ("全职", "01"), "part_time": ("兼职", "02"),
         "internship": ("实习", "01 03")}
# fmt: on

FILTERS: dict[str, Filter] = {
    "jobArea": lambda posting, code: code in _areas(posting),
    "function": lambda posting, code: code == posting.role.function,
    "companyType": lambda posting, code: code == COMPANY_TYPES.get(_company_type(posting)),
    "degree": lambda posting, code: code == DEGREES[posting.education][0],
    "companySize": lambda posting, code: code == posting.size_band(SIZES)[0],
    "jobArea2": lambda posting, code: code == place_codes("51job", posting.city, posting.district)[1],
    "workYear": lambda posting, code: code in _work_years(posting)[2].split(),
    "salary": lambda posting, code: code in SALARIES and posting.pays_within(*SALARIES[code]),
    "industry": lambda posting, code: any(code == each.job51[0] for each in posting.employer.industries),
    "jobType": lambda posting, code: code in TERMS[posting.employment][1].split(),
}


def list_row(posting: Posting) -> dict[str, Any]:
    employer, is_monthly = posting.employer, posting.salary_period == "month"
    city_code, district_code = place_codes("51job", posting.city, posting.district)
    years, years_code, _ = _work_years(posting)
    degree = DEGREES[posting.education][1]
    size_code, size = posting.size_band(SIZES)
    first, second = employer.industries[0].job51, employer.industries[-1].job51
    tags = [years, *filter(None, [degree]), *posting.skills, *employer.benefits]
    return {
        "jobId": posting.job_id,
        "jobType": "0",
        "jobName": posting.title,
        "jobDescribe": posting.description,
        "jobHref": f"https://jobs.51job.com/all/{posting.job_id}.html?s=sou_sou_soulb&t=0_0",
        "jobTags": tags,
        "jobTagsForOrder": tags,
        "jobWelfareCodeDataList": [{"chineseTitle": benefit} for benefit in employer.benefits],
        "jobAreaString": "·".join(filter(None, [posting.city, posting.district])),
        "jobAreaCode": place_codes("51job", posting.publishing_city)[0],
        "workAreaCode": district_code or city_code,
        "jobAreaLevelDetail": {
            "provinceCode": _province_code(posting.city),
            "provinceString": find_city(posting.city).province,
            "cityCode": city_code,
            "cityString": posting.city,
        }
        | ({"districtString": posting.district} if posting.district else {}),
        "provideSalaryString": _salary(posting),
        "jobSalaryMin": str(posting.salary_min) if is_monthly else "",
        "jobSalaryMax": str(posting.salary_max) if is_monthly else "",
        "issueDateString": china_time(posting.refreshed_at),
        "updateDateTime": china_time(posting.refreshed_at),
        "confirmDateString": china_time(posting.published_at),
        "workYear": years_code,
        "workYearString": years,
        "degreeString": degree,
        "funcType1Code": posting.role.function,
        "industryType1": first[0],
        "industryType2": second[0],
        "industryType1Str": first[1],
        "industryType2Str": second[1],
        "companyIndustryType1Str": first[1],
        "companyIndustryType2Str": second[1],
        "coId": str(employer.number),
        "encCoId": company_id(posting),
        "companyName": posting.company.removesuffix("有限公司"),
        "fullCompanyName": posting.company,
        "companyTypeString": _company_type(posting),
        "companySizeString": size,
        "companySizeCode": size_code.lstrip("0"),
        "termStr": TERMS[posting.employment][0],
        "isIntern": posting.employment == "internship",
        "isFromXyx": posting.employment == "campus",
        "isExpire": False,
        "hrUid": RECRUITER_ID,
        "hrName": RECRUITER,
        "hrPosition": RECRUITER,
        "smallHrLogoUrl": f"https://example.invalid/{RECRUITER_ID}.png",
    }


def company_id(posting: Posting) -> str:
    return f"MadeUp_{posting.employer.number}"


def company(posting: Posting) -> dict[str, Any]:
    """No reply of this call has been captured, so these names are a guess."""
    return {
        "coid": str(posting.employer.number),
        "encryCompanyId": company_id(posting),
        "coname": posting.company,
        "cosize": posting.size_band(SIZES)[1],
        "cotype": _company_type(posting),
        "indtype1": posting.employer.industries[0].job51[1],
        "coinfo": f"{posting.company}是一家虚构的公司。",
        "caddr": f"{posting.city}虚构路1号",
        "legalPerson": RECRUITER,
    }


def _salary(posting: Posting) -> str:
    low, high = posting.salary_min, posting.salary_max
    if posting.salary_period == "day":
        return f"{low}元/天" if low == high else f"{low}-{high}元/天"
    if posting.salary_period == "year":
        return f"{low / 10_000:g}-{high / 10_000:g}万/年"
    if not posting.salary_period:
        return ""
    if high < 10_000:
        return f"{low / 1000:g}-{high / 1000:g}千{posting.extra_months}"
    start = f"{low / 1000:g}千" if low < 10_000 else f"{low / 10_000:g}"
    return f"{start}-{high / 10_000:g}万{posting.extra_months}"


def _work_years(posting: Posting) -> tuple[str, str, str]:
    wordings = WORK_YEARS[posting.experience]
    return wordings[posting.vacancy % len(wordings)]


def _company_type(posting: Posting) -> str:
    ownership = posting.employer.ownership
    return (ownership if ownership in COMPANY_TYPES else "民营") if posting.shows_stage else ""


@cache
def _province_code(city: str) -> str:
    # 深圳 is a province of its own here.
    by_name = provinces()
    codes = by_name.get(city) if city == "深圳" else by_name.get(find_city(city).province)
    return (codes or {}).get("51job") or place_codes("51job", city)[0]


def _areas(posting: Posting) -> tuple[str, ...]:
    return (
        *place_codes("51job", posting.city, posting.district),
        place_codes("51job", posting.publishing_city)[0],
        _province_code(posting.city),
        _province_code(posting.publishing_city),
    )
