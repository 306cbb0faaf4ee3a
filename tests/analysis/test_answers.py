"""The report and the exports of five crawled weeks, on both engines."""

import csv
import json
import statistics
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

import openpyxl
import pyarrow.parquet
import pytest
from parsel import Selector

from jobcrawl.analysis import gathering, rows
from jobcrawl.analysis.export import write_export
from jobcrawl.analysis.report import write_report
from jobcrawl.analysis.selection import EVERYTHING, Selection
from jobcrawl.errors import JobcrawlError
from tests.analysis.weeks_of_crawls import BLOCKED, HOSTILE, WEEKS, crawl_into, moment, store_at


@pytest.fixture(scope="module", params=["embedded", "server"])
def store(request, tmp_path_factory):
    """It is read in several small ranges, as a big store is. `.truth` has its true weekly counts."""
    url = request.getfixturevalue("clickhouse_server").url("answers") if request.param == "server" else ""
    with store_at(tmp_path_factory.mktemp("home"), url) as store, pytest.MonkeyPatch.context() as patch:
        patch.setattr(gathering, "SAMPLED", 10)
        patch.setattr(gathering, "GATHERED_AT_ONCE", 150)
        patch.setattr(rows, "PAGE_ROWS", 150)
        store.truth = crawl_into(store)
        yield store


