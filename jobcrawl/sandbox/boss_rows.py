"""How BOSS shows a posting, and which postings its filters pick."""

from typing import Any

from jobcrawl.sandbox.imitation import Filter, place_codes
from jobcrawl.sandbox.postings import Posting
from jobcrawl.sandbox.wording import RECRUITER, RECRUITER_ID

# fmt: off
EXPERIENCE = {"108": "在校/应届", "102": "在校/应届", "101": "经验不限", "103": "1年以内",
              "104": "1-3年", "105": "3-5年", "106": "5-10年", "107": "10年以上"}
DEGREES = {"209": "初中及以下", "208": "中专/中技", "206": "高中", "202": "大专",
           "203": "本科", "204": "硕士", "205": "博士"}
SALARIES = {"402": (0, 3000), "403": (3000, 5000), "404": (5000, 10_000), "405": (10_000, 20_000),
            "406": (20_000, 50_000), "407": (50_000, 10**9)}
SCALES = {0: ("301", "0-20人"), 20: ("302", "20-99人"), 100: ("303", "100-499人"), 500: ("304", "500-999人"),
          1000: ("305", "1000-9999人"), 10_000: ("306", "10000人以上")}
STAGES = {"未融资": 801, "天使轮": 802, "A轮": 803, "B轮": 804, "C轮": 805, "D轮及以上": 806,
          "已上市": 807, "不需要融资": 808}
# The filter's code, and the other one that rows carry.
JOB_TYPES = {"full_time": ("1901", 0), "campus": ("1901", 5), "internship": ("1902", 4),
             "part_time": ("1903", 6)}
# fmt: on
RADICALS = str.maketrans("工用手文", "\u2f2f\u2f64\u2f3f\u2f42") | {ord("风"): ord("\u2edb")}
AVATAR = f"https://example.invalid/{RECRUITER_ID}.png"

FILTERS: dict[str, Filter] = {
    "city": lambda posting, code: code == place_codes("boss", posting.city)[0],
    "experience": lambda posting, code: EXPERIENCE.get(code) == posting.experience,
    "scale": lambda posting, code: code == posting.size_band(SCALES)[0],
    "degree": lambda posting, code: DEGREES.get(code) == posting.education,
    "stage": lambda posting, code: posting.shows_stage and code == str(STAGES[posting.employer.stage]),
    "jobType": lambda posting, code: code == JOB_TYPES[posting.employment][0],
    "industry": lambda posting, code: code == str(posting.employer.industries[0].boss[0]),
    "multiBusinessDistrict": lambda posting, code: (
        code == place_codes("boss", posting.city, posting.district)[1]
    ),
    "salary": lambda posting, code: code in SALARIES and posting.pays_within(*SALARIES[code]),
}


def list_row(posting: Posting, is_signed_in: bool) -> dict[str, Any]:
    employer, is_intern = posting.employer, posting.employment == "internship"
    terms = ["4天/周", "3个月"] if is_intern else []
    return _in_list_and_detail(posting, is_signed_in) | {
        "encryptJobId": posting.job_id,
        "jobLabels": [*(terms or [posting.experience]), posting.education],
        "jobValidStatus": 1,
        "skills": posting.skills,
        "jobExperience": posting.experience,
        "daysPerWeekDesc": terms[0] if terms else "",
        "leastMonthDesc": terms[1] if terms else "",
        "jobDegree": posting.education,
        "city": int(place_codes("boss", posting.city)[0] or 0),
        "cityName": posting.city,
        "areaDistrict": posting.district,
        "businessDistrict": "",
        "gps": None,
        "encryptBrandId": _brand_id(posting),
        "brandName": posting.company,
        "brandStageName": employer.stage if posting.shows_stage else "",
        "brandIndustry": employer.industries[0].boss[1],
        "industry": employer.industries[0].boss[0],
        "brandScaleName": posting.size_band(SCALES)[1],
        "welfareList": employer.benefits,
        "bossName": RECRUITER,
        "bossTitle": RECRUITER,
        "bossAvatar": AVATAR,
        "encryptBossId": RECRUITER_ID,
    }


def detail(posting: Posting, is_signed_in: bool, is_listed: bool) -> dict[str, Any]:
    employer = posting.employer
    description = posting.description.translate(RADICALS) if posting.vacancy % 2 else posting.description
    job = {
        "encryptId": posting.job_id,
        "encryptUserId": RECRUITER_ID,
        "invalidStatus": not is_listed,
        "jobStatusDesc": "招聘中" if is_listed else "职位已关闭",
        "location": int(place_codes("boss", posting.city)[0] or 0),
        "locationName": posting.city,
        "address": f"{posting.city}{posting.district}虚构路1号",
        "experienceName": "4天/周 3个月" if posting.employment == "internship" else posting.experience,
        "degreeName": posting.education,
        "postDescription": description if is_signed_in else description[: len(description) // 3],
        "showSkills": posting.skills,
    }
    company = {
        "encryptBrandId": _brand_id(posting),
        "brandName": posting.company,
        "stage": STAGES[employer.stage] if posting.shows_stage else 0,
        "stageName": employer.stage if posting.shows_stage else "",
        "scale": int(posting.size_band(SCALES)[0]),
        "scaleName": posting.size_band(SCALES)[1],
        "industry": employer.industries[0].boss[0],
        "industryName": employer.industries[0].boss[1],
        "introduce": f"{posting.company}是一家虚构的公司。",
        "labels": employer.benefits,
    }
    return {
        "jobInfo": _in_list_and_detail(posting, is_signed_in) | job,
        "brandComInfo": company,
        "bossInfo": {"name": RECRUITER, "title": RECRUITER, "tiny": AVATAR, "large": AVATAR},
    }


def _in_list_and_detail(posting: Posting, is_signed_in: bool) -> dict[str, Any]:
    return {
        "jobName": posting.title,
        "salaryDesc": _salary(posting) if is_signed_in else "",
        "jobType": JOB_TYPES[posting.employment][1],
        "proxyJob": int(posting.is_agency),
        "proxyType": int(posting.is_agency),
        "anonymous": 101 if _is_anonymous(posting) else 0,
    }


def _salary(posting: Posting) -> str:
    if posting.salary_period == "day":
        return f"{posting.salary_min}-{posting.salary_max}元/天"
    if posting.salary_period == "month":
        return f"{posting.salary_min / 1000:g}-{posting.salary_max / 1000:g}K{posting.extra_months}"
    return "面议"


def _is_anonymous(posting: Posting) -> bool:
    return posting.company.startswith("某")


def _brand_id(posting: Posting) -> str:
    return f"{posting.employer.number:016x}{'Hidden' if _is_anonymous(posting) else 'MadeUp'}~~"
