"""The rows of an export, a page at a time."""

from collections.abc import Generator, Sequence
from contextlib import nullcontext
from datetime import datetime
from typing import Any

from jobcrawl.analysis.gathering import MIDPOINT, POSTING, gather, key_ranges, not_in
from jobcrawl.analysis.selection import Selection
from jobcrawl.store.connect import Store

PAGE_ROWS = 5_000

Page = dict[str, Sequence[Any]]  # by column

# In the order in which people read them.
TYPES: dict[str, type] = {
    "is_made_up": bool,
    "title": str,
    "company": str,
    "city": str,
    "district": str,
    "salary_text": str,
    "monthly_min": float,
    "monthly_max": float,
    "monthly_mid": float,
    "experience_min": int,
    "experience_max": int,
    "education": str,
    "employment": str,
    "board": str,
    "status": str,
    "first_seen": datetime,
    "url": str,
    "skills": list,
    "benefits": list,
    "keywords": list,
    "last_seen": datetime,
    "closed_at": datetime,
    "refreshed_at": datetime,
    "salary_min": float,
    "salary_max": float,
    "salary_period": str,
    "salary_months": int,
    "currency": str,
    "is_agency": bool,
    "is_ad": bool,
    "is_baseline": bool,
    "job_id": str,
    "company_id": str,
    "vacancy_id": str,
    "description": str,
}
_DERIVED = {"is_made_up": "1 AS is_made_up", "monthly_mid": f"{MIDPOINT} AS monthly_mid"}


def pages_of(store: Store, selection: Selection) -> Generator[Page, None, None]:
    """Board by board. No page is empty, and only made-up postings have the column `is_made_up`."""
    names = [name for name in TYPES if name != "is_made_up" or store.is_made_up()]
    select = f"SELECT {', '.join(_DERIVED.get(name, name) for name in names)} FROM jobs"
    where = selection.condition()
    # Outside a session, a crawl can take its turn with the embedded store between two pages.
    with store.session() if selection.one_per_vacancy else nullcontext():
        if selection.one_per_vacancy:
            gather(store, selection)
            where += f" AND {not_in('repeats', POSTING)}"
        for key_range in key_ranges(store, selection, PAGE_ROWS):
            with store.stream(
                f"{select} WHERE {key_range} AND {where} ORDER BY first_seen DESC, job_id"
            ) as result:
                columns = list(zip(*result.rows, strict=True))
            if columns:
                yield dict(zip(names, columns, strict=True))
