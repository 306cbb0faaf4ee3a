from collections import Counter, defaultdict
from datetime import timedelta

import pytest

from jobcrawl import clock
from jobcrawl.sandbox.inventor import brand_name
from jobcrawl.sandbox.market import BOARDS, TEN_CITIES, Market
from jobcrawl.sandbox.wording import MADE_UP


@pytest.fixture(scope="module")
def market():
    return Market(size=3000, cities=TEN_CITIES, keywords=["Python", "AI"])


def share(postings, test):
    return sum(map(test, postings)) / len(postings)


def test_the_seed_decides_the_postings():
    def drawn(seed):
        market = Market(seed, 30)
        market.advance(7)
        return [(each.job_id, each.description, each.salary_min) for each in market.postings("zhilian")]

    assert drawn(1) == drawn(1) != drawn(2)


def test_sizes_may_differ_by_board():
    market = Market(size={"boss": 7, "zhilian": 3})
    assert [len(market.postings(board, "PYTHON", "shanghai")) for board in BOARDS] == [7, 0, 3]


def test_every_posting_says_that_it_is_made_up(market):
    for board in BOARDS:
        assert all(
            MADE_UP in each.description and "虚构" in each.employer.brand for each in market.postings(board)
        )


def test_keywords_overlap_and_only_the_empty_one_finds_all(market):
    python, ai = (set(market.postings("boss", keyword)) for keyword in ("python", "ai"))
    assert python & ai and python - ai and ai - python
    assert python | ai == set(market.postings("boss"))


def test_values_are_as_skewed_and_as_often_blank_as_real_ones(market):
    boss, job51 = market.postings("boss"), market.postings("51job")
    assert share(boss, lambda each: each.education == "本科") == pytest.approx(0.658, abs=0.03)
    assert share(boss, lambda each: each.experience == "3-5年") == pytest.approx(0.351, abs=0.03)
    assert share(boss, lambda each: not each.shows_stage) == pytest.approx(0.15, abs=0.04)
    assert share(job51, lambda each: each.employer.ownership == "民营") == pytest.approx(0.62, abs=0.06)
    assert share(job51, lambda each: each.city != each.publishing_city) == pytest.approx(0.08, abs=0.02)
    assert share(job51, lambda each: not each.district) == pytest.approx(0.19, abs=0.04)
    districts = Counter(each.district for each in market.postings("boss", city="上海"))
    assert districts["浦东新区"] / districts.total() == pytest.approx(0.3, abs=0.05)


def test_some_vacancies_are_on_several_boards_under_other_names(market):
    vacancies = defaultdict(list)
    for board in BOARDS:
        for posting in market.postings(board):
            vacancies[posting.vacancy].append(posting)
    shared = [postings for postings in vacancies.values() if len(postings) > 1]
    assert len(shared) > 500
    assert all(len({each.board for each in postings}) == len(postings) for postings in shared)
    assert all(
        len({(each.title, each.city, each.salary_min) for each in postings}) == 1 for postings in shared
    )
    names = {each.company for postings in shared for each in postings}
    assert any(name.endswith("...") for name in names) and any(name.startswith("某") for name in names)


def test_no_two_employers_share_a_name():
    assert len({brand_name(number) for number in range(130_000)}) == 130_000


def test_postings_can_be_changed_one_by_one():
    market = Market(size=3)
    first, second, third = market.postings("51job")
    assert market.edit(first, title="新").title == "新"
    assert market.edit(first).salary_min > first.salary_min
    assert market.redate(second).refreshed_at > second.refreshed_at
    market.remove(third)
    assert (len(market.postings("51job")), market.removed("51job")) == (2, [third])
    assert market.is_listed(market.restore(third)) and not market.removed("51job")
    assert market.add("51job", 2, city="北京") == market.postings("51job", city="北京")[-2:]


def test_advance_replays_a_past_week_and_tells_what_changed():
    market = Market(size={"zhilian": 200}, days_ago=14)
    market.advance(7)
    start, before = market.now, set(market.postings("zhilian"))
    changes = market.advance(7, restored=0.5)
    after = set(market.postings("zhilian"))
    touched = changes.added + changes.edited + changes.redated + changes.restored
    assert all(vars(changes).values())
    assert after - before == set(touched)
    assert {each.job_id for each in before} - {each.job_id for each in after} == {
        each.job_id for each in changes.removed
    }
    assert all(start <= each.refreshed_at <= market.now for each in touched)
    assert market.days_ago == 0 and clock.now() - market.now < timedelta(days=1)
