"""Doubts a finished run that looks unlike the recent runs of its search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from statistics import median_high

from jobcrawl.items import RunRecord
from jobcrawl.store.connect import Store

RECENT_RUNS = 3  # their median is the usual figure, so a fall is doubted twice and then accepted
ENOUGH_FOR_ZERO = 10  # below these, chance alone empties or halves a search
ENOUGH_FOR_HALF = 20
ENOUGH_FOR_REFRESH = 50
USUALLY_FILLED = 0.5
FIELDS = ("title", "company", "city", "salary", "experience", "education", "skills", "description")

_REMEDY = (
    "Nothing was closed. Compare with the same search in a browser, and run `jobcrawl doctor` to see whether "
    "the board has changed. A fall that persists is accepted on its third run, but zero never is: if a "
    "keyword or city really has no postings left, take it out of the search."
)
_OF_RUNS = "FROM finds WHERE search_id = %(search_id)s AND run_id IN %(run_ids)s"


def judged(store: Store, record: RunRecord, earlier: list[RunRecord]) -> RunRecord:
    """The record, made `suspect` if there is reason to doubt it."""
    peers = _peers(record, earlier)
    doubt = next(_doubts(store, record, peers), None) if peers else None
    return replace(record, outcome="suspect", cause=doubt, remedy=_REMEDY) if doubt else record


def _peers(record: RunRecord, earlier: list[RunRecord]) -> list[RunRecord]:
    """The latest runs of its kind, and the latest trusted ones, so that a zero never becomes usual."""
    alike = [run for run in earlier if run.kind == record.kind and run.postings]
    trusted = [run for run in alike if run.outcome != "suspect"][-RECENT_RUNS:]
    return [run for run in alike[:-RECENT_RUNS] if run in trusted] + alike[-RECENT_RUNS:]


def _doubts(store: Store, record: RunRecord, peers: list[RunRecord]) -> Iterator[str]:
    if record.kind == "refresh":
        yield from _silent_refresh(record, peers)
    else:
        yield from _fall("The run", record.postings, [run.postings for run in peers])
        for part in ("keyword", "city"):
            yield from _collapsed_parts(store, record, peers, part)
    yield from _emptied_fields(store, record, peers)


def _usual(figures: Iterable[float]) -> float:
    return median_high([figure for figure in figures if figure][-RECENT_RUNS:] or [0])


def _fall(subject: str, count: int, earlier_counts: list[int]) -> Iterator[str]:
    usual = _usual(earlier_counts)
    if count <= usual / 2 and usual >= (ENOUGH_FOR_HALF if count else ENOUGH_FOR_ZERO):
        yield f"{subject} brought {count:,} postings, where recent runs brought about {usual:,}."


def _silent_refresh(record: RunRecord, peers: list[RunRecord]) -> Iterator[str]:
    """A refresh may rightly bring few, and within a day none."""
    expected = _usual(run.postings / max(_days(run), 1) for run in peers) * _days(record)
    if not record.postings and _days(record) >= 1 and expected >= ENOUGH_FOR_REFRESH:
        yield f"The refresh brought no postings, where recent ones suggest about {expected:,.0f}."


def _days(refresh: RunRecord) -> float:
    return (refresh.started_at - (refresh.since or refresh.started_at)) / timedelta(days=1)


def _collapsed_parts(store: Store, record: RunRecord, peers: list[RunRecord], part: str) -> Iterator[str]:
    """One keyword or city can fail while the others keep the total up."""
    asked = record.arguments.get(part, "").split(",")
    if len(asked) < 2:
        return
    sql = f"""SELECT run_id, {part} AS name, uniqExact(cityHash64(job_id)) AS found {_OF_RUNS}
              GROUP BY run_id, name"""
    found: dict[tuple[str, str], int] = defaultdict(int)
    for row in store.query(sql, _keys(record, peers)):
        found[row["run_id"], row["name"].casefold()] += row["found"]
    for name in asked:
        *before, count = (found[run.run_id, name.casefold()] for run in (*peers, record))
        yield from _fall(f"The {part} {name}", count, before)


def _emptied_fields(store: Store, record: RunRecord, peers: list[RunRecord]) -> Iterator[str]:
    """List rows are compared with list rows and details with details, where there are enough of them."""
    shares = ", ".join(f"avg(has_{field}) AS {field}_share" for field in FIELDS)
    sql = f"""SELECT run_id, is_detail, {shares} {_OF_RUNS}
              GROUP BY run_id, is_detail HAVING uniq(job_id) >= {ENOUGH_FOR_ZERO}"""
    rows = {(row["run_id"], row["is_detail"]): row for row in store.query(sql, _keys(record, peers))}
    for is_detail in (False, True):
        if present := rows.get((record.run_id, is_detail)):
            before = [row for run in peers if (row := rows.get((run.run_id, is_detail)))]
            for field in FIELDS:
                share, usual = present[f"{field}_share"], _usual(row[f"{field}_share"] for row in before)
                if usual >= USUALLY_FILLED and share <= usual / 10:
                    yield f"The field {field} is filled in {share:.0%} of rows, against a usual {usual:.0%}."


def _keys(record: RunRecord, peers: list[RunRecord]) -> dict[str, object]:
    return {"search_id": record.search_id, "run_ids": {run.run_id for run in (*peers, record)}}
