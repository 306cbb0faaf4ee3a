from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl import clock
from jobcrawl.errors import BadInput
from jobcrawl.search.arguments import Arguments


def search(**given):
    return Arguments.read({"keyword": "python"} | given).to_search(is_census=True)


def test_the_defaults():
    found = search()
    assert found.arguments == {"keyword": "python", "city": "全国"}
    assert (found.since, found.max_requests, found.fresh) == (None, None, False)


@pytest.mark.parametrize(
    ("name", "typed", "canonical"),
    [
        ("keyword", " Python，ＪＡＶＡ、python,", "java,python"),
        ("keyword", ["machine  learning", "C++"], "c++,machine learning"),
        ("city", "北京市", "北京"),
        ("city", "BeiJing", "北京"),
        ("city", "北京，上海,shanghai", "上海,北京"),
        ("city", " ", "全国"),
        ("experience", "３～５年,1-3", "1-3,3-5"),
        ("experience", "应届生，10年以上", "10+,graduate"),
        ("education", "本科,Master,high school", "bachelor,high_school,master"),
        ("details", "True", "true"),
        ("details", "是", "true"),
        ("details", True, "true"),
        ("details", "no", None),
        ("since", "LAST", "last"),
        ("since", "2 weeks", "14d"),
        ("since", "３天", "3d"),
        ("since", "12h", "12h"),
        ("since", "2024/3/1", "2024-03-01"),
        ("since", "2024年3月1日", "2024-03-01"),
        ("since", "2024-03-01 08:30", "2024-03-01T08:30:00"),
        ("since", "2024-02-29T16:00:00Z", "2024-03-01"),
    ],
)
def test_what_people_type_gets_one_spelling(name, typed, canonical):
    found = search(**{name: typed})
    assert found.arguments.get(name) == canonical
    assert search(**found.arguments).arguments == found.arguments


def test_since_is_an_instant_and_a_date_is_chinas():
    assert search(since="2024-03-01").since == datetime.fromisoformat("2024-03-01T00:00+08:00")
    assert abs(clock.now() - timedelta(days=3) - search(since="3d").since) < timedelta(hours=1)


def test_only_the_scope_names_a_search():
    plain, other = search(), search(details="true", since="last", max_requests="５", fresh="1")
    assert plain.search_id("boss") == other.search_id("boss")
    assert plain.checkpoint_id("boss") != other.checkpoint_id("boss")
    assert (other.max_requests, other.fresh) == (5, True)


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"keyword": "，"}, "-a keyword=python"),
        ({"keyword": None}, "No keyword"),
        ({"keywords": "java"}, "Did you mean keyword?"),
        ({"City": "北京"}, "Did you mean city?"),
        ({"city": "杭洲"}, "Did you mean 杭州?"),
        ({"city": "Beijing, China"}, "both a city and the whole country"),
        ({"experience": "any"}, "give experience=none"),
        ({"education": "不限"}, "give education=any"),
        ({"education": "bachlor"}, "Did you mean bachelor?"),
        ({"experience": "2-4年"}, "1-3 (1-3年)"),
        ({"details": "maybe"}, "true or false"),
        ({"max_requests": "0"}, "whole number above 0"),
        ({"max_requests": "1.5"}, "whole number above 0"),
        ({"since": "lsat"}, "Did you mean last?"),
        ({"since": "3"}, "3d"),
        ({"since": "2024-02-30"}, "past date"),
        ({"since": "9000-01-01"}, "in the future"),
        ({"keyword": "a" * 101}, "at most 100"),
        ({"keyword": "a\x1b[2J"}, "printable"),
        ({"keyword": "a," * 10_000}, "longer than 10,000"),
        ({"keyword": list(range(2000)), "city": "北京,上海,广州"}, "over 5,000"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(given, told):
    with pytest.raises(BadInput) as refusal:
        search(**given)
    assert told in str(refusal.value)


@given(
    st.sampled_from(list(Arguments.model_fields)), st.text() | st.from_regex(r"[0-9dT:/+ -]+", fullmatch=True)
)
def test_any_text_gives_a_search_that_reads_back_or_a_message(name, text):
    try:
        found = search(**{name: text})
    except BadInput as refusal:
        assert refusal.cause and refusal.remedy
    else:
        assert search(**found.arguments).arguments == found.arguments
