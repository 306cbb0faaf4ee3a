"""Vacancies and their pay, by city, skill and so on. It reads the tables that `gather` leaves."""

from dataclasses import dataclass, replace

from jobcrawl.analysis.gathering import gather_repeats_on_a_board, not_in
from jobcrawl.analysis.quartiles import Quartiles, quartiles
from jobcrawl.analysis.selection import Selection
from jobcrawl.items import EDUCATION
from jobcrawl.store.connect import Store

THIN = 10  # a smaller sample has no quartiles
LARGEST = 15  # cities, skills and employers shown

# `experience` names a band by its lower end.
COLUMNS = """
city, education, skills, if(is_agency, '', company) AS employer,
multiIf(
    isNull(experience_min) AND isNull(experience_max), '',
    ifNull(experience_min, 0) >= 10, '10', ifNull(experience_min, 0) >= 5, '5',
    ifNull(experience_min, 0) >= 3, '3', ifNull(experience_min, 0) >= 1, '1', '0'
) AS experience"""

_ORDER = ("0", "1", "3", "5", "10", *EDUCATION, "")

_PAY_COUNTS = """
SELECT name, sum(times) AS vacancies, groupArray(pay) AS amounts, groupArray(times) AS counts
FROM (SELECT {name} AS name, pay, count() AS times FROM gathered WHERE {where} GROUP BY name, pay)
GROUP BY name ORDER BY vacancies DESC, name LIMIT {limit}"""

# Employers and skills are very many, so they are counted first and only the largest get their pay counted.
_EMPLOYER_COUNTS = """
SELECT employer AS name FROM gathered WHERE name != '' AND {where}
GROUP BY name ORDER BY count() DESC, name LIMIT {limit}"""

_SKILL_COUNTS = """
SELECT lower(skill) AS name, sum(times) AS total, argMax(skill, times) AS spelling
FROM (SELECT arrayJoin(skills) AS skill, count() AS times FROM gathered WHERE {where} GROUP BY skill)
GROUP BY name ORDER BY total DESC, name LIMIT {limit}"""


@dataclass(frozen=True)
class Group:
    name: str
    vacancies: int
    sample: int  # the vacancies whose pay counts
    pay: Quartiles | None


def all_groups(store: Store, selection: Selection) -> dict[str, list[Group]]:
    once = not_in("repeats")
    gather_repeats_on_a_board(store)
    return {
        "city": grouped(store, "city", once),
        "experience": sorted(grouped(store, "experience", once), key=_place),
        "education": sorted(grouped(store, "education", once), key=_place),
        "board": grouped(store, "board", once if selection.one_per_vacancy else not_in("repeats_on_a_board")),
        "skill": _skills(store, once),
        "employer": _employers(store, once),
    }


def grouped(store: Store, name: str, where: str, names: tuple[str, ...] = ()) -> list[Group]:
    """By the SQL expression `name`, the largest first. `names`, if given, are the only ones wanted."""
    sql = _PAY_COUNTS.format(
        name=name, where=where + (" AND name IN %(names)s" if names else ""), limit=LARGEST
    )
    groups = []
    for row in store.query(sql, {"names": names}):
        counts = {pay: count for pay, count in zip(row["amounts"], row["counts"], strict=True) if pay}
        sample = sum(counts.values())
        groups.append(
            Group(row["name"], row["vacancies"], sample, quartiles(counts) if sample >= THIN else None)
        )
    return groups


def _place(group: Group) -> int:
    return _ORDER.index(group.name) if group.name in _ORDER else len(_ORDER)


def _employers(store: Store, where: str) -> list[Group]:
    names = tuple(row["name"] for row in store.query(_EMPLOYER_COUNTS.format(where=where, limit=LARGEST)))
    return grouped(store, "employer", where, names) if names else []


def _skills(store: Store, where: str) -> list[Group]:
    """`python` and `Python` are one skill, shown in its commonest spelling."""
    rows = store.query(_SKILL_COUNTS.format(where=where, limit=2 * LARGEST))
    spellings = {row["name"]: row["spelling"] for row in rows}
    each_once = "arrayJoin(arrayDistinct(arrayMap(skill -> lower(skill), skills)))"
    groups = grouped(store, each_once, where, tuple(spellings)) if spellings else []
    return [replace(group, name=spellings[group.name]) for group in groups]
