"""Experience, education and the kind of employment, in one vocabulary."""

import re
import unicodedata
from math import ceil

from jobcrawl.normalize.memo import memoized

Years = tuple[int | None, int | None]

_NUMERALS = str.maketrans(dict(zip("一二两三四五六七八九", "1223456789", strict=True)) | {"十": "10"})
_SPAN = re.compile(
    r"(?<![0-9.])([0-9]{1,3}(?:\.[0-9])?)(?:(?:年?[-~–—至到]|to)([0-9]{1,3}))?\+?(年|year|yr|个月|month)"
)
_AT_MOST = re.compile("以[下内]|少于|不满|lessthan|under|upto")
_STUDENT = re.compile("应届|在校")
_INTERN_SCHEDULE = "天/周"  # BOSS writes 4天/周 3个月 where experience goes
_ANY_EXPERIENCE = re.compile("不限|无需|无.{0,2}经验|无要求|norequirement|noexperience")
_MOST_YEARS = 60

# Lowest first: 本科或硕士 asks for a bachelor's degree.
_EDUCATION = {
    "any": re.compile("不限|无学历|无要求|norequirement"),
    "junior_high": re.compile("初中|小学|juniorhigh"),
    "high_school": re.compile("高中|中专|中技|中职|职高|技校|highschool"),
    "associate": re.compile("大专|专科|高职|associate"),
    "bachelor": re.compile("本科|学士|bachelor|undergraduate"),
    "master": re.compile("硕士|(?<!博士)研究生|mba|master|postgraduate"),
    "doctorate": re.compile(r"博士|doctor|ph\.?d"),
}
_EMPLOYMENT = {
    "internship": re.compile("实习|intern"),
    "campus": re.compile("校园|校招|campus"),
    "full_time": re.compile("全职|full[-_]?time"),
    "part_time": re.compile("兼职|临时|part[-_]?time|temporary|per_diem"),
}

_TITLE_KINDS = {
    "internship": re.compile(
        r"实习(?!证明|期|经[验历]|生?(?:勿|除外|管理|导师))|(?i:\bintern(?:ship)?\b)", re.ASCII
    ),
    "campus": re.compile("(?:校招|校园招聘)(?!专员|经理|主管|负责|运营|HR)"),
    "part_time": re.compile("兼职"),
}
# 可实习 and 不招实习生 are said of ordinary jobs.
_ASIDE = re.compile("(?:可以?|接受|接收|含|非|不[招要收]?|无|拒)(?:应届生?[/、和及或]?)?(?:实习|兼职|校招)")
# 猎头顾问 and 劳务派遣专员 are an agency's own staff, so the word must end its phrase.
_AGENCY_TITLE = re.compile(
    r"(?:代招|派遣|猎头职位)(?<![非不无]..)(?<!不是..)(?<!非劳务..)(?:制|岗位?|职位)?(?![一-鿿])"
)
_AGENCY_COMPANY = re.compile("猎头|劳务派遣|代招(?![标商])")


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text[:200]).lower().split())


def _first_found(patterns: dict[str, re.Pattern[str]], text: str) -> str:
    return next((name for name, pattern in patterns.items() if pattern.search(text)), "")


@memoized
def parse_experience(text: str) -> Years:
    """Whole years. A single figure is a minimum, as on 51job; students and interns have (0, 0)."""
    plain = re.sub("十(?=[一二三四五六七八九])", "1", _plain(text)).translate(_NUMERALS)
    if _INTERN_SCHEDULE in plain:
        return 0, 0
    if span := _SPAN.search(plain):
        per_year = 12 if span[3] in ("个月", "month") else 1
        low, high = float(span[1]) / per_year, float(span[2] or span[1]) / per_year
        if not low <= high <= _MOST_YEARS:
            return None, None
        if span[2]:
            return int(low), ceil(high)
        return (0, ceil(high)) if _AT_MOST.search(plain) else (int(low), None)
    if _STUDENT.search(plain):
        return 0, 0
    return (0, None) if _ANY_EXPERIENCE.search(plain) else (None, None)


@memoized
def parse_education(text: str) -> str:
    return _first_found(_EDUCATION, _plain(text).replace("专业不限", ""))


@memoized
def _stated_employment(text: str) -> str:
    return _first_found(_EMPLOYMENT, _plain(text))


@memoized
def _employment_in_title(title: str) -> str:
    if "实习" in title or "兼职" in title or "校" in title or "intern" in title.lower():
        return _first_found(_TITLE_KINDS, _ASIDE.sub("", title))
    return ""


def parse_employment(text: str, title: str = "", experience: str = "") -> str:
    """Boards file many internships under 全职, so a title or an intern's schedule outranks that."""
    stated, titled = _stated_employment(text), _employment_in_title(title)
    if titled == "internship" or (_INTERN_SCHEDULE in experience and stated != "part_time"):
        return "internship"
    return stated or titled


def is_agency(title: str, company: str) -> bool:
    """Whether the posting says in so many words that it hires for another employer."""
    return bool(_AGENCY_COMPANY.search(company) or _AGENCY_TITLE.search(title))
