"""Five weeks of made-up crawls of two boards, the third of them refused, with the truth kept beside them."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import timedelta

from scrapy.settings import Settings

from jobcrawl import clock
from jobcrawl.items import Batch, RunRecord, Sighting
from jobcrawl.store.connect import open_store

WEEKS, BLOCKED = 5, 2
BOARDS = ("boss", "51job")
TODAY = clock.now().astimezone(clock.CHINA).replace(hour=0, minute=0, second=0, microsecond=0)
THIS_MONDAY = TODAY - timedelta(days=TODAY.weekday())

HOSTILE = Sighting(
    board="boss",
    job_id="0012e5'%(start)s{0}\\",
    url="javascript:alert(1)",
    title='=1+1</td></script><img src="x" onerror="alert(1)">',
    company="@SUM(A1)<script>alert(1)</script>",
    city="<b>市</b>",
    salary_text="-2+3",
    skills=["+cmd|' /C calc'!A0", "{{ 7*7 }}"],
    description="\x0b<r>" + "😀" * 20_000,
    keyword="python",
)


def store_at(home, url=""):
    return open_store(Settings({"JOBCRAWL_HOME": str(home), "CLICKHOUSE_URL": url}))


def moment(week):
    return THIS_MONDAY - timedelta(weeks=WEEKS - 1 - week)


def run_of(week, board="boss", **fields):
    defaults = {
        "run_id": f"{board}-{week}",
        "search_id": board,
        "arguments": {"keyword": "ai,python", "city": "全国"},
        "started_at": moment(week),
        "finished_at": moment(week) + timedelta(minutes=30),
        "outcome": "complete",
    }
    return RunRecord(board=board, **defaults | fields)


def store_rows(store, rows, made_up=True):
    store.write(Batch(run=run_of(WEEKS - 1), at=moment(WEEKS - 1), made_up=made_up, rows=rows))


def _paid(posting, draw):
    low = draw.randrange(8, 40) * 1000.0
    high = draw.choice([low + 5000, low + 2500, low * 1.5, low + 333.33, None])
    if draw.random() < 0.1:
        return replace(posting, salary_text="面议", monthly_min=None, monthly_max=None)
    text = f"{low / 1000:g}-{high / 1000:.3g}K" if high else f"{low / 1000:g}K以上"
    return replace(posting, salary_text=text, monthly_min=low, monthly_max=high)


def _posting(number, vacancy, draw):
    traits = random.Random(vacancy)
    firm = int(traits.expovariate(0.2))
    years = traits.choice(
        [(None, None), (None, 1), (0, None), (1, 3), (2, None), (3, 5), (5, 10), (10, None)]
    )
    posting = Sighting(
        board=draw.choice(BOARDS),
        job_id=f"j{number}",
        url=f"https://example.com/jobs/{number}",
        title=traits.choice(["Python开发工程师", "算法工程师", "Data Engineer"]),
        company=f"虚构{firm}号科技有限公司",
        city=traits.choices(["北京", "上海", "深圳", "拉萨", ""], [40, 30, 20, 1, 1])[0],
        experience_min=years[0],
        experience_max=years[1],
        education=traits.choice(["", "any", "associate", "bachelor", "bachelor", "master"]),
        employment=traits.choices(["full_time", "internship"], [9, 1])[0],
        is_agency=firm == 1,
        skills=traits.sample(["SQL", "Linux", "机器学习", "C++"], 2)
        + draw.choice([["Python"]] * 3 + [["python"], []]),
        description="虚构职位\n第二行",
        keyword=traits.choice(["python", "ai"]),
    )
    return _paid(posting, draw)


def _write_arrivals(store, run, postings, vacancies):
    """A vacancy's postings arrive a second apart, so that one of them is plainly the first."""
    arrived, by_second = Counter(), defaultdict(list)
    for posting, vacancy in zip(postings, vacancies, strict=False):
        by_second[arrived[vacancy]].append(posting)
        arrived[vacancy] += 1
    for second, rows in by_second.items():
        store.write(Batch(run=run, at=run.started_at + timedelta(seconds=second), made_up=True, rows=rows))


def crawl_into(store):
    """Returns the true counts by (figure, week)."""
    draw, truth, live, numbers = random.Random(7), Counter(), [], iter(range(10_000))
    for week in range(WEEKS):
        runs = {board: run_of(week, board, is_baseline=not week) for board in BOARDS}
        if week == BLOCKED:
            store.write_run(replace(runs["boss"], outcome="refused", cause="proxy.internal said no."))
        else:
            gone, live = live[: len(live) // 10], live[len(live) // 10 :]
            before, live = live, [_paid(old, draw) if draw.random() < 0.1 else old for old in live]
            arrivals = [next(numbers) for _ in range(60 if week else 300)]
            vacancies = {
                number: draw.randrange(number + 1) if draw.random() < 0.3 else number for number in arrivals
            }
            new = [_posting(number, vacancy, draw) for number, vacancy in vacancies.items()]
            new += [HOSTILE] * (week == WEEKS - 1)
            truth["changed", week] = sum(
                a.salary_text != b.salary_text for a, b in zip(before, live, strict=True)
            )
            truth["new", week], truth["closed", week] = len(new) if week else 0, len(gone)
            live += new
            _write_arrivals(store, runs["boss"], new, [*vacancies.values(), "its own"])
            for board, run in runs.items():
                rows = [
                    row for row in live + [replace(old, is_closed=True) for old in gone] if row.board == board
                ]
                store.write(Batch(run=run, at=run.finished_at, made_up=True, rows=rows))
                store.write_run(run)
            store.link(
                [(row.board, row.job_id, f"v{v}") for row, v in zip(new, vacancies.values(), strict=False)],
                at=week + 1,
            )
        truth["open", week] = len(live)
    return truth
