import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from jobcrawl import clock
from jobcrawl.normalize.posting import clean
from jobcrawl.sites.document import read_document
from tests.sites.website import job, json_ld, links


def read(html, url="https://a.example/jobs/list?page=1", encoding="utf-8"):
    return read_document(HtmlResponse(url, body=html.encode(encoding)))


def posting(**properties):
    (raw,) = read(json_ld(job(**properties))).postings
    return clean(raw)


def ids(*jobs, url="https://a.example/"):
    return [each.job_id for each in read(json_ld(jobs), url).postings]


def test_text_is_what_a_reader_sees_without_contacts():
    document = read(
        "<title> A &amp;\nB </title><style>p{}</style><p>高级<b>工程师</b></p>one<BR>two<script>x()</script>"
        "<template><p>{{name}}</p></template><table><tr><td>电话<td>13812345678</table></html>end"
    )
    assert (document.title, document.text) == ("A & B", "高级工程师 one two 电话 [phone] end")


def test_a_gbk_page_that_does_not_say_so():
    text = "我们正在招聘高级软件工程师，工作地点在上海，欢迎投递简历。"
    assert read(f"<p>{text}", encoding="gbk").text == text


def test_links():
    hrefs = [
        "a#x",
        " a ",
        "?page=2",
        "../b",
        "//B.example:443",
        "http://a.example/x/../c",
        "download?f=x.pdf",
    ]
    ignored = ["", "#top", "mailto:a@a.example", "javascript:go()", "x.PDF?v=1", "http://[", "x" * 3000]
    assert read("<div>" * 5000 + links(*hrefs, *ignored) + '<iframe src="/f"></iframe>').links == [
        "https://a.example/jobs/a",
        "https://a.example/jobs/list?page=2",
        "https://a.example/b",
        "https://b.example/",
        "http://a.example/c",
        "https://a.example/jobs/download?f=x.pdf",
        "https://a.example/f",
    ]


def test_base_and_refresh():
    html = '<base href="/en/"><meta http-equiv="refresh" content="0; url=new">' + links("a")
    assert read(html).links == ["https://a.example/en/a", "https://a.example/en/new"]


@pytest.mark.parametrize(("content", "is_nofollow"), [("NONE", True), ("all, max-image-preview:none", False)])
def test_nofollow(content, is_nofollow):
    assert read(f'<meta name="robots" content="{content}">').is_nofollow is is_nofollow


@pytest.mark.parametrize(
    "script",
    [
        json.dumps(job()),
        json.dumps([{"@type": "WebSite"}, job()]),
        json.dumps({"@graph": [job(), job()]}),
        json.dumps({"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": job()}]}),
        json.dumps(job() | {"@type": ["Thing", "https://schema.org/JobPosting"]}),
        f"//<![CDATA[\n{json.dumps(job())};\n//]]>",
        '{"@type": "JobPosting", "title": "工程师", "description": "one\ntwo"}',
    ],
)
def test_json_ld_in_every_shape(script):
    document = read(f'<script type="application/ld+json">{script}</script>')
    assert ([each.title for each in document.postings], document.unreadable) == (["工程师"], 0)


@pytest.mark.parametrize("broken", ['{"@type": "JobPosting",', '{"JobPosting":' + "[" * 9000], ids=len)
def test_broken_json_ld_costs_only_itself(broken):
    document = read(f'<script type="application/ld+json">{broken}</script>{json_ld(job())}<p>text')
    assert (len(document.postings), document.unreadable, document.text) == (1, 1, "text")


def test_fields():
    address = {"addressRegion": "广东省", "addressLocality": "深圳市", "streetAddress": "南山区科苑路1号"}
    full = job(
        hiringOrganization={"@id": "#us"},
        jobLocation=[{"address": address}],
        employmentType=["FULL_TIME"],
        experienceRequirements={"monthsOfExperience": 36},
        educationRequirements={"credentialCategory": "bachelor degree"},
        skills="Go、SQL",
        datePosted="2026-03-01",
    )
    (raw,) = read(json_ld({"@graph": [full, {"@id": "#us", "name": "星河科技"}]})).postings
    found = clean(raw)
    assert (found.company, found.city, found.district) == ("星河科技", "深圳", "南山区")
    assert (found.employment, found.experience_min, found.education) == ("full_time", 3, "bachelor")
    assert (found.skills, f"{found.refreshed_at:%F}") == (["Go", "SQL"], "2026-03-01")
    assert (
        posting(jobLocation={"address": {"addressRegion": "TX", "addressLocality": "Austin"}}).city
        == "Austin"
    )


