"""Filters as they are typed, quartiles, links, wording and the verdict on a week."""

import argparse
import statistics
from collections import Counter
from datetime import datetime, timedelta
from string import Formatter
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobcrawl.analysis.coverage import bears_on, coverage_of
from jobcrawl.analysis.figures import Week
from jobcrawl.analysis.links import is_linkable
from jobcrawl.analysis.options import add_options
from jobcrawl.analysis.quartiles import quartiles
from jobcrawl.analysis.selection import Selection
from jobcrawl.analysis.summary import Summary
from jobcrawl.analysis.typed import read_selection
from jobcrawl.analysis.weeks import week_of
from jobcrawl.analysis.words import words_in
from jobcrawl.clock import CHINA
from jobcrawl.errors import BadInput
from tests.analysis.weeks_of_crawls import WEEKS, moment, run_of


def typed(*arguments):
    parser = argparse.ArgumentParser()
    add_options(parser)
    return read_selection(parser.parse_args(arguments))


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        *(
            (f"--min-pay={text}", {"min_pay": 15_000})
            for text in ("15000", "15,000", "15K", "1.5万", "￥１５ｋ", "1.5w")
        ),
        ("--min-pay=8千元/月", {"min_pay": 8000}),
        ("--city=北京市，Shanghai --city=beijing", {"cities": ("北京", "上海")}),
        ("--city=全国", {}),
        ("--keyword=Python、ＡＩ", {"keywords": ("python", "ai")}),
        ("--board=BOSS直聘,智联,51Job", {"boards": ("boss", "zhilian", "51job")}),
        ("--status=Open；已关闭", {"statuses": ("open", "closed")}),
        ("--new-since=2026/3/1", {"new_since": datetime(2026, 3, 1, tzinfo=CHINA)}),
    ],
)
def test_filters_as_people_type_them(arguments, fields):
    assert typed(*arguments.split()) == Selection(**fields)


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        *((f"--min-pay={text}", "15000, 15k or 1.5万") for text in ("15", "-1", "1,5万", "10-20k", "nan")),
        ("--city=杭洲", "杭州"),
        ("--board=lagou", "Choose from boss, 51job, zhilian, site"),
        ("--status=new", "Choose from open, closed, stale"),
        *((f"--new-since={text}", "--new-since cannot be") for text in ("last", "2999-01-01", "soon")),
    ],
)
def test_unclear_filters_are_refused(argument, message):
    with pytest.raises(BadInput, match=message):
        typed(argument)


@given(
    st.text(alphabet="0123456789.,k万元-dw ¥e", max_size=12), st.sampled_from(["--min-pay", "--new-since"])
)
def test_any_text_gives_a_filter_or_a_message(text, option):
    try:
        assert "%(" not in typed(f"{option}={text}").condition()
    except BadInput as error:
        assert option in error.cause


@given(st.lists(st.integers(1, 30).map(lambda thousands: thousands * 1000.0), min_size=2))
def test_quartiles_interpolate_as_excel_does(sample):
    assert list(quartiles(Counter(sample))) == pytest.approx(statistics.quantiles(sample, method="inclusive"))


def test_only_well_formed_web_addresses_become_links():
    assert all(map(is_linkable, ["https://a.cn/职位/1.html?x=1&y=%20#top", "HTTP://127.0.0.1:8000"]))
    others = [
        "javascript:alert(1)",
        "file:///c:/a",
        "external:a.exe",
        "//a.cn",
        "http://[x",
        "http://a.cn/\n",
        "",
    ]
    assert not any(map(is_linkable, [*others, "https://a.cn/" + "x" * 3000]))


def test_both_languages_fill_in_the_same_values():
    def blanks(lang):
        texts = [text for section in words_in(lang).values() for text in section.values()]
        return [{name.split(".")[0] for _, name, _, _ in Formatter().parse(text) if name} for text in texts]

    assert blanks("en") == blanks("zh")


NOW = WEEKS - 1
LOSSY = {"outcome": "partial", "counts": {"slices_capped": 2, "slices_lossy": 2}}
DAILY = [run_of(NOW - 1, finished_at=moment(NOW - 1) + timedelta(days=day)) for day in range(7)]


@pytest.mark.parametrize(
    ("week", "runs", "coverage"),
    [
        (1, [run_of(0), run_of(1)], "complete"),
        (0, [run_of(0, is_baseline=True)], "baseline"),
        (1, [run_of(0), run_of(2)], "none"),
        *(
            (1, [run_of(1, "51job"), run_of(1, outcome=bad)], "blocked")
            for bad in ("refused", "failed", "suspect")
        ),
        *(
            (1, [run_of(1, outcome=short)], "partial")
            for short in ("partial", "out_of_budget", "interrupted")
        ),
        (1, [run_of(1, outcome="refused"), run_of(1)], "complete"),
        (1, [run_of(1, **LOSSY), run_of(1, "51job")], "nearly"),
        (0, [run_of(0, is_baseline=True, **LOSSY)], "baseline"),
        (1, [run_of(1, kind="refresh"), run_of(1, "51job")], "refreshed"),
        (1, [run_of(1, outcome="refused"), run_of(1, kind="refresh")], "refreshed"),
        (1, [run_of(1), run_of(1, kind="refresh")], "complete"),
        (1, [run_of(1, finished_at=moment(2))], "partial"),
        (1, [run_of(0), run_of(0, "51job"), run_of(1)], "partial"),
        (2, [run_of(0, "51job"), run_of(2), run_of(3, "51job")], "partial"),
        (2, [run_of(0, "51job"), run_of(1), run_of(2)], "complete"),
        (NOW, [run_of(NOW - 1), run_of(NOW)], "complete"),
        (NOW, [run_of(NOW - 1, "51job"), run_of(NOW)], "so_far"),
        (NOW, [*DAILY, run_of(NOW)], "so_far"),
    ],
)
def test_the_verdict_on_a_week(week, runs, coverage):
    assert coverage_of(week_of(moment(week)), runs) == coverage


@pytest.mark.parametrize(
    ("coverages", "notes"),
    [
        ("complete complete complete", ["7 the week before", "3 the week before"]),
        ("baseline nearly refreshed", ["7 the week before", ""]),
        ("blocked complete complete", ["", ""]),
        ("blocked complete complete complete", ["7 the week before", ""]),
        ("complete blocked complete", ["", ""]),
        ("complete complete so_far", ["", ""]),
        ("complete", ["", ""]),
    ],
)
def test_only_sound_counts_are_set_beside_the_week_before(coverages, notes):
    weeks = [Week(moment(0).date(), coverage, 50, 7, 3, None) for coverage in coverages.split()]
    summary = Summary(SimpleNamespace(weeks=weeks, changed=0), words_in("en"))
    assert [headline.note for headline in summary.week_counts[:2]] == notes


def test_a_run_of_another_search_does_not_mark_a_filtered_report():
    run = run_of(0, arguments={"keyword": "ai,python", "city": "北京"})
    assert bears_on(Selection(boards=("boss",), keywords=("ai",), cities=("北京", "上海")), run)
    assert bears_on(Selection(cities=("上海",)), run_of(0))
    others = [Selection(boards=("51job",)), Selection(keywords=("java",)), Selection(cities=("上海",))]
    assert not any(bears_on(selection, run) for selection in others)
