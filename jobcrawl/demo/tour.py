"""The demo as the person sees it."""

import shutil
import sys
from pathlib import Path

from jobcrawl.analysis.export import write_export
from jobcrawl.analysis.figures import Figures
from jobcrawl.analysis.report import write_report
from jobcrawl.clock import CHINA
from jobcrawl.demo.folder import demo_settings, empty_home
from jobcrawl.demo.weeks import market_of, replay
from jobcrawl.items import FINISHED, RunRecord
from jobcrawl.sandbox.server import Sandbox
from jobcrawl.store.connect import open_store

FOLDER = Path("jobcrawl-demo")
REPORT, WORKBOOK = FOLDER / "report.html", FOLDER / "jobs.xlsx"
QUERY = "SELECT city, count() AS postings, round(median(monthly_min)) AS pay FROM jobs GROUP BY city"


def give_tour(weeks: int, lang: str, *, has_own_server: bool) -> None:
    with empty_home(FOLDER) as home, Sandbox(market_of(weeks)) as sandbox:
        print(f"Crawling {weeks} weeks of Python and AI jobs in ten cities.")
        print("The boards are imitated on this machine, and every posting is made up.\n", flush=True)
        settings = demo_settings(home, sandbox.url)
        for runs in replay(settings, sandbox, weeks):
            line = f"  {runs[0].started_at.astimezone(CHINA):%Y-%m-%d}  {''.join(map(_cell, runs))}"
            print(line.rstrip(), flush=True)
        with open_store(settings) as store:
            figures = write_report(store, REPORT, lang=lang)
            write_export(store, WORKBOOK, lang=lang)
    # A server named in the environment would answer in place of the demo's store.
    options = f"-s JOBCRAWL_HOME={home}" + (" -s CLICKHOUSE_URL=" if has_own_server else "")
    program = "jobcrawl" if shutil.which("jobcrawl") else f'"{sys.executable}" -m jobcrawl'
    print(f"\n{_result(figures)}\n")
    print(f"  Report    {REPORT}\n  Workbook  {WORKBOOK}")
    print(f'  Query     {program} sql {options} "{QUERY}"')


def _cell(run: RunRecord) -> str:
    new = "" if run.is_baseline else f" ({run.new_postings} new)"
    result = f"{run.postings:,}{new}" if run.outcome in FINISHED else run.outcome
    return f"{run.board} {result}".ljust(23)


def _result(figures: Figures) -> str:
    pay = f", median pay {figures.overall.pay.median:,.0f} yuan a month" if figures.overall.pay else ""
    return (
        f"{figures.postings:,} made-up postings of {figures.overall.vacancies:,} vacancies{pay}.\n"
        "The refusal was staged: the report shows that week as blocked, not as a falling market."
    )
