import random
from dataclasses import asdict, fields, replace
from datetime import date, datetime, timedelta
from itertools import islice

import pytest

from jobcrawl.clock import CHINA
from jobcrawl.errors import BadInput
from jobcrawl.history.runs import runs_of
from jobcrawl.items import CompanyProfile, Page, Posting, RunRecord
from jobcrawl.store.connect import open_store
from tests.store.rows import batch_on, column, crawl, day, pay, posting, postings, run_on

AWKWARD = "it's \\ \"100%\" %(x)s\t\n\0 '); DROP TABLE sightings; -- 😀\u2028"


def test_a_posting_comes_back_as_it_went_in(store):
    whole = posting(
        AWKWARD,
        **pay(15),
        salary_max=25000.5,
        salary_months=14,
        experience_min=0,
        is_agency=True,
        skills=["SQL", AWKWARD],
        description=AWKWARD,
        refreshed_at=day(0),
    )
    store.write(batch_on(1, whole))
    [row] = store.query("SELECT * FROM jobs WHERE job_id = %(id)s AND title LIKE 'Py%'", {"id": AWKWARD})
    expected = {field.name: getattr(whole, field.name) for field in fields(Posting)} | {
        "first_seen": day(1),
        "last_seen": day(1),
        "status": "open",
        "closed_at": None,
        "keywords": ["python"],
        "is_baseline": False,
        "vacancy_id": f"51job:{AWKWARD}",
    }
    assert list(row.items()) == list(expected.items())
    assert list(map(type, row.values())) == list(map(type, expected.values()))


def test_parameters_and_results_have_the_same_types_on_both_engines(store):
    params = {"time": day(0), "date": date(2026, 1, 2), "times": [day(1)], "ids": {"a"}, "nothing": None}
    sql = """SELECT %(time)s AS time, %(date)s AS date, %(times)s AS times, 'a' IN %(ids)s AS is_in,
             %(nothing)s AS nothing, toFloat64(2) AS two, 0 / 0 AS nan, (1, %(time)s) AS pair,
             18446744073709551615 AS big, toDateTime(86400) AS zoneless"""
    [row] = store.query(sql, params)
    assert row == {
        "time": day(0),
        "date": date(2026, 1, 2),
        "times": [day(1)],
        "is_in": True,
        "nothing": None,
        "two": 2.0,
        "nan": None,
        "pair": (1, day(0)),
        "big": 2**64 - 1,
        "zoneless": datetime(1970, 1, 2, 8, tzinfo=CHINA),
    }
    assert (row["time"].tzinfo, type(row["two"]), type(row["is_in"])) == (CHINA, float, bool)


def test_history_is_the_same_in_any_order_with_every_write_doubled(store):
    story = [
        [{**pay(10), "skills": ["a", "b"]}, {**pay(10), "keyword": "ai", "skills": ["a", "b"]}],
        [pay(10), {**pay(10), "description": "first", "is_detail": True}],
        [{**pay(12), "skills": ["b", "a"], "refreshed_at": day(2)}],
        [pay(10)],
        [{"description": "second", "is_detail": True}],
        [{"experience_min": 3}],
        [{"experience_min": 1, "experience_max": 3}],
    ]
    for seed in range(4):
        batches = [batch_on(n, *(posting(seed, **told) for told in rows)) for n, rows in enumerate(story)]
        for batch in random.Random(seed).sample(batches * 2, k=2 * len(batches)):
            store.write(batch)

    for _before_and_after_merging in range(2):
        sql = """SELECT salary_text, salary_min, monthly_min, description, skills, keywords, first_seen,
                 last_seen FROM jobs"""
        jobs = [tuple(row.values()) for row in store.query(sql)]
        assert jobs == [("", None, None, "second", ["b", "a"], ["ai", "python"], day(0), day(6))] * 4
        sql = "SELECT field, old_value, new_value, changed_at FROM job_changes ORDER BY job_id, changed_at"
        assert [tuple(row.values()) for row in store.query(sql)] == [
            ("salary_text", "10K", "12K", day(2)),
            ("salary_text", "12K", "10K", day(3)),
            ("description", "first", "second", day(4)),
            ("salary_text", "10K", "", day(5)),
            ("experience", "3-", "1-3", day(6)),
        ] * 4
        store.query("OPTIMIZE TABLE sightings FINAL")


