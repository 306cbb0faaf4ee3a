"""What the store already holds about given postings and companies. Everything is read by key."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from jobcrawl.store.connect import Store

_RUNS_TO_LINK = """
SELECT board, search_id, run_id, sum(written) AS total FROM link_progress GROUP BY board, search_id, run_id
HAVING (search_id, run_id, total) NOT IN (SELECT search_id, run_id, linked FROM linked_runs)"""

_FOUND_AFTER = """
SELECT DISTINCT job_id FROM (
    SELECT job_id FROM finds WHERE search_id = %(search_id)s AND run_id = %(run_id)s AND job_id > %(after)s
    ORDER BY search_id, run_id, job_id LIMIT %(limit)s
) ORDER BY job_id"""

# A detail adds only its description, so a list row that follows it changes nothing.
_CHANGED_TRAITS = """
SELECT job_id, cityHash64(
    argMaxIf(terms_hash, at, kind = 'seen' AND NOT is_detail),
    argMaxIf(description_hash, at, description_hash != 0)
) AS traits
FROM sightings WHERE board = %(board)s AND job_id IN %(ids)s GROUP BY job_id
HAVING (job_id, traits) NOT IN (
    SELECT job_id, argMax(linked_traits, at) FROM linked_postings
    WHERE board = %(board)s AND job_id IN %(ids)s GROUP BY job_id
)
ORDER BY job_id"""


def described(store: Store, board: str, job_ids: Iterable[str]) -> dict[str, int]:
    """For each posting whose detail is stored, the digest of the list row that it was last fetched for."""
    sql = """SELECT job_id, argMax(digest, at) AS latest FROM sightings
             WHERE board = %(board)s AND job_id IN %(ids)s AND is_detail GROUP BY job_id"""
    return {row["job_id"]: row["latest"] for row in _by_key(store, sql, board, job_ids)}


def profiled(store: Store, board: str, company_ids: Iterable[str]) -> set[str]:
    sql = "SELECT company_id FROM company_profiles WHERE board = %(board)s AND company_id IN %(ids)s"
    return {row["company_id"] for row in _by_key(store, sql, board, company_ids)}


def known(store: Store, board: str, job_ids: Iterable[str]) -> set[str]:
    sql = "SELECT DISTINCT job_id FROM sightings WHERE board = %(board)s AND job_id IN %(ids)s"
    return {row["job_id"] for row in _by_key(store, sql, board, job_ids)}


def unlinked(store: Store, limit: int) -> Iterator[tuple[str, list[str]]]:
    """Yields a board with up to `limit` of its job ids that are new or changed since they were last linked.

    Asking for the next lot marks the previous one as linked, so a lot whose linking was cut short comes again.
    """
    for run in store.query(_RUNS_TO_LINK):
        board, after = run["board"], ""
        while found := store.query(_FOUND_AFTER, run | {"after": after, "limit": limit}):
            after = found[-1]["job_id"]
            if changed := _by_key(store, _CHANGED_TRAITS, board, (row["job_id"] for row in found)):
                yield board, [row["job_id"] for row in changed]
                at = time.time_ns()
                marks = [
                    {"board": board, "job_id": row["job_id"], "linked_traits": row["traits"], "at": at}
                    for row in changed
                ]
                store.insert("linked_postings", marks)
        store.insert(
            "linked_runs", [{"search_id": run["search_id"], "run_id": run["run_id"], "linked": run["total"]}]
        )


def _by_key(store: Store, sql: str, board: str, ids: Iterable[str]) -> list[dict[str, Any]]:
    wanted = set(ids)
    return store.query(sql, {"board": board, "ids": wanted}) if wanted else []
