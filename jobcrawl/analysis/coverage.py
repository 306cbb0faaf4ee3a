"""How well each week was collected, so that a gap in the crawls is never taken for the market's doing."""

from collections import defaultdict
from typing import Literal

from jobcrawl import clock
from jobcrawl.analysis.selection import Selection
from jobcrawl.analysis.weeks import start_of, week_of
from jobcrawl.history.runs import left_no_gap
from jobcrawl.items import WENT_WRONG, RunRecord
from jobcrawl.search.cities import NATIONWIDE, cities_named
from jobcrawl.store.connect import Store
from jobcrawl.store.run_log import record_of
from jobcrawl.store.values import nanoseconds

Coverage = Literal["complete", "nearly", "refreshed", "baseline", "so_far", "partial", "blocked", "none"]
GAPS: tuple[Coverage, ...] = ("partial", "blocked", "none")

# The weekly figures that still measure the market. Only complete, full runs close postings, and a refresh
# does not meet the older ones, which then go stale.
SOUND_FIGURES: dict[Coverage, tuple[str, ...]] = {
    "complete": ("open", "new", "closed", "median_pay"),
    "nearly": ("open", "new", "median_pay"),
    "refreshed": ("new", "median_pay"),
}

_RUNS = """
SELECT * FROM run_log FINAL WHERE ifNull(finished_at_ns, started_at_ns) >= %(start)s ORDER BY started_at_ns"""


def runs_since(store: Store, selection: Selection, week: int) -> list[RunRecord]:
    """Those that could have found selected postings, oldest first."""
    runs = map(record_of, store.query(_RUNS, {"start": nanoseconds(start_of(week))}))
    return [run for run in runs if bears_on(selection, run)]


def bears_on(selection: Selection, run: RunRecord) -> bool:
    names = run.arguments.get("city", NATIONWIDE.name).split(",")
    cities = {city.within or city.name for name in names for city in cities_named(name)}
    wanted_and_searched = [
        (selection.boards, {run.board}),
        (selection.keywords, set(run.arguments.get("keyword", "").lower().split(","))),
        (() if NATIONWIDE.name in cities else selection.cities, cities),
    ]
    return all(not wanted or searched.intersection(wanted) for wanted, searched in wanted_and_searched)


def weeks_of(run: RunRecord) -> range:
    """Several, if it was stopped and later resumed."""
    return range(week_of(run.started_at), week_of(run.finished_at or run.started_at) + 1)


def outcome_of(run: RunRecord) -> str:
    """A run that was resumed keeps only its last outcome, so `late` is all that tells of the gap before."""
    if not left_no_gap(run):
        return run.outcome
    if len(weeks_of(run)) > 1:
        return "late"
    return "complete" if run.outcome == "complete" else "nearly"


def coverage_of(week: int, runs: list[RunRecord]) -> Coverage:
    """A search is judged by its last run of the week: a refusal that was made good leaves no gap."""
    during = [run for run in runs if week in weeks_of(run)]
    if not during:
        return "none"
    last_runs = {run.search_id: run for run in during}
    ended = [run for run in last_runs.values() if weeks_of(run)[-1] == week]
    if any(run.outcome in WENT_WRONG for run in ended):
        return "blocked"
    if sum(map(left_no_gap, ended)) < len(last_runs):
        return "partial"
    has_skipped = bool(_searches_due(week, runs) - last_runs.keys())
    if week == week_of(clock.now()) and (has_skipped or _days(week, runs) < _days(week - 1, runs)):
        return "so_far"
    if has_skipped:
        return "partial"
    return _thoroughness(during)


def _thoroughness(runs: list[RunRecord]) -> Coverage:
    """Of a week without gaps. Its least thorough search decides."""
    if any(run.is_baseline for run in runs):
        return "baseline"
    searches = {run.search_id for run in runs}
    full_runs = [run for run in runs if run.kind == "full" and left_no_gap(run)]
    if searches - {run.search_id for run in full_runs}:
        return "refreshed"
    if searches - {run.search_id for run in full_runs if run.outcome == "complete"}:
        return "nearly"
    return "complete"


def _searches_due(week: int, runs: list[RunRecord]) -> set[str]:
    """Those that ran the week before, or both earlier and later."""
    weeks: dict[str, set[int]] = defaultdict(set)
    for run in runs:
        weeks[run.search_id].update(weeks_of(run))
    return {search for search, ran in weeks.items() if week - 1 in ran or min(ran) < week < max(ran)}


def _days(week: int, runs: list[RunRecord]) -> int:
    """On how many days of it a run found its end."""
    ends = (run.finished_at for run in runs if left_no_gap(run) and run.finished_at)
    return len({end.astimezone(clock.CHINA).date() for end in ends if week_of(end) == week})
