import csv
import gzip
import json
import uuid
from dataclasses import replace
from random import Random

import pytest

from jobcrawl import clock
from jobcrawl.analysis.vacancies import blocking, link_vacancies, linking
from jobcrawl.errors import Outage
from jobcrawl.items import Batch, RawPosting, RunRecord, Sighting
from jobcrawl.normalize.posting import clean
from jobcrawl.store.connect import open_store
from tests.support.shell import SHARED, needs_shared


def text(seed):
    random = Random(seed)
    return "，".join("".join(chr(0x4E00 + random.randrange(3000)) for _ in range(12)) for _ in range(20))


def posting(job_id, board="51job", **fields):
    usual = {
        "title": "Java开发工程师",
        "company": "上海青岚科技有限公司",
        "city": "上海",
        "description": text(0),
    }
    return Sighting(board=board, job_id=job_id, **usual | fields)


def write(store, *postings, at=None):
    for board in dict.fromkeys(posting.board for posting in postings):
        run = RunRecord(
            run_id=uuid.uuid4().hex, board=board, search_id=board, arguments={}, started_at=clock.now()
        )
        rows = [posting for posting in postings if posting.board == board]
        store.write(Batch(run=run, at=at or clock.now(), made_up=True, rows=rows))


def ids(store):
    return {row["job_id"]: row["vacancy_id"] for row in store.query("SELECT job_id, vacancy_id FROM jobs")}


def crawl(store, *postings):
    write(store, *postings)
    link_vacancies(store)
    return ids(store)


@pytest.fixture
def store(each_store, project_settings):
    with open_store(project_settings()) as store:
        yield store


@pytest.fixture
def two_workers(clickhouse_url, project_settings):
    settings = project_settings(CLICKHOUSE_URL=clickhouse_url)
    with open_store(settings) as first, open_store(settings) as second:
        yield first, second


BOSS = {"board": "boss", "company": "青岚科技"}
BARE = {"description": "", "monthly_min": 10_000.0, "monthly_max": 15_000.0}
AGENCY = {"company": "青岚人力资源有限公司", "is_agency": True}
SAME = {
    "repost": ({}, {}),
    "brand": ({}, BOSS),
    "name cut short": (BARE, BARE | BOSS | {"company": "上海青岚科..."}),
    "hidden name": ({}, BOSS | {"company": "某大型互联网公司", "title": "Java后端"}),
    "unlike brand": ({}, BOSS | {"company": "白泽出行"}),
    "perks and place": (BARE, BARE | BOSS | {"title": "急聘JAVA（上海，双休+五险一金）"}),
    "one description": ({}, BOSS | {"description": ""}),
    "added words": ({}, {"title": "Java后端开发", "description": text(0) + "，欢迎投递"}),
    "level spelt otherwise": ({"title": "高级Java工程师"}, {"title": "Senior Java Developer"}),
    "text that needs escaping": ({"title": "C++ '%(board)s\\"}, {"title": "c++ '%(board)s\\"}),
}
DIFFERENT = {
    "city": ({}, {"city": "北京"}),
    "seniority": ({}, {"title": "高级Java开发工程师"}),
    "rank": ({"title": "销售经理"}, {"title": "销售总经理"}),
    "internship": ({"employment": "full_time"}, {"employment": "internship"}),
    "graduation year": ({"title": "算法（2025届）"}, {"title": "算法（26届）"}),
    "requisition": ({"title": "算法(J10058)"}, {"title": "算法(J10059)"}),
    "place in title": ({"title": "店长（苏州）"}, {"title": "店长（无锡）"}),
    "duty": ({}, {"title": "Java测试工程师"}),
    "language": ({"title": "C++开发"}, {"title": "C#开发"}),
    "another script": (BARE | {"title": "エンジニア"}, BARE | {"title": "デザイナー"}),
    "description": ({}, {"description": text(1)}),
    "pay": (BARE, BARE | BOSS | {"monthly_min": 15_000.0, "monthly_max": 25_000.0}),
    "terms on one board": (BARE, BARE | {"monthly_max": 18_000.0}),
    "shared template": ({}, {"board": "zhilian", "company": "上海白泽科技有限公司"}),
    "sister firm": (BARE, BARE | {"board": "zhilian", "company": "上海青岚医疗科技有限公司"}),
    "two hidden names": (BARE | {"company": "某知名公司"}, BARE | {"company": "某知名公司"}),
    "no names": (BARE | {"company": ""}, BARE | {"company": ""}),
    "boilerplate": (AGENCY | {"title": "初中数学老师"}, AGENCY | {"title": "初中英语老师"}),
    "boilerplate and added words": (AGENCY | {"title": "会计"}, AGENCY | {"title": "成本会计"}),
}


def test_pairs_are_linked_by_the_rules(store):
    postings = []
    for case, pair in (SAME | DIFFERENT).items():
        for side, fields in enumerate(pair):
            made = posting(f"{case}{side}", **fields)
            postings.append(replace(made, city=made.city + case))
    linked = crawl(store, *postings)
    assert {case for case in SAME | DIFFERENT if linked[f"{case}0"] == linked[f"{case}1"]} == set(SAME)


