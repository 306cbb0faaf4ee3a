"""Every figure that the report and the workbook's summary show."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from jobcrawl.analysis import groups
from jobcrawl.analysis.coverage import SOUND_FIGURES, Coverage, coverage_of, runs_since, weeks_of
from jobcrawl.analysis.gathering import MIDPOINT, POSTING, gather, not_in
from jobcrawl.analysis.groups import Group, all_groups, grouped
from jobcrawl.analysis.selection import Selection, refuse_empty
from jobcrawl.analysis.weeks import monday_of, start_of, week_in_sql, week_of
from jobcrawl.items import RunRecord
from jobcrawl.store.connect import Store

WEEKS = 13
NEWEST = 500

# A posting goes stale, and stops counting as open, 30 days after it was last seen.
_COLUMNS = f"""
{groups.COLUMNS}, board, job_id, first_seen, last_seen, is_baseline, status,
{week_in_sql("ifNull(toUInt32(closed_at), toUInt32(last_seen) + 30 * 86400)")} AS end_week"""

_TOTALS = """
SELECT count() AS postings, countIf(status = 'open') AS open, min(first_seen) AS first, max(last_seen) AS last
FROM gathered WHERE {kept}"""

_SPANS = f"""
SELECT {week_in_sql("first_seen")} AS first_week, end_week, status, is_baseline, count() AS postings
FROM gathered WHERE {{kept}} GROUP BY first_week, end_week, status, is_baseline"""

_CHANGED = f"""
SELECT count() AS postings FROM gathered
WHERE {{kept}} AND posting IN (SELECT {POSTING} FROM job_changes WHERE changed_at >= %(start)s)"""

# Within a day `posting` mixes the boards, so that the one crawled last does not fill the table.
_NEWEST_KEYS = """
SELECT board, job_id FROM gathered WHERE {kept}
ORDER BY toDate(first_seen, 'Asia/Shanghai') DESC, is_baseline, posting LIMIT {limit}"""

_POSTINGS = f"""
SELECT
    job_id, board, url, title, company, city, district, salary_text, skills, first_seen, status,
    {MIDPOINT} AS monthly_mid
FROM jobs WHERE board = %(board)s AND job_id IN %(job_ids)s"""


@dataclass(frozen=True)
class Week:
    monday: date
    coverage: Coverage
    open: int  # at its end
    new: int | None
    closed: int | None
    median_pay: float | None  # of the vacancies first seen in it

    def is_sound(self, figure: str) -> bool:
        return figure in SOUND_FIGURES.get(self.coverage, ())


@dataclass(frozen=True)
class Figures:
    selection: Selection
    is_made_up: bool
    first: datetime
    last: datetime
    postings: int
    open: int
    overall: Group
    groups: dict[str, list[Group]]
    weeks: list[Week]  # up to the latest in which anything was crawled
    changed: int  # in that week
    runs: list[RunRecord]  # of those weeks
    newest: list[dict[str, Any]]


def figures_of(store: Store, selection: Selection) -> Figures:
    kept = not_in("repeats") if selection.one_per_vacancy else "1"
    with store.session():
        gather(store, selection, _COLUMNS)
        totals = store.query(_TOTALS.format(kept=kept))
        if not (totals and totals[0]["postings"]):
            refuse_empty(store, selection)
        first, last = week_of(totals[0]["first"]), week_of(totals[0]["last"])
        runs = runs_since(store, selection, last - WEEKS)
        last = max([last, *(weeks_of(run)[-1] for run in runs)])
        shown = range(max(first, last - WEEKS + 1), last + 1)
        return Figures(
            selection=selection,
            is_made_up=bool(store.is_made_up()),
            **totals[0],
            overall=grouped(store, "'all'", not_in("repeats"))[0],
            groups=all_groups(store, selection),
            weeks=_weeks(store, kept, shown, runs),
            changed=_changed(store, kept, last),
            runs=[run for run in runs if weeks_of(run)[-1] in shown],
            newest=_newest(store, kept),
        )


def _weeks(store: Store, kept: str, shown: range, runs: list[RunRecord]) -> list[Week]:
    spans = store.query(_SPANS.format(kept=kept))
    first_week = week_in_sql("first_seen")
    arrivals = grouped(
        store, f"toString({first_week})", f"{not_in('repeats')} AND {first_week} >= {shown[0]}"
    )
    medians = {int(group.name): group.pay.median for group in arrivals if group.pay}
    weeks = []
    for week in shown:
        arrived = [span for span in spans if span["first_week"] <= week]
        weeks.append(
            Week(
                monday=monday_of(week),
                coverage=coverage_of(week, runs),
                open=sum(s["postings"] for s in arrived if s["status"] == "open" or s["end_week"] > week),
                new=sum(s["postings"] for s in arrived if s["first_week"] == week and not s["is_baseline"]),
                closed=sum(
                    s["postings"] for s in arrived if s["status"] == "closed" and s["end_week"] == week
                ),
                median_pay=medians.get(week),
            )
        )
    return weeks


def _changed(store: Store, kept: str, week: int) -> int:
    return sum(row["postings"] for row in store.query(_CHANGED.format(kept=kept), {"start": start_of(week)}))


def _newest(store: Store, kept: str) -> list[dict[str, Any]]:
    keys = store.query(_NEWEST_KEYS.format(kept=kept, limit=NEWEST))
    postings = {}
    for board in {key["board"] for key in keys}:
        job_ids = {key["job_id"] for key in keys if key["board"] == board}
        for row in store.query(_POSTINGS, {"board": board, "job_ids": job_ids}):
            postings[board, row["job_id"]] = row
    return [postings[key["board"], key["job_id"]] for key in keys]
