"""Finds the postings worth comparing. The store does it all, so one with no candidate is never fetched."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from jobcrawl.analysis.vacancies import employers, titles
from jobcrawl.analysis.vacancies.matching import Advert
from jobcrawl.store.connect import Store

CROWD = 20  # a key that more postings share is boilerplate, or a title that says too little
CLAUSE_BYTES = 24  # eight Chinese characters
SKETCH = 4  # clauses that stand for a description; sharing any two makes a candidate

_CLAUSE_PAIRS = ", ".join(
    f"if(length(sketch) < {second}, 0, cityHash64(place, sketch[{first}], sketch[{second}]))"
    for first, second in combinations(range(1, SKETCH + 1), 2)
)

# The keys, in order: its vacancy and its very wording, which are exact and so hold in a crowd; employer and
# role; pairs of clauses. The clauses with the lowest hashes are mostly the same in two near copies.
_KEYS_OF_LOT = f"""
CREATE TEMPORARY TABLE lot_keys AS
SELECT key, position <= 2 AS is_exact, first_at, job_id, brand, is_legal_name FROM (
    SELECT job_id, first_at, brand, is_legal_name, arrayFilter(key -> key != 0, [
        cityHash64(if(vacancy = '', concat(%(board)s, ':', job_id), vacancy)),
        cityHash64(place, brand, name, pay, text_hash),
        cityHash64(place, brand, arrayStringConcat(role, ' ')),
        {_CLAUSE_PAIRS}
    ]) AS keys
    FROM (
        SELECT
            job_id, first_at, vacancy, place, name, pay, text_hash, sketch,
            if(firm = '' OR match(firm, %(hidden)s), '', substringUTF8(
                replaceRegexpOne(replaceRegexpAll(firm, %(form)s, ''), %(leading_place)s, ''), 1, 2
            )) AS brand,
            match(firm, %(legal)s) AS is_legal_name,
            arraySort(arrayDistinct(extractAll(replaceRegexpAll(name, %(noise)s, ' '), %(word)s))) AS role
        FROM (
            SELECT
                job_id,
                minIf(at, kind = 'seen') AS first_at,
                argMaxIf(vacancy_id, at, kind = 'linked') AS vacancy,
                argMaxIf(city, at, city != '') AS place,
                lower(argMaxIf(title, at, title != '')) AS name,
                lower(argMaxIf(company, at, company != '')) AS firm,
                argMaxIf(ifNull(monthly_min, 0), at, tells_pay) AS pay,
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
INSERT INTO vacancy_keys (key, is_exact, first_at, board, job_id, brand, is_legal_name)
SELECT key, is_exact, first_at, %(board)s, job_id, brand, is_legal_name FROM lot_keys"""

# The first count reads keys alone and so drops boilerplate cheaply. It is loose because rows may be doubled.
_SHARED_KEYS = f"""
SELECT key, arrayJoin(oldest) AS other FROM (
    SELECT key, arraySlice(arraySort(groupArray((first_at, board, job_id, brand, is_legal_name))), 1, {CROWD})
        AS oldest
    FROM (
        SELECT DISTINCT * FROM vacancy_keys WHERE key IN (
            SELECT key FROM vacancy_keys WHERE key IN (SELECT key FROM lot_keys)
            GROUP BY key HAVING count() > 1 AND (count() <= {CROWD * 10} OR max(is_exact))
        )
    )
    GROUP BY key HAVING count() > 1 AND (count() <= {CROWD} OR max(is_exact))
)"""

# The WHERE spares a fetch where unlike firms share a template, as matching.firms_differ would refuse them.
_BLOCKS = f"""
SELECT candidates, arraySort(groupArray(posting)) AS postings FROM (
    SELECT (first_at, job_id) AS posting, arraySort(groupUniqArray((other.1, other.2, other.3))) AS candidates
    FROM lot_keys ALL INNER JOIN ({_SHARED_KEYS}) USING key
    WHERE is_exact OR brand = other.4 OR brand = '' OR other.4 = ''
        OR (other.2 != %(board)s AND NOT (is_legal_name AND other.5))
    GROUP BY first_at, job_id HAVING length(candidates) > 1
) GROUP BY candidates"""

_MEMBERS = f"""
SELECT arraySlice(arraySort(groupUniqArray((first_at, board, job_id))), 1, {CROWD}) AS oldest
FROM vacancy_keys WHERE key IN (SELECT cityHash64(arrayJoin(%(vacancy_ids)s)))
GROUP BY key HAVING length(oldest) > 1"""

_SAVE_MEMBERS = """
INSERT INTO vacancy_keys (key, is_exact, first_at, board, job_id)
SELECT cityHash64(vacancy_id), 1, first_at, board, job_id FROM (SELECT 1) ARRAY JOIN
    %(vacancy_id)s AS vacancy_id, %(first_at)s AS first_at, %(board)s AS board, %(job_id)s AS job_id"""


class Ref(NamedTuple):
    """A posting. It gets a second one if a slow worker delivers an earlier sighting of it."""

    first_at: int
    board: str
    job_id: str


class Block(NamedTuple):
    """Postings of the lot that have the same candidates."""

    fresh: list[Ref]
    candidates: list[Ref]


def index_lot(store: Store, board: str, job_ids: list[str]) -> None:
    """Files the postings under their keys, and makes them the lot until the store's session ends."""
    patterns = {
        "hidden": employers.HIDDEN,
        "legal": employers.LEGAL,
        "form": employers.FORM,
        "leading_place": employers.LEADING_PLACE,
        "noise": titles.NOISE,
        "word": titles.WORD,
    }
    store.query(_KEYS_OF_LOT, {"board": board, "job_ids": tuple(job_ids)} | patterns)
    store.query(_SAVE_KEYS, {"board": board})


def blocks_of_lot(store: Store, board: str) -> Iterator[Block]:
    for row in store.query(_BLOCKS, {"board": board}):
        fresh = [Ref(first_at, board, job_id) for first_at, job_id in row["postings"]]
        yield Block(fresh, list(map(Ref._make, row["candidates"])))


def members_of(store: Store, vacancy_ids: Iterable[str]) -> set[Ref]:
    """The oldest postings that are, or once were, in those of the vacancies that have had several."""
    rows = store.query(_MEMBERS, {"vacancy_ids": list(vacancy_ids)})
    return {Ref(*member) for row in rows for member in row["oldest"]}


def index_members(store: Store, adverts: Collection[Advert]) -> None:
    names = ("vacancy_id", "first_at", "board", "job_id")
    params = {name: [getattr(advert, name) for advert in adverts] for name in names}
    store.query(_SAVE_MEMBERS, params)
