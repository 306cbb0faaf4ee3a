"""What the store already holds about given postings and companies. Everything is read by key."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from jobcrawl.store.connect import Store

_RUNS_TO_LINK = """
SELECT board, search_id, run_id, sum(written) AS total FROM link_progress GROUP BY board, search_id, run_id
HAVING (search_id, run_id, total) NOT IN (SELECT search_id, run_id, linked FROM linked_runs)
ORDER BY board, search_id, run_id"""

_FOUND = (
    "SELECT job_id FROM finds WHERE search_id = %(search_id)s AND run_id = %(run_id)s AND job_id > %(after)s"
)
_END_OF_LOT = f"SELECT max(job_id) AS last FROM ({_FOUND} ORDER BY search_id, run_id, job_id LIMIT %(limit)s)"
_IN_LOT = f"board = %(board)s AND job_id IN ({_FOUND} AND job_id <= %(last)s)"

# A detail adds only its description, so a list row that follows it changes nothing.
_CHANGED = """
SELECT job_id, cityHash64(
    argMaxIf(terms_hash, at, kind = 'seen' AND NOT is_detail),
    argMaxIf(description_hash, at, description_hash != 0)
) AS linked_traits
FROM sightings WHERE {among} GROUP BY job_id
HAVING (job_id, linked_traits)
    NOT IN (SELECT job_id, linked_traits FROM linked_postings FINAL WHERE {among})
ORDER BY job_id"""


def described(store: Store, board: str, job_ids: Iterable[str]) -> dict[str, int]:
    """For each posting whose detail is stored, the digest of the list row that it was last fetched for."""
    sql = """SELECT job_id, argMax(digest, at) AS latest FROM sightings
             WHERE board = %(board)s AND job_id IN %(ids)s AND is_detail GROUP BY job_id"""
    return {row["job_id"]: row["latest"] for row in _by_key(store, sql, board, job_ids)}


def profiled(store: Store, board: str, company_ids: Iterable[str]) -> set[str]:
    sql = "SELECT company_id FROM company_profiles WHERE board = %(board)s AND company_id IN %(ids)s"
    return {row["company_id"] for row in _by_key(store, sql, board, company_ids)}


def known(store: Store, board: str, job_ids: Iterable[str], but_run: str = "") -> set[str]:
    """Those that any run but this one has seen."""
    sql = """SELECT DISTINCT job_id FROM sightings
             WHERE board = %(board)s AND job_id IN %(ids)s AND kind = 'seen' AND run_id != %(run_id)s"""
    return {row["job_id"] for row in _by_key(store, sql, board, job_ids, run_id=but_run)}


def unlinked(store: Store, limit: int) -> Iterator[tuple[str, list[str]]]:
    """Yields a board with up to `limit` of its job ids that are new or changed since they were last linked.

    Asking for the next lot marks this one as linked, so a lot whose linking was cut short comes again.
    """
    for run in store.query(_RUNS_TO_LINK):
        lot = run | {"after": "", "limit": limit}
        while last := store.query(_END_OF_LOT, lot)[0]["last"]:
            yield from _changed(store, _IN_LOT, lot | {"last": last})
            lot["after"] = last
        store.insert(
            "linked_runs", [{"search_id": run["search_id"], "run_id": run["run_id"], "linked": run["total"]}]
        )


def unlinked_among(store: Store, board: str, job_ids: list[str]) -> Iterator[tuple[str, list[str]]]:
    """The same for given postings, as one lot."""
    return _changed(store, "board = %(board)s AND job_id IN %(ids)s", {"board": board, "ids": tuple(job_ids)})


def _changed(store: Store, among: str, params: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    if changed := store.query(_CHANGED.format(among=among), params):
        yield params["board"], [row["job_id"] for row in changed]
        mark = {"board": params["board"], "at": time.time_ns()}
        store.insert("linked_postings", [mark | row for row in changed])


def _by_key(store: Store, sql: str, board: str, ids: Iterable[str], **more: str) -> list[dict[str, Any]]:
    wanted = set(ids)
    return store.query(sql, {"board": board, "ids": wanted} | more, about=wanted) if wanted else []
