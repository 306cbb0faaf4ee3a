"""The planner against a toy board, whose rows are a number, a time and their codes."""

import heapq
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobcrawl.items import GAPS
from jobcrawl.search.filters import Filter
from jobcrawl.search.planner import Step
from jobcrawl.search.reading import Reading
from jobcrawl.search.rows import Listing
from jobcrawl.search.slices import Slice
from jobcrawl.search.window import Window

PAGE, CAP = 10, 50
FILTERS = [
    Filter("a", "a", list("123456")),
    Filter("b", "b", list("12345")),
    Filter("tags", lambda row: row["tags"], list("1234")),
    Filter("holey", "holey", list("1234"), misses_rows=True),
]
WAYS = {
    "right": lambda codes: codes,
    "ignored": lambda codes: None,
    "nothing": lambda codes: [],
    "first of joined": lambda codes: codes[:1],
    "last of joined": lambda codes: codes[-1:],
    "joined ignored": lambda codes: codes if len(codes) == 1 else None,
    "joined nothing": lambda codes: codes if len(codes) == 1 else [],
}


def market(seed, size):
    random = Random(seed)
    return [
        {
            "id": str(number),
            "time": random.randrange(10_000),
            "a": random.choices("123456", [8, 6, 4, 3, 1, 0.1])[0],
            "b": random.choices("12345", [5, 4, 3, 2, 0.2])[0],
            "tags": sorted(set(random.choices("1234", k=random.choice((1, 2))))),
            "holey": random.choices(["", *"1234"], [0.3, 3, 3, 2, 2])[0],
        }
        for number in range(size)
    ]


@dataclass
class Board:
    rows: list
    filters: list = field(default_factory=lambda: FILTERS)
    ways: dict = field(default_factory=dict)
    counts_to: int = CAP
    start: object = lambda page: (page - 1) * PAGE
    since: int | None = None
    sorts: bool = True

    def page(self, part):
        rows = self.rows
        for filter in self.filters:
            if filter.name in part.where:
                codes = WAYS[self.ways.get(filter.name, "right")](part.where[filter.name])
                rows = [row for row in rows if codes is None or set(filter.codes_of(row)) & set(codes)]
        if self.since is not None and self.sorts:
            rows = sorted(rows, key=lambda row: -row["time"])
        served = rows[:CAP][self.start(part.page) :][:PAGE]
        total = min(len(rows), self.counts_to)
        listing = Listing(rows=served, count=total, cap=CAP, count_is_floor=total == self.counts_to)
        window = self.since is not None and Window([row["time"] - self.since for row in served])
        window = window if window and window.is_sorted else None
        return Reading(listing, [row["id"] for row in served], served, window)


class Plan:
    def __init__(self, board, keywords=("python",), budget=3000):
        self.asked, self.found, self.tally = [], set(), Counter()
        order, keys = count(), set()
        self.queue = [
            (-(part := Slice(keyword=k, city="上海")).priority, next(order), part) for k in keywords
        ]
        while self.queue and len(self.asked) < budget:
            part = heapq.heappop(self.queue)[-1]
            page = board.page(part)
            step = Step(board.filters, PAGE, part, page)
            self.asked.append(part)
            self.found.update(page.ids)
            self.tally.update(step.tally)
            for following in step.following:
                if following.key in keys:
                    continue
                keys.add(following.key)
                stored = Slice.from_json(following.to_json())
                heapq.heappush(self.queue, (-stored.priority, next(order), stored))
        self.gaps = {name for name in GAPS if self.tally[name]}


markets = st.builds(market, st.integers(0, 1000), st.integers(0, 700))
ways = st.fixed_dictionaries({filter.name: st.sampled_from(list(WAYS)) for filter in FILTERS})


@settings(max_examples=40)
@given(markets, st.sampled_from([CAP, 75]))
def test_a_board_that_behaves_is_read_whole_and_without_gaps(rows, counts_to):
    plan = Plan(Board(rows[:400], FILTERS[:3], counts_to=counts_to))
    assert len(plan.found) == len(rows[:400])
    assert not plan.gaps
    assert plan.tally["slices_planned"] == plan.tally["slices_done"]


@settings(max_examples=60)
@given(markets, ways, st.sampled_from([CAP, 75]))
def test_whatever_the_filters_do_the_plan_ends_and_a_miss_is_a_gap(rows, ways, counts_to):
    plan = Plan(Board(rows, ways=ways, counts_to=counts_to))
    assert not plan.queue
    assert plan.gaps or len(plan.found) == len(rows)
    assert len(plan.found) >= min(len(rows), CAP)
    assert all(abs(part.priority) < 500_000 for part in plan.asked)


