"""Reads `jobs` a range of keys at a time, because the view holds all that it is asked for in memory."""

from collections.abc import Iterator
from itertools import pairwise

from jobcrawl.analysis.selection import Selection
from jobcrawl.store.connect import Store
from jobcrawl.store.values import bind

SAMPLED = 250  # one id in so many may become the edge of a range
GATHERED_AT_ONCE = 120_000  # larger ranges take more memory, smaller ones more query plans

POSTING = "cityHash64(board, job_id)"
MIDPOINT = "(monthly_min + monthly_max) / 2"

_EDGES = """
SELECT board, arraySort(groupUniqArrayIf(job_id, cityHash64(job_id) % %(sampled)s = 0)) AS ids
FROM sightings GROUP BY board ORDER BY board"""

# `pay` is 0 where a posting is left out of the samples. Of a vacancy's postings, the one of highest `merit`
# stands for it: one with pay, then an open one, then the first seen. The low bits break ties.
_CORE = f"""
{POSTING} AS posting,
cityHash64(vacancy_id) AS vacancy,
if(employment = 'internship', 0, ifNull({MIDPOINT}, 0)) AS pay,
toUInt64(
    bitShiftLeft(toUInt64((pay > 0) * 2 + (status = 'open')), 60)
    + bitShiftLeft(toUInt64(4294967295 - toUInt32(first_seen)), 28) + posting % 268435456
) AS merit"""

_REPEATS = """
CREATE TEMPORARY TABLE {name} ENGINE = Memory AS SELECT posting, vacancy FROM gathered
WHERE {among} AND posting NOT IN (SELECT argMax(posting, merit) FROM gathered WHERE {among} GROUP BY {per})"""


def key_ranges(store: Store, selection: Selection, size: int) -> Iterator[str]:
    """Conditions that divide the selected boards' postings into parts of about `size`."""
    step = max(1, size // SAMPLED)
    for row in store.query(_EDGES, {"sampled": SAMPLED}):
        if row["board"] in selection.boards or not selection.boards:
            for low, high in pairwise(["", *row["ids"][step::step], None]):
                condition = "board = %(board)s AND job_id >= %(low)s"
                condition += "" if high is None else " AND job_id < %(high)s"
                yield bind(condition, {"board": row["board"], "low": low, "high": high})


def gather(store: Store, selection: Selection, columns: str = "board") -> None:
    """Leaves two temporary tables in the store's session.

    `gathered` has a narrow row for each selected posting. `repeats` has those that do not stand for their
    vacancy.
    """
    select = f"SELECT {_CORE}, {columns} FROM jobs WHERE"
    store.query(f"CREATE TEMPORARY TABLE gathered ENGINE = Memory AS {select} board = ''")
    for key_range in key_ranges(store, selection, GATHERED_AT_ONCE):
        store.query(f"INSERT INTO gathered {select} {key_range} AND {selection.condition()}")
    store.query(_REPEATS.format(name="repeats", among="1", per="vacancy"))


def gather_repeats_on_a_board(store: Store) -> None:
    """Adds `repeats_on_a_board`: the postings that do not stand for their vacancy even on their own board."""
    among = "vacancy IN (SELECT vacancy FROM repeats)"
    store.query(_REPEATS.format(name="repeats_on_a_board", among=among, per="vacancy, cityHash64(board)"))


def not_in(table: str, posting: str = "posting") -> str:
    return f"{posting} NOT IN (SELECT posting FROM {table})"