def exported(store, folder, selection=EVERYTHING):
    write_export(store, folder / "jobs.jsonl", selection)
    with (folder / "jobs.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def reported(store, folder, selection=EVERYTHING, lang="en"):
    write_report(store, folder / "report.html", selection, lang)
    return Selector((folder / "report.html").read_text(encoding="utf-8"))


def pay_of(job):
    if job["employment"] != "internship" and job["monthly_min"] and job["monthly_max"]:
        return (job["monthly_min"] + job["monthly_max"]) / 2
    return None


def one_each(jobs, *by):
    ranked = sorted(jobs, key=lambda job: (not pay_of(job), job["status"] != "open", job["first_seen"]))
    return list({tuple(job[name] for name in by): job for job in reversed(ranked)}.values())


def experience_of(job):
    if job["experience_min"] is job["experience_max"] is None:
        return "Not stated"
    bands = {10: "10+ years", 5: "5–10 years", 3: "3–5 years", 1: "1–3 years", 0: "None needed"}
    return next(name for low, name in bands.items() if (job["experience_min"] or 0) >= low)


def shown(number):
    return f"{int(number + 0.5):,}"


def cells_by_name(page, kind):
    return {
        row.css("th::attr(title)").get(): row.css("td.number").xpath("normalize-space()").getall()
        for row in page.css(f"#by-{kind} tbody tr")
    }


def pays_by_name(jobs, names_of):
    pays = defaultdict(list)
    for job in jobs:
        for name in names_of(job):
            pays[name].append(pay_of(job))
    return pays


@pytest.mark.parametrize(
    "selection", [EVERYTHING, Selection(keywords=("ai",), min_pay=12_000, one_per_vacancy=True)]
)
def test_the_report_equals_a_calculation_from_the_export(store, tmp_path, selection):
    jobs, page = exported(store, tmp_path, selection), reported(store, tmp_path, selection)
    vacancies = one_each(jobs, "vacancy_id")

    assert page.css("main > .figures b::text").getall() == [
        shown(len(jobs)),
        shown(len(vacancies)),
        shown(sum(job["status"] == "open" for job in jobs)),
        "¥" + shown(statistics.median(filter(None, map(pay_of, vacancies)))),
    ]
    for kind, counted, name_of in [
        ("city", vacancies, lambda job: job["city"] or "Not stated"),
        ("experience", vacancies, experience_of),
        ("education", vacancies, lambda job: job["education"].title() or "Not stated"),
        (
            "board",
            one_each(jobs, "vacancy_id", "board"),
            lambda job: job["board"].replace("boss", "BOSS Zhipin"),
        ),
    ]:
        expected = {}
        for name, pays in pays_by_name(counted, lambda job, name_of=name_of: [name_of(job)]).items():
            sample = list(filter(None, pays))
            quartiles = statistics.quantiles(sample, method="inclusive") if len(sample) >= 10 else []
            expected[name] = [*(list(map(shown, quartiles)) or ["too few to show"]), shown(len(sample))]
        assert cells_by_name(page, kind) == expected

    for kind, names_of in [
        ("skill", lambda job: [skill.replace("python", "Python") for skill in job["skills"]]),
        ("employer", lambda job: [] if job["is_agency"] else [job["company"]]),
    ]:
        expected = {}
        largest = sorted(pays_by_name(vacancies, names_of).items(), key=lambda pair: (-len(pair[1]), pair[0]))
        for name, pays in largest[:15]:
            sample = list(filter(None, pays))
            median = shown(statistics.median(sample)) if len(sample) >= 10 else "–"
            expected[name] = [shown(len(pays)), shown(len(sample)), median]
        assert cells_by_name(page, kind) == expected

    last_week = moment(WEEKS - 1).isoformat()
    new = [job for job in jobs if job["first_seen"] >= last_week and not job["is_baseline"]]
    assert page.css("#figure-new b::text").get() == shown(len(new))
    assert page.css("#figure-closed b::text").get() == shown(
        sum((j["closed_at"] or "") >= last_week for j in jobs)
    )
    arrivals = [pay_of(job) for job in vacancies if job["first_seen"] >= last_week and pay_of(job)]
    assert page.css("#weeks tbody td.number::text")[3].get() == shown(statistics.median(arrivals))
    assert len(page.css("#postings tbody tr")) == len(jobs)


def test_weeks_equal_the_truth_and_a_blocked_one_is_marked(store, tmp_path):
    page = reported(store, tmp_path, lang="zh")

    weeks = [row.css("td").xpath("normalize-space()").getall()[:5] for row in page.css("#weeks tbody tr")]
    assert weeks[::-1] == [
        [
            f"{moment(week).month}月{moment(week).day}日",
            {0: "基线", BLOCKED: "采集受阻"}.get(week, "完整"),
            *(str(store.truth[figure, week] or "–") for figure in ("open", "new", "closed")),
        ]
        for week in range(WEEKS)
    ]
    assert page.css("#figure-changed b::text").get() == str(store.truth["changed", WEEKS - 1])
    assert f"{moment(BLOCKED).month}月{moment(BLOCKED).day}日" in page.css(".caution::text").get()
    assert "采集受阻" in page.css("#weekly-new svg text::text").getall()
    assert "平台拒绝了采集请求。" in page.css("#runs td::text").getall()
    assert "proxy.internal" not in page.get()
    assert page.css(".subject::text").get() == "ai、python · 全国"
    assert "虚构数据" in page.css(".made-up::text").get()


def test_each_filter_keeps_what_it_says(store, tmp_path):
    jobs = exported(store, tmp_path)
    assert len({(job["board"], job["job_id"]) for job in jobs}) == len(jobs) == 481
    representatives = one_each(jobs, "vacancy_id")

    for selection, keeps in [
        (Selection(keywords=("ai", "it's")), lambda job: "ai" in job["keywords"]),
        (Selection(cities=("北京", "拉萨")), lambda job: job["city"] in ("北京", "拉萨")),
        (Selection(boards=("51job",)), lambda job: job["board"] == "51job"),
        (Selection(statuses=("closed", "stale")), lambda job: job["status"] != "open"),
        (Selection(new_since=moment(-1)), lambda job: job["first_seen"] >= moment(1).isoformat()),
        (Selection(new_since=moment(4)), lambda job: job["first_seen"] >= moment(4).isoformat()),
        (Selection(min_pay=20_000), lambda job: (job["monthly_min"] or 0) >= 20_000),
        (Selection(no_agencies=True), lambda job: not job["is_agency"]),
        (Selection(one_per_vacancy=True), lambda job: job in representatives),
    ]:
        kept = exported(store, tmp_path, selection)
        assert kept == list(filter(keeps, jobs)), selection
        assert 0 < len(kept) < len(jobs)


def test_parquet_and_json_lines_hold_the_same_typed_values(store, tmp_path):
    write_export(store, tmp_path / "jobs.parquet")

    jobs = pyarrow.parquet.read_table(tmp_path / "jobs.parquet").to_pylist()
    assert json.loads(json.dumps(jobs, default=datetime.isoformat)) == exported(store, tmp_path)
    [hostile] = [job for job in jobs if job["job_id"] == HOSTILE.job_id]
    assert (hostile["title"], hostile["description"]) == (HOSTILE.title, HOSTILE.description)
    assert all(job["is_made_up"] for job in jobs)


def test_csv_is_safe_to_open_in_excel(store, tmp_path):
    result = write_export(store, tmp_path / "jobs.CSV")

    assert (tmp_path / "jobs.CSV").read_bytes().startswith(b"\xef\xbb\xbfis_made_up,title,")
    with (tmp_path / "jobs.CSV").open(encoding="utf-8-sig", newline="") as file:
        jobs = {job["job_id"]: job for job in csv.DictReader(file)}
    hostile = jobs[HOSTILE.job_id]
    assert (result.postings, len(jobs), result.cut_cells) == (481, 481, 1)
    assert hostile["title"] == "'" + HOSTILE.title
    assert not any(value.startswith(tuple("=+-@")) for value in hostile.values())
    assert len(hostile["description"].encode("utf-16-le")) // 2 <= 32_767
    assert jobs["j0"]["description"] == "虚构职位\n第二行"
    assert jobs["j0"]["first_seen"] == f"{moment(0):%Y-%m-%d} 00:00:00"


def test_the_workbook_has_typed_cells_links_and_the_figures(store, tmp_path):
    figures = write_report(store, tmp_path / "report.html")
    write_export(store, tmp_path / "jobs.xlsx", lang="zh")

    book = openpyxl.load_workbook(tmp_path / "jobs.xlsx")
    assert book.sheetnames == ["职位", "概览", "薪资", "需求", "每周趋势"]
    headings, *cells = book["职位"].rows
    jobs = [dict(zip((heading.value for heading in headings), row, strict=True)) for row in cells]
    by_id = {job["职位编号"].value: job for job in jobs}
    assert (len(by_id), book["职位"].freeze_panes) == (481, "A2")
    assert book["职位"].auto_filter.ref == "A1:AI482"
    assert by_id["j0"]["首次发现"].value == moment(0).replace(tzinfo=None)
    assert by_id["j0"]["链接"].hyperlink.target == "https://example.com/jobs/0"
    assert {job["月薪下限（元）"].data_type for job in jobs} == {"n"}
    assert Counter(job["平台"].value for job in jobs).keys() == {"BOSS直聘", "前程无忧"}
    hostile = by_id[HOSTILE.job_id]
    assert (hostile["职位"].value, hostile["职位"].data_type) == (HOSTILE.title, "s")
    assert (hostile["链接"].value, hostile["链接"].hyperlink) == (HOSTILE.url, None)
    assert hostile["职位描述"].value.endswith("😀…")
    city = figures.groups["city"][0]
    assert (city.name, city.vacancies, city.sample, *map(pytest.approx, city.pay)) in list(
        book["薪资"].values
    )
    assert all("虚构数据" in sheet["A1"].value for sheet in book)


@pytest.mark.parametrize("name", ["old.html", "old.xlsx", "old.csv", "old.parquet"])
def test_an_empty_filter_is_explained_and_replaces_nothing(store, tmp_path, name):
    (tmp_path / name).write_bytes(b"last week's")
    write = write_report if name == "old.html" else write_export
    nothing = replace(EVERYTHING, keywords=("cobol",), new_since=moment(0) - timedelta(days=1))

    with pytest.raises(
        JobcrawlError, match=r"No posting matches \(Keyword: cobol; New since .* has keywords .*python"
    ):
        write(store, tmp_path / name, nothing)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {name: b"last week's"}