@settings(max_examples=40)
@given(markets, ways, st.integers(0, 10_000), st.booleans())
def test_a_refresh_finds_all_that_is_new_or_has_a_gap(rows, ways, since, sorts):
    plan = Plan(Board(rows, ways=ways, since=since, sorts=sorts))
    assert not plan.queue
    assert plan.gaps or plan.found >= {row["id"] for row in rows if row["time"] >= since}


@pytest.mark.parametrize("way", [way for way in WAYS if "joined" in way])
def test_codes_are_sent_singly_where_joining_fails(way):
    plan = Plan(Board(market(1, 300), FILTERS[:2], dict.fromkeys("ab", way)))
    assert (len(plan.found), plan.gaps) == (300, set())


@pytest.mark.parametrize("way", ["ignored", "nothing"])
def test_a_filter_that_does_not_work_is_dropped(way):
    plan = Plan(Board(market(1, 120), FILTERS[:2], {"a": way}))
    assert (len(plan.found), plan.gaps) == (120, set())
    assert sum("a" in part.where for part in plan.asked) <= 2


def test_with_no_filter_left_the_slice_is_paged_and_stays_capped():
    plan = Plan(Board(market(1, 300), []))
    assert (len(plan.asked), len(plan.found), plan.gaps) == (CAP // PAGE, CAP, {"slices_capped"})
    assert not plan.tally["slices_lossy"]


def test_a_filter_that_misses_rows_is_a_gap_even_if_no_missed_row_was_seen():
    rows = [row | {"holey": row["holey"] or "1"} for row in market(1, 100)]
    plan = Plan(Board(rows, FILTERS[3:]))
    assert len(plan.found) == 100
    assert plan.tally["slices_capped"] == plan.tally["slices_lossy"] == 1


def test_an_exact_count_proves_that_such_a_filter_missed_nothing():
    rows = [row | {"holey": row["holey"] or "1"} for row in market(1, 70)]
    assert not Plan(Board(rows, FILTERS[3:], counts_to=75)).gaps
    rows[-1]["holey"] = ""
    assert Plan(Board(rows, FILTERS[3:], counts_to=75)).gaps == {"slices_capped"}


@pytest.mark.parametrize(("size", "requests"), [(0, 1), (9, 1), (10, 1), (11, 2), (40, 4), (49, 5)])
def test_a_search_under_the_cap_costs_its_pages_and_no_more(size, requests):
    plan = Plan(Board(market(1, size)))
    assert (len(plan.asked), len(plan.found), plan.gaps) == (requests, size, set())


def test_repeating_pages_end_the_slice_short():
    plan = Plan(Board(market(1, 45), start=lambda page: min(page - 1, 1) * PAGE))
    assert (len(plan.asked), len(plan.found), plan.gaps) == (3, 20, {"slices_short"})


def test_overlapping_pages_lose_nothing():
    plan = Plan(Board(market(1, 30), start=lambda page: max((page - 1) * PAGE - 2, 0)))
    assert (len(plan.found), plan.gaps) == (30, set())


def test_a_skipped_row_is_a_gap():
    plan = Plan(Board(market(1, 25), start=lambda page: (page - 1) * PAGE + (page > 1)))
    assert (len(plan.found), plan.gaps) == (24, {"slices_short"})


def test_a_small_refresh_of_a_capped_search_is_not_split():
    plan = Plan(Board(market(1, 700), since=9800))
    assert [part.where for part in plan.asked] == [{}] * len(plan.asked)
    assert len(plan.asked) <= 3 and not plan.gaps


def test_a_budget_goes_to_full_pages_of_every_keyword_alike():
    board = Board(market(1, 700))
    plan = Plan(board, keywords="xyz", budget=45)
    assert all(13 <= spent <= 17 for spent in Counter(part.keyword for part in plan.asked).values())
    assert sum(len(board.page(part).ids) for part in plan.asked) >= 0.9 * 45 * PAGE


def test_a_page_read_twice_plans_the_same_requests_from_small_state():
    board = Board(market(1, 700))
    for part in Plan(board).asked:
        before = part.to_json()
        first, second = (Step(FILTERS, PAGE, replace(part), board.page(part)) for _ in range(2))
        assert [each.key for each in first.following] == [each.key for each in second.following]
        assert part.to_json() == before
        assert len(orjson.dumps(before)) < 2500