def test_a_bad_value_costs_only_itself_and_its_field_is_named(store, caplog):
    rows = postings(1000)
    rows[1].company = None
    rows[2].title = "half \ud83d"
    rows[3].skills = ["SQL", None]
    rows[4].salary_months = 10**30
    rows[5].refreshed_at = datetime(9999, 1, 1, tzinfo=CHINA)
    rows[6].salary_min = float("nan")
    store.write(batch_on(0, *rows))
    jobs = {row["job_id"]: row for row in store.query("SELECT * FROM jobs")}
    assert len(jobs) == 1000
    names = ["company", "title", "skills", "salary_months", "refreshed_at", "salary_min"]
    assert [jobs[str(n)][name] for n, name in enumerate(names, 1)] == ["", "half ?", [], None, None, None]
    assert "The field company " in caplog.text


def test_made_up_and_real_postings_never_mix(store, project_settings):
    with open_store(project_settings()) as other:
        assert other.is_made_up() is None
        store.write(batch_on(0, posting(1), made_up=True))
        with pytest.raises(BadInput, match="are made up, and the new ones are real"):
            other.write(batch_on(0, posting(2)))
        assert other.is_made_up() is True
        assert other.identity == store.identity
    assert list(column(store, "title")) == ["1"]


def test_the_latest_record_of_a_run_wins_until_it_is_finished(store):
    started = run_on(0, arguments={"keyword": "算法"}, since=day(-1) + timedelta(microseconds=7))
    refused = replace(started, outcome="refused", cause="No.", counts={"slices_capped": 2})
    complete = replace(started, outcome="complete", finished_at=day(1))
    for written, kept in [(started, started), (refused, refused), (complete, complete), (refused, complete)]:
        store.write_run(written)
        assert runs_of(store, "python") == [kept]
    store.write_run(replace(complete, outcome="partial"))
    [row] = store.query("SELECT * FROM runs")
    assert list(row) == [field.name for field in fields(RunRecord)]
    assert row == asdict(complete) | {"arguments": '{"keyword":"算法"}', "counts": "{}", "since": day(-1)}


def test_companies_pages_and_links(store):
    profile = CompanyProfile(board="51job", company_id="c", profile="简介", address="张江")
    store.write(batch_on(-20, posting("stale", company_id="c", company="旧名", company_size="20-99人")))
    store.write(
        batch_on(0, posting("closed", company_id="c", is_closed=True), profile, Page(url="/", status=500))
    )
    store.write(batch_on(1, posting("open", company_id="c"), Page(url="/", error="timed out")))
    store.write(batch_on(1, *(posting(name, board="site", company=name) for name in ("A", "B", ""))))
    sql = "SELECT name, size, address, open_postings, postings FROM companies ORDER BY name"
    assert [tuple(row.values()) for row in store.query(sql)] == [
        ("A", "", "", 1, 1),
        ("B", "", "", 1, 1),
        ("虚构科技", "20-99人", "张江", 1, 3),
    ]
    assert store.query("SELECT url, status, error FROM pages") == [
        {"url": "/", "status": None, "error": "timed out"}
    ]
    store.link([("51job", "open", "v1"), ("51job", "stale", "v1")], at=1)
    store.link([("51job", "open", "v2")], at=2)
    sql = "SELECT vacancy_id, status, last_seen FROM jobs WHERE board = '51job' ORDER BY job_id"
    assert [tuple(row.values()) for row in store.query(sql)] == [
        ("51job:closed", "closed", day(0)),
        ("v2", "open", day(1)),
        ("v1", "stale", day(-20)),
    ]


def test_temporary_tables_last_for_a_session_and_a_stream_can_be_left_early(store):
    for _ in range(2):
        with store.session():
            with store.session():
                store.query("CREATE TEMPORARY TABLE few AS SELECT number FROM system.numbers LIMIT 3")
            assert store.query("SELECT count() AS n FROM few") == [{"n": 3}]
    with store.stream("SELECT number FROM system.numbers") as endless:
        assert [number for (number,) in islice(endless.rows, 140_000)] == list(range(140_000))
    assert store.query("SELECT 1 AS one") == [{"one": 1}]


def test_every_column_of_every_view_can_be_selected_and_filtered_alone(store):
    for number in range(2):
        crawl(store, number, [posting(1, **pay(9 + number)), Page(url="/")])
    for view in ("jobs", "job_changes", "companies", "runs", "pages"):
        rows = store.query(f"SELECT * FROM {view}")
        assert rows
        for name in rows[0]:
            alone = store.query(f"SELECT {name} FROM {view} WHERE isNull({name}) OR {name} = {name}")
            assert sorted(str(row[name]) for row in alone) == sorted(str(row[name]) for row in rows)