def test_microdata():
    (raw,) = read(
        """<div itemscope itemtype="https://schema.org/JobPosting">
        <p itemprop="hiringOrganization" itemscope><a itemprop="name" href="/">R&amp;D 星河</a></p>
        <div><h1 itemprop="title"><b>工程</b>师</h1></div><div itemprop="description"><p>一</p><p>二</p></div>
        <p itemprop="baseSalary" itemscope><meta itemprop="currency" content="CNY">
        <span itemprop="value">300</span><meta itemprop="unitText" content="DAY"></p></div>"""
    ).postings
    found = clean(raw)
    assert (found.title, found.company, found.description) == ("工程师", "R&D 星河", "一\n二")
    assert found.salary_text == "CNY 300/day"


@pytest.mark.parametrize("tag", ["<i>", "<div itemscope itemprop=a>", "<div itemscope itemtype=JobPosting>"])
def test_unclosed_microdata_does_not_cost_the_page(tag):
    assert read(f"<div itemscope itemtype=JobPosting>{tag * 3000}text").text == "text"


def monthly(currency, **value):
    return {"currency": currency, "value": value | {"unitText": "MONTH"}}


@pytest.mark.parametrize(
    ("pay", "text", "currency", "yuan"),
    [
        (monthly("CNY", minValue=5000, maxValue="7000"), "CNY 5000-7000/month", "CNY", 5000),
        (monthly("rmb", value=8000.5), "CNY 8000.5/month", "CNY", 8000.5),
        (monthly("EUR", minValue=5000), "EUR 5000-/month", "EUR", None),
        (monthly(None, value=5000), "XXX 5000/month", "", None),
        (monthly("¥", value=300000), "XXX 300000/month", "", None),
        (monthly("CNY", minValue=0, maxValue=0), "", "", None),
        ({"currency": "CNY", "value": 5000}, "CNY 5000", "CNY", None),
        ("15-25K", "XXX 15-25K", "", None),
        ("8000元/月", "8000元/月", "CNY", 8000),
        ("8000美元/月", "8000美元/月", "USD", None),
        ("面议", "面议", "", None),
    ],
)
def test_only_stated_yuan_count_as_yuan(pay, text, currency, yuan):
    found = posting(baseSalary=pay)
    assert (found.salary_text, found.currency, found.monthly_min) == (text, currency, yuan)


def test_a_posting_is_open_to_the_end_of_its_last_day():
    today = clock.now().astimezone(clock.CHINA).date()
    deadlines = [today - timedelta(days=1), today, "2020-01-01T00:00:00Z", "soon"]
    assert [posting(validThrough=str(each)).is_closed for each in deadlines] == [True, False, True, False]


def test_ids_never_collide():
    alike = [job(), job(jobLocation="上海"), job(description="夜班"), job(url="#2"), job("会计")]
    alike += [job(title, identifier={"name": "星河", "value": 1}) for title in ("司机", "厨师")]
    shared = job(identifier="1", url="https://jobs.example/1")
    assert len({*ids(*alike, shared), *ids(*alike, shared, url="https://b.example/")}) == 16


def test_ids_are_stable():
    assert ids(job(), job("会计")) == ids(job("会计"), job(description="新"))[::-1]
    assert ids(job(identifier=7)) == ids(job("高级工程师", identifier="7"), url="http://www.a.example/")
    assert ids(job(url="/1")) == ids(job(), url="https://a.example/1")


NAMES = st.sampled_from(
    """@id @value name url identifier value minValue currency unitText baseSalary jobLocation address
    addressRegion hiringOrganization experienceRequirements skills description validThrough""".split()  # noqa: SIM905
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=8) | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(NAMES, VALUES))
def test_no_value_costs_a_posting(properties):
    (raw,) = read(f'<script type="application/ld+json">{json.dumps(job(**properties))}</script>').postings
    assert clean(raw).title == "工程师"
