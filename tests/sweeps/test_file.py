from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from jobcrawl.errors import BadInput
from jobcrawl.sweeps.crawl import crawls_of
from jobcrawl.sweeps.file import choose, read_sweeps
from jobcrawl.sweeps.model import Sweep
from tests.support.shell import ROOT

SOUND = '[daily]\nboards = ["51job"]\nkeywords = ["python"]\n'


@pytest.fixture
def read(tmp_path, project_settings):
    def read(text, encoding="utf-8"):
        path = tmp_path / "sweeps.toml"
        path.write_bytes(text.encode(encoding))
        return read_sweeps(path, project_settings())

    return read


def at(text):
    return datetime.fromisoformat(text).astimezone(UTC)


def test_the_example_pairs_daily_refreshes_with_a_weekly_full_run(project_settings):
    full, daily = read_sweeps(ROOT / "sweeps.example.toml", project_settings()).values()
    assert daily.arguments == full.arguments | {"since": "last"}
    noons = [at("2026-03-02 12:00+08:00") + timedelta(days=day) for day in range(7)]
    due = [
        [bool(sweep.latest_due(noon - timedelta(days=1), noon)) for noon in noons] for sweep in (daily, full)
    ]
    assert due == [[True] * 6 + [False], [False] * 6 + [True]]


def test_a_file_as_people_type_it(read):
    text = """\ufeff["每日"]\r
boards = "51JOB，Zhilian, 51job"\r
keywords = ["python", 3]\r
cities = "北京市，shanghai"\r
options = { details = false, since = 2026-03-01, max_requests = 5 }\r
every = "６ Hours"\r
"""
    sweeps = read(text)
    assert sweeps["每日"].every == timedelta(hours=6)
    assert [str(crawl) for crawl in crawls_of(sweeps)] == ["每日/51job", "每日/zhilian"]
    assert sweeps["每日"].arguments == {
        "keyword": "python,3",
        "city": "北京市，shanghai",
        "details": "false",
        "since": "2026-03-01",
        "max_requests": "5",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOUND + 'cities = ["杭洲"]', r"\[daily\] .*杭洲.*杭州"),
        (SOUND + 'city = ["北京"]', r"\[daily\] city: is not a key .* Did you mean cities\?"),
        (SOUND + "cities = []", "cities: is empty"),
        (SOUND + 'since = "last"', "since: .*options"),
        (SOUND + 'options = { sinse = "last" }', r"\[daily\] .*sinse.*since"),
        (SOUND + 'options = { city = "北京" }', "options.city: belongs outside options, as cities"),
        (SOUND + 'options = "since=last"', "options: must be a table"),
        (SOUND + 'cron = "0 8 * *"', "cron: .* five fields"),
        (SOUND + 'cron = "0 25 * * *"', "cron: .*Bad hour"),
        (SOUND + 'cron = "0 8 30 2 *"', "cron: .*names no time"),
        (SOUND + "every = 6", "every: 6 is not an interval"),
        (SOUND + 'every = "0h"', "every: '0h' is not an interval"),
        (SOUND + 'every = "1h"\ncron = "0 8 * * *"', "both cron and every"),
        (SOUND + 'timezone = "Beijing"', "timezone: 'Beijing' is not a time zone"),
        (SOUND.replace("51job", "51jobs"), r"no board '51jobs'. Did you mean 51job\?"),
        ('[daily]\nboards = ["51job"]', "keywords: is missing"),
        ('[daily]\nkeywords = ["python"]', "boards: is missing"),
        ('boards = ["51job"]', "boards: is not a sweep"),
        (SOUND + SOUND, "not valid TOML.*line 4"),
        (SOUND + "cities = [“北京”]", "(?s)line 4.*half-width"),
        ("# nothing\n", "has no sweeps"),
        pytest.param("#" * 1_000_001, "larger than", id="huge"),
    ],
)
def test_a_mistake_is_named(text, message, read):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_all_mistakes_are_named_at_once(read):
    with pytest.raises(BadInput, match=r"(?s)\[daily\] every.*\[weekly\] cron"):
        read(SOUND + 'every = "often"\n' + SOUND.replace("daily", "weekly") + 'cron = "weekly"')


def test_another_encoding_is_named(read):
    with pytest.raises(BadInput, match="not UTF-8"):
        read(SOUND + 'cities = ["北京"]', "gbk")


def test_an_unknown_name_gets_the_nearest(read):
    with pytest.raises(BadInput, match="Did you mean daily"):
        choose(read(SOUND), ["dialy"])


@pytest.mark.parametrize(
    ("schedule", "last", "now", "due"),
    [
        ({"cron": "30 8 * * *"}, "2026-03-01 08:30+08:00", "2026-03-02 08:29:59.5+08:00", None),
        (
            {"cron": "30 8 * * *"},
            "2026-03-01 08:30+08:00",
            "2026-03-02 08:30:00.5+08:00",
            "2026-03-02 00:30Z",
        ),
        ({"cron": "30 8 * * *"}, "2026-03-01 08:30+08:00", "2026-03-09 07:00+08:00", "2026-03-08 00:30Z"),
        (
            {"cron": "0 8 * * 7", "timezone": "UTC"},
            "2026-03-02 00:00Z",
            "2026-03-09 00:00Z",
            "2026-03-08 08:00Z",
        ),
        ({"cron": "0 8 3 * fri"}, "2026-03-01 00:00Z", "2026-03-04 00:00Z", "2026-03-03 00:00Z"),
        ({"every": "6h"}, "2026-03-01 01:00Z", "2026-03-01 06:59Z", None),
        ({"every": "6h"}, "2026-03-01 01:00Z", "2026-03-01 20:00Z", "2026-03-01 19:00Z"),
    ],
)
def test_when_a_sweep_is_due(schedule, last, now, due):
    assert Sweep(boards="51job", **schedule).latest_due(at(last), at(now)) == (due and at(due))


@given(
    st.sampled_from(list(Sweep.model_fields)),
    st.text() | st.text("0123*/-,#L hw.", max_size=16) | st.integers() | st.lists(st.text()),
)
def test_any_value_is_taken_or_refused_by_its_name(key, value):
    try:
        assert Sweep(**{"boards": "51job", key: value}).describe_schedule()
    except ValidationError as error:
        assert error.errors()[0]["loc"] == (key,)
