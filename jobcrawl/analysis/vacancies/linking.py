"""Links what is new or changed in the store, a bounded lot at a time. Any step may be repeated or raced."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields

from jobcrawl.analysis.vacancies import blocking
from jobcrawl.analysis.vacancies.blocking import Block, Ref
from jobcrawl.analysis.vacancies.grouping import Vacancies
from jobcrawl.analysis.vacancies.matching import Advert
from jobcrawl.history.lookups import unlinked, unlinked_among
from jobcrawl.store.connect import Store

LOT = 20_000  # postings held at once

_COLUMNS = ", ".join(field.name for field in fields(Advert) if field.name != "first_at")
_ADVERTS = f"SELECT {_COLUMNS} FROM jobs WHERE board = %(board)s AND job_id IN %(job_ids)s"

Adverts = dict[tuple[str, str], Advert]  # by board and job id


def link_vacancies(store: Store) -> int:
    """Returns how many postings got another `vacancy_id`."""
    return _link_lots(store, unlinked(store, LOT))


def link_early(store: Store, board: str, job_ids: list[str]) -> None:
    """Links postings that a crawl has just written, so that less is left for its end."""
    _link_lots(store, unlinked_among(store, board, job_ids))


def _link_lots(store: Store, lots: Iterable[tuple[str, list[str]]]) -> int:
    moved = 0
    for board, job_ids in lots:
        with store.session():
            # Filing comes before looking, so of two workers at least one sees the other's postings.
            blocking.index_lot(store, board, job_ids)
            looked_at = time.time_ns()
            for blocks in _portions(blocking.blocks_of_lot(store, board)):
                moved += _link(store, blocks, looked_at)
                looked_at += 1  # a later portion may move a posting again
    return moved


def _portions(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Runs of blocks that name about LOT postings, the oldest first."""
    portion: list[Block] = []
    named: set[Ref] = set()
    for block in sorted(blocks):
        portion.append(block)
        named.update(block.fresh, block.candidates)
        if len(named) >= LOT:
            yield portion
            portion, named = [], set()
    if portion:
        yield portion


def _link(store: Store, blocks: list[Block], looked_at: int) -> int:
    adverts: Adverts = {}
    _load(store, {ref for block in blocks for ref in block.fresh + block.candidates}, adverts)
    _load(store, blocking.members_of(store, {advert.vacancy_id for advert in adverts.values()}), adverts)
    vacancies = Vacancies(adverts.values())
    for block in blocks:
        vacancies.introduce(*([adverts[ref.board, ref.job_id] for ref in refs] for refs in block))
    moved = vacancies.regroup()
    if moved:
        blocking.index_members(store, moved)
        # Dated by the look and not by the write, so that the worker who saw more prevails over a slower one.
        store.link(((advert.board, advert.job_id, advert.vacancy_id) for advert in moved), looked_at)
    return len(moved)


def _load(store: Store, refs: set[Ref], adverts: Adverts) -> None:
    missing: dict[str, dict[str, int]] = defaultdict(dict)
    for first_at, board, job_id in sorted(refs):
        if (board, job_id) not in adverts:
            missing[board].setdefault(job_id, first_at)
    for board, times in missing.items():
        for row in store.query(_ADVERTS, {"board": board, "job_ids": tuple(times)}):
            adverts[board, row["job_id"]] = Advert(first_at=times[row["job_id"]], **row)
