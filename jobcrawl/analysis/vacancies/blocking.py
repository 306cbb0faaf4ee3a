"""Finds the postings worth comparing. It all happens in the store, so one with no candidate never leaves it."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from jobcrawl.analysis.vacancies import employers, titles
from jobcrawl.store.connect import Store

CROWD = 20  # a key that more postings share is boilerplate, or a title that says too little
CLAUSE_BYTES = 24  # eight Chinese characters
SKETCH = 4  # clauses that stand for a description; sharing any two makes a candidate

_CLAUSE_PAIRS = ", ".join(
    f"if(length(sketch) < {second}, 0, cityHash64(place, sketch[{first}], sketch[{second}]))"
    for first, second in combinations(range(1, SKETCH + 1), 2)
)

_KEYS_OF_LOT = f"""
CREATE TEMPORARY TABLE lot_keys AS
SELECT key, position <= 2 AS is_exact, first_at, job_id FROM (
    SELECT job_id, first_at, arrayFilter(key -> key != 0, [
        cityHash64(if(vacancy = '', concat(%(board)s, ':', job_id), vacancy)),
        cityHash64(place, brand, name, pay, text_hash),
        cityHash64(place, brand, arrayStringConcat(role, ' ')),
        {_CLAUSE_PAIRS}
    ]) AS keys
    FROM (
        SELECT
            job_id, first_at, vacancy, place, name, pay, text_hash, sketch,
            substringUTF8(replaceRegexpOne(replaceRegexpAll(firm, %(form)s, ''), %(leading_place)s, ''), 1, 2)
                AS brand,
            arraySort(arrayDistinct(extractAll(replaceRegexpAll(name, %(noise)s, ' '), %(word)s))) AS role
        FROM (
            SELECT
                job_id,
                minIf(at, kind = 'seen') AS first_at,
                argMaxIf(vacancy_id, at, kind = 'linked') AS vacancy,
                argMaxIf(city, at, city != '') AS place,
                lower(argMaxIf(title, at, title != '')) AS name,
                lower(argMaxIf(company, at, company != '')) AS firm,
                argMaxIf(toUInt64(ifNull(monthly_min, 0)), at, tells_pay) AS pay,
                argMaxIf(description_hash, at, description_hash != 0) AS text_hash,
                arraySlice(arraySort(arrayDistinct(arrayMap(
                    clause -> cityHash64(substring(clause, 1, {CLAUSE_BYTES})),
                    arrayFilter(clause -> length(clause) >= {CLAUSE_BYTES}, splitByChar(',', replaceAll(
                        argMaxIf(description, at, description_hash != 0), '，', ','
                    )))
                ))), 1, {SKETCH}) AS sketch
            FROM sightings WHERE board = %(board)s AND job_id IN %(job_ids)s GROUP BY job_id
        )
    )
) ARRAY JOIN keys AS key, arrayEnumerate(keys) AS position"""

_SAVE_KEYS = """
INSERT INTO vacancy_keys (key, is_exact, first_at, board, job_id)
SELECT key, is_exact, first_at, %(board)s, job_id FROM lot_keys"""

_OLDEST = f"arraySlice(arraySort(groupArray((first_at, board, job_id))), 1, {CROWD + 1})"

# The first count reads keys alone and so drops boilerplate cheaply. It is loose because rows may be doubled.
_BLOCKS = f"""
SELECT job_ids, oldest FROM (
    SELECT key, groupArray((first_at, job_id)) AS job_ids FROM lot_keys GROUP BY key
) ALL INNER JOIN (
    SELECT key, {_OLDEST} AS oldest FROM (
        SELECT DISTINCT key, is_exact, first_at, board, job_id FROM vacancy_keys WHERE key IN (
            SELECT key FROM vacancy_keys WHERE key IN (SELECT key FROM lot_keys)
            GROUP BY key HAVING count() > 1 AND (count() <= {CROWD * 10} OR max(is_exact))
        )
    )
    GROUP BY key HAVING count() > 1 AND (count() <= {CROWD} OR max(is_exact))
) USING key"""

_MEMBERS = f"""
SELECT {_OLDEST} AS oldest FROM (
    SELECT DISTINCT key, first_at, board, job_id FROM vacancy_keys
    WHERE key IN (SELECT cityHash64(arrayJoin(%(vacancy_ids)s)))
) GROUP BY key HAVING count() > 1"""

_SAVE_MEMBERS = """
INSERT INTO vacancy_keys (key, is_exact, first_at, board, job_id)
SELECT cityHash64(vacancy_id), 1, first_at, board, job_id FROM (SELECT 1) ARRAY JOIN
    %(vacancy_ids)s AS vacancy_id, %(times)s AS first_at, %(boards)s AS board, %(job_ids)s AS job_id"""


class Ref(NamedTuple):
    """A posting. Every worker sorts these alike: oldest first."""

    first_at: int
    board: str
    job_id: str


class Block(NamedTuple):
    """The postings that share a key."""

    fresh: list[Ref]  # those in the lot
    oldest: list[Ref]  # all of them, unless they are a crowd


def index_lot(store: Store, board: str, job_ids: list[str]) -> None:
    """Files the postings under their keys, and makes them the lot until the store's session ends."""
    patterns = {
        "form": employers.FORM,
        "leading_place": employers.LEADING_PLACE,
        "noise": titles.NOISE,
        "word": titles.WORD,
    }
    store.query(_KEYS_OF_LOT, {"board": board, "job_ids": tuple(job_ids)} | patterns)
    store.query(_SAVE_KEYS, {"board": board})


def blocks_of_lot(store: Store, board: str) -> Iterator[Block]:
    for row in store.query(_BLOCKS):
        fresh = [Ref(first_at, board, job_id) for first_at, job_id in row["job_ids"]]
        yield Block(fresh, list(map(Ref._make, row["oldest"])))


def members_of(store: Store, vacancy_ids: Iterable[str]) -> set[Ref]:
    """The oldest postings that are, or once were, in those of the vacancies that have had several."""
    rows = store.query(_MEMBERS, {"vacancy_ids": list(vacancy_ids)})
    return {Ref(*member) for row in rows for member in row["oldest"]}


def index_members(store: Store, vacancy_ids: dict[Ref, str]) -> None:
    times, boards, job_ids = map(list, zip(*vacancy_ids, strict=True))
    params = {"vacancy_ids": list(vacancy_ids.values()), "times": times, "boards": boards, "job_ids": job_ids}
    store.query(_SAVE_MEMBERS, params)
