"""Moves postings between vacancies. Two vacancies of several postings never merge, so their ids last."""

import zlib
from collections import defaultdict

from jobcrawl.analysis.vacancies.blocking import CROWD, Block, Ref
from jobcrawl.analysis.vacancies.matching import Advert, contradict, kept_apart, likeness


class Vacancies:
    def __init__(self, adverts: dict[Ref, Advert]) -> None:
        self.adverts = adverts
        self.moves: dict[Ref, str] = {}
        self.members: dict[str, list[Advert]] = defaultdict(list)
        for ref in sorted(adverts):
            self.members[adverts[ref].vacancy_id].append(adverts[ref])

    def regroup(self, blocks: list[Block]) -> dict[Ref, str]:
        """The new vacancy id of each posting that gets one."""
        neighbours: dict[Ref, set[Ref]] = defaultdict(set)
        for block in blocks:
            for ref in block.fresh:
                neighbours[ref].update(block.candidates)
            for ref in block.candidates:
                neighbours[ref].update(block.fresh[:CROWD])
        fresh = {ref for block in blocks for ref in block.fresh}
        at_odds = [(count, ref in fresh, ref) for ref in self.adverts if (count := self._contradictions(ref))]
        for *_, ref in sorted(at_odds, reverse=True):
            if self._contradictions(ref):
                self._leave(ref)
        for ref in sorted(neighbours):
            if self._is_alone(ref):
                self._join_likeliest(ref, neighbours[ref] - {ref})
        return self.moves

    def _contradictions(self, ref: Ref) -> int:
        advert = self.adverts[ref]
        return sum(
            contradict(advert, other) for other in self._oldest(advert.vacancy_id) if other is not advert
        )

    def _leave(self, ref: Ref) -> None:
        advert = self.adverts[ref]
        # The posting's plain id may be the one that those it leaves go on using.
        occasion = zlib.crc32(f"{advert.vacancy_id}{advert.city}{advert.title}{advert.description}".encode())
        self._move(ref, f"{ref.board}:{ref.job_id}:{occasion:08x}")

    def _join_likeliest(self, ref: Ref, neighbours: set[Ref]) -> None:
        advert = self.adverts[ref]
        scores: dict[str, float] = {}
        for neighbour in sorted(neighbours):
            other = self.adverts[neighbour]
            # Of two lone postings the younger moves, so that two workers never swap their ids.
            may_join = neighbour < ref or not self._is_alone(neighbour)
            if may_join and other.vacancy_id not in scores and (score := likeness(advert, other)):
                scores[other.vacancy_id] = score
        for vacancy_id in sorted(scores, key=scores.__getitem__, reverse=True):
            # Asking every member keeps a vague posting from chaining two jobs together.
            if not any(kept_apart(advert, member) for member in self._oldest(vacancy_id)):
                self._move(ref, vacancy_id)
                return

    def _oldest(self, vacancy_id: str) -> list[Advert]:
        return self.members[vacancy_id][:CROWD]

    def _is_alone(self, ref: Ref) -> bool:
        return len(self.members[self.adverts[ref].vacancy_id]) == 1

    def _move(self, ref: Ref, vacancy_id: str) -> None:
        advert = self.adverts[ref]
        self.members[advert.vacancy_id].remove(advert)
        self.members[vacancy_id].append(advert)
        advert.vacancy_id = self.moves[ref] = vacancy_id
