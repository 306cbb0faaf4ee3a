"""Times link_vacancies on the embedded store: python benchmarks/vacancies.py [STORED]

Each case runs in a process of its own. Times are of the processor, the engine's threads included.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import median

from scrapy.settings import Settings

from jobcrawl import clock
from jobcrawl.analysis.vacancies import link_vacancies
from jobcrawl.items import Batch, RunRecord, Sighting
from jobcrawl.store.connect import Store, open_store

CHARACTERS = [chr(code) for code in range(0x4E00, 0x4E00 + 2000)]

# A store of linked postings, made in SQL because crawling millions would take minutes.
NUMBERED = "'51job', toString(intHash64(number) % 281474976710656) FROM numbers(%(stored)s)"
FILLING = (
    f"INSERT INTO sightings (at, title, board, job_id) SELECT 1, hex(number), {NUMBERED}",
    f"INSERT INTO linked_postings (board, job_id) SELECT {NUMBERED}",
    f"INSERT INTO vacancy_keys (key, board, job_id) SELECT sipHash64(number, arrayJoin([0,1,2])), {NUMBERED}",
    "INSERT INTO linked_runs SELECT '', '', %(stored)s",
    "SYSTEM STOP MERGES",  # those of the filling would be counted as linking
)


def postings(count: int, *, described: bool = True, reposts: float = 0, firm: str = "") -> Iterator[Sighting]:
    random = Random(count)

    def text(length: int) -> str:
        return "".join(random.choices(CHARACTERS, k=length))

    clauses = [text(16) for _ in range(50_000)]
    posting = None
    for _ in range(count):
        if posting is None or random.random() >= reposts:
            posting = Sighting(
                board="51job",
                job_id="",
                title="Java开发工程师" if firm else f"{text(4)}开发工程师",
                company=firm or f"上海{text(4)}科技有限公司",
                city="上海",
                description="，".join(random.choices(clauses, k=24)) if described else "",
            )
        yield replace(posting, job_id=str(random.getrandbits(48)))


def crawl(store: Store, rows: Iterable[Sighting]) -> tuple[float, float]:
    """The seconds taken to store the rows, and then to link them."""
    name, rows, storing = uuid.uuid4().hex, iter(rows), 0.0
    run = RunRecord(run_id=name, board="51job", search_id=name, arguments={}, started_at=clock.now())
    while batch := list(islice(rows, 5000)):
        start = time.process_time()
        store.write(Batch(run=run, at=clock.now(), made_up=True, rows=list(batch)))
        store.query("SELECT 1")
        storing += time.process_time() - start
    start = time.process_time()
    link_vacancies(store)
    return storing, time.process_time() - start


def whole_crawl(count: int, options: dict) -> str:
    with tempfile.TemporaryDirectory() as home, open_store(Settings({"JOBCRAWL_HOME": home})) as store:
        crawl(store, postings(1))
        storing, linking = (seconds / count * 1e6 for seconds in crawl(store, postings(count, **options)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"{count:>9,} {options}: linking {linking:.0f} µs a posting, storing {storing:.0f} µs, {peak} MB"


def one_page(stored: int) -> str:
    with tempfile.TemporaryDirectory() as home, open_store(Settings({"JOBCRAWL_HOME": home})) as store:
        for statement in FILLING:
            store.query(statement, {"stored": stored})
        pages = [crawl(store, postings(30 + page, reposts=0.1))[1] for page in range(7)]
    return f"one page with {stored:,} stored: linking {median(pages) * 1000:.0f} ms"


def main() -> None:
    stored = int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000
    cases = [
        (whole_crawl, 50_000, {"described": False}),
        (whole_crawl, 50_000, {}),
        (whole_crawl, 50_000, {"reposts": 0.1}),
        (whole_crawl, 500_000, {"reposts": 0.1}),
        (whole_crawl, 10_000, {"firm": "软通动力"}),
        (whole_crawl, 10_000, {"firm": "软通动力", "reposts": 1}),
        (one_page, 0),
        (one_page, stored),
    ]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for case in cases:
            print(pool.submit(*case).result(), flush=True)


if __name__ == "__main__":
    main()
