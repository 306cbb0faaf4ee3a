from dataclasses import fields
from datetime import UTC, datetime

import orjson
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.items import EDUCATION, EMPLOYMENT, RawPosting, Sighting
from jobcrawl.normalize.posting import clean

IDENTITY = {"board": "boss", "job_id": "13812345678", "url": "https://example.com/?a=13812345678&amp;b"}
WORDED = [field.name for field in fields(RawPosting) if field.type is str and field.name != "board"]


def test_every_field_is_cleaned_or_carried_over():
    carried = IDENTITY | {
        "company_id": "13912345678",
        "company_size": "20-99人",
        "company_industry": "互联网",
        "company_stage": "A轮",
        "keyword": "python",
        "digest": 7,
        **dict.fromkeys(["is_ad", "is_closed", "is_detail", "detail_follows"], True),
    }
    raw = RawPosting(
        **carried,
        title=" Python⼯程师\n（代招）",
        company="A&amp;B",
        place="上海·浦东·张江",
        salary="15-25K·14薪",
        experience="3-5年",
        education="本科",
        employment="全职",
        skills=["Python", " Python", "", None, "SQL"],
        benefits=["双休", " ", "双休"],
        description="<p>写代码</p>",
        refreshed="2024-05-03 08:00:00",
    )
    assert clean(raw) == Sighting(
        **carried,
        title="Python工程师 （代招）",
        company="A&B",
        city="上海",
        district="浦东新区",
        salary_text="15-25K·14薪",
        salary_min=15000,
        salary_max=25000,
        salary_period="month",
        salary_months=14,
        currency="CNY",
        monthly_min=15000,
        monthly_max=25000,
        experience_min=3,
        experience_max=5,
        education="bachelor",
        employment="full_time",
        is_agency=True,
        skills=["Python", "SQL"],
        benefits=["双休"],
        description="写代码",
        refreshed_at=datetime(2024, 5, 3, tzinfo=UTC),
    )


def test_contacts_are_masked_in_every_free_text_field():
    contact = "联系人：王女士 13712345678"
    worded = {name: contact for name in WORDED if name not in ("job_id", "url", "company_id", "keyword")}
    posting = repr(clean(RawPosting(**IDENTITY, **worded, skills=[contact], benefits=[contact])))
    assert "王" not in posting and "137" not in posting


def test_pay_in_private_glyphs_keeps_its_text_and_is_unknown():
    posting = clean(RawPosting(**IDENTITY, title="开发", salary="\ue035\ue031-\ue038\ue031K"))
    assert posting.salary_text == "\ue035\ue031-\ue038\ue031K"
    assert (posting.salary_min, posting.salary_max, posting.monthly_min) == (None, None, None)


WORDS = st.lists(st.sampled_from([*"0139-:年月K薪·省市\ud800\x00", "999", "上海", "2024-05-03"])).map("".join)
ODD = st.none() | st.integers() | st.floats() | st.text() | WORDS | st.lists(st.none() | WORDS) | st.just({})


@given(st.fixed_dictionaries(dict.fromkeys([*WORDED, "skills", "benefits"], ODD)))
def test_odd_values_give_a_row_that_fits_the_store(values):
    posting = clean(RawPosting(board="boss", **values))
    assert orjson.dumps(posting)
    for number in (posting.experience_min, posting.experience_max, posting.salary_months):
        assert number is None or 0 <= number <= 255
    assert posting.refreshed_at is None or 1971 <= posting.refreshed_at.year <= 2100
    assert posting.education in ("", *EDUCATION) and posting.employment in ("", *EMPLOYMENT)
