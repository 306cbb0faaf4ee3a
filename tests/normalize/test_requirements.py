import pytest

from jobcrawl.items import EDUCATION
from jobcrawl.normalize.requirements import is_agency, parse_education, parse_employment, parse_experience
from tests.normalize import corpus
from tests.support.shell import needs_shared

EXPERIENCE = {
    (3, 5): ["3-5年", "3-5年工作经验", "３～５年", "三至五年", "3 to 5 years"],
    (3, None): ["3年", "3年及以上", "3年经验", "3+ years", "36 months", "3年以上，应届勿投"],
    (10, None): ["10年以上", "十年以上"],
    (15, None): ["十五年以上"],
    (0, 1): ["1年以内", "1年以下"],
    (0, None): ["经验不限", "不限", "无需经验", "无经验", "无工作经验"],
    (0, 0): ["在校/应届", "应届生", "2025年应届生", "4天/周 3个月", "5天/周12个月"],
    (None, None): ["", "本科", "300年", "2024年", "5-3年"],
}
DEGREES = {
    "any": ["学历不限", "不限", "无学历要求"],
    "junior_high": ["初中及以下"],
    "high_school": ["高中", "中专/中技", "中技"],
    "associate": ["大专", "大专或本科"],
    "bachelor": ["本科", "本科及以上，专业不限", "Bachelor Degree"],
    "master": ["硕士", "MBA/EMBA"],
    "doctorate": ["博士", "博士研究生", "Ph.D."],
    "": ["", "3个月"],
}


@pytest.mark.parametrize("years", EXPERIENCE)
def test_experience(years):
    assert {parse_experience(text) for text in EXPERIENCE[years]} == {years}


@pytest.mark.parametrize("degree", DEGREES)
def test_education(degree):
    assert {parse_education(text) for text in DEGREES[degree]} == {degree}


@needs_shared
def test_every_real_experience_and_education_maps():
    assert {text for text in corpus.values("experience_text") if parse_experience(text)[0] is None} == set()
    assert {parse_education(text) for text in corpus.values("education_text")} == set(EDUCATION)


@pytest.mark.parametrize(
    ("stated", "title", "experience", "expected"),
    [
        ("全职", "工程师", "", "full_time"),
        ("FULL_TIME", "Internal Auditor", "", "full_time"),
        ("兼职/临时", "", "", "part_time"),
        ("PART_TIME", "", "", "part_time"),
        ("INTERN", "", "", "internship"),
        ("校园", "", "", "campus"),
        ("", "工程师", "4天/周 3个月", "internship"),
        ("全职", "Python实习生", "", "internship"),
        ("", "数据Intern", "", "internship"),
        ("全职", "测试（可实习）", "", "full_time"),
        ("全职", "测试工程师.全职不招实习生", "", "full_time"),
        ("", "客服（提供实习证明）", "", ""),
        ("", "2025校招-算法", "", "campus"),
        ("", "校招专员", "", ""),
        ("", "【兼职】设计师", "", "part_time"),
    ],
)
def test_employment(stated, title, experience, expected):
    assert parse_employment(stated, title, experience) == expected


@pytest.mark.parametrize("title", ["分析师（代招）", "专员（劳务派遣）", "测试-派遣岗位", "总监【猎头职位】"])
def test_a_title_can_say_that_it_is_an_agencys(title):
    assert is_agency(title, "某某科技")


@pytest.mark.parametrize(
    "title", ["猎头顾问", "劳务派遣专员", "开发（非派遣）", "开发（非劳务派遣）", "现代招商经理"]
)
def test_a_title_that_only_mentions_agencies_is_not(title):
    assert not is_agency(title, "某某科技")


def test_a_company_name_can_say_it():
    assert is_agency("工程师", "智联猎头")
    assert not is_agency("工程师", "现代招标有限公司")