def test_a_vague_posting_does_not_chain_two_jobs(store):
    linked = crawl(
        store,
        posting("vague", **BOSS, description=""),
        posting("one"),
        posting("other", description=text(1)),
    )
    assert linked["vague"] == linked["one"] != linked["other"]


def test_an_id_outlasts_reposts_recrawls_and_a_pay_rise(store):
    first = posting("z", "zhilian", monthly_min=10_000.0, monthly_max=12_000.0)
    (vacancy_id,) = crawl(store, first).values()
    crawl(store, posting("b", monthly_min=10_000.0, monthly_max=12_000.0))
    write(store, first, posting("a", **BOSS))
    assert link_vacancies(store) == 1
    linked = crawl(store, replace(first, salary_text="2-3万", monthly_min=20_000.0, monthly_max=30_000.0))
    assert linked == dict.fromkeys("abz", vacancy_id)
    assert link_vacancies(store) == 0


def test_a_description_that_arrives_later_joins_or_splits(store):
    hidden = posting("hidden", "boss", company="某知名公司", description="")
    namesake = posting("namesake", "zhilian", description="")
    before = crawl(store, posting("a"), hidden, namesake)
    assert before["hidden"] != before["a"] == before["namesake"]
    after = crawl(
        store,
        replace(hidden, description=text(0), is_detail=True),
        replace(namesake, description=text(1), is_detail=True),
    )
    assert before["a"] == after["a"] == after["hidden"] != after["namesake"]


def test_the_first_posting_leaves_its_id_to_the_others_when_it_becomes_another_job(store):
    before = crawl(store, posting("a"), posting("b"), posting("c"))
    after = crawl(store, posting("a", city="北京"))
    assert after["a"] != after["b"] == after["c"] == before["a"]
    assert crawl(store, posting("a")) == before


def test_an_earlier_sighting_may_arrive_late(store):
    began = clock.now()
    crawl(store, posting("a", description=""))
    write(store, posting("a"), at=began)
    assert crawl(store, posting("b")) == {"a": "51job:a", "b": "51job:a"}


def test_reposts_are_found_in_a_crowd_and_across_lots(store, monkeypatch):
    monkeypatch.setattr(linking, "LOT", 60)
    crowd = [posting(f"job{number}", description=text(number)) for number in range(1, 71)]
    twins = [posting(f"twin{number}") for number in range(70)]
    before = crawl(store, *crowd, *twins)
    assert len(set(before.values())) == 71
    after = crawl(store, posting("again"), posting("copy", **BOSS, description=text(7) + "，欢迎投递"))
    assert after == before | {"again": before["twin0"], "copy": before["job7"]}


@pytest.mark.parametrize("step", ["blocks_of_lot", "index_members", "sightings", "linked_postings"])
def test_linking_that_is_cut_short_is_finished_by_the_next(store, monkeypatch, step):
    def die(*_):
        raise Outage("The store is away.", "")

    write(store, posting("a"), posting("b"), posting("c", **BOSS), posting("d", city="北京"))
    insert = store.insert
    with monkeypatch.context() as patch, pytest.raises(Outage):
        if hasattr(blocking, step):
            patch.setattr(blocking, step, die)
        patch.setattr(store, "insert", lambda table, rows: die() if table == step else insert(table, rows))
        link_vacancies(store)
    assert crawl(store) == dict.fromkeys("abc", "51job:a") | {"d": "51job:d"}


@pytest.mark.parametrize("step", ["blocks_of_lot", "members_of", "index_members"])
def test_a_worker_that_is_overtaken_does_no_harm(two_workers, monkeypatch, step):
    slow, quick = two_workers
    original, began = getattr(blocking, step), clock.now()

    def overtaken(*args):
        monkeypatch.undo()
        # The other worker's posting is the oldest, but reaches the store last.
        write(quick, posting("oldest", **BOSS), at=began)
        link_vacancies(quick)
        return original(*args)

    write(slow, posting("a"), posting("b"), posting("c"))
    monkeypatch.setattr(blocking, step, overtaken)
    linked = crawl(slow)
    assert len(linked) == 4
    assert len(set(linked.values())) == 1


@needs_shared
def test_model_labelled_pairs(store):
    with (SHARED / "postings/pairs.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    wanted = {pair[side] for pair in pairs for side in ("row_a", "row_b")}
    with gzip.open(SHARED / "postings/postings.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["row_id"] in wanted]
    linked = crawl(store, *map(real_posting, rows))
    found = [pair["model_label"] for pair in pairs if linked[pair["row_a"]] == linked[pair["row_b"]]]
    right, labelled = found.count("same"), sum(pair["model_label"] == "same" for pair in pairs)
    assert right / len(found) >= 0.97
    assert 2 * right / (len(found) + labelled) >= 0.95


def real_posting(row):
    texts = {name: row[f"{name}_text"] for name in ("salary", "experience", "education")}
    return clean(
        RawPosting(
            board=row["platform"],
            job_id=row["row_id"],
            url="",
            title=row["title"],
            company=row["company"] or row["company_short"],
            place=row["location_text"],
            description=row["description"],
            **texts,
        )
    )
