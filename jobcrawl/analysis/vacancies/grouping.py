"""Moves postings between vacancies. Two vacancies of several postings never merge, so their ids last."""

import zlib
from collections import defaultdict
from collections.abc import Iterable

from jobcrawl.analysis.vacancies.blocking import CROWD
from jobcrawl.analysis.vacancies.matching import Advert, contradict, kept_apart, likeness


class Vacancies:
    def __init__(self, adverts: Iterable[Advert]) -> None:
        self._adverts = sorted(adverts)
        self._members: dict[str, list[Advert]] = defaultdict(list)
        self._candidates: dict[Advert, set[Advert]] = defaultdict(set)
        self._fresh: set[Advert] = set()
        self._moved: set[Advert] = set()
        for advert in self._adverts:
            self._members[advert.vacancy_id].append(advert)

    def introduce(self, fresh: list[Advert], candidates: list[Advert]) -> None:
        self._fresh.update(fresh)
        for advert in fresh:
            self._candidates[advert].update(candidates)
        for advert in candidates:
            self._candidates[advert].update(fresh[:CROWD])

    def regroup(self) -> set[Advert]:
        """Changes `vacancy_id` where it is due, and returns those postings."""
        # The first to leave is the one most at odds with the rest, or else the edited one, or the youngest.
        at_odds = [(count, a in self._fresh, a) for a in self._adverts if (count := self._contradictions(a))]
        for *_, advert in sorted(at_odds, reverse=True):
            if self._contradictions(advert):
                self._leave(advert)
        for advert in self._adverts:
            if self._is_alone(advert):
                self._join_likeliest(advert)
        return self._moved

    def _contradictions(self, advert: Advert) -> int:
        return sum(
            contradict(advert, other) for other in self._oldest(advert.vacancy_id) if other is not advert
        )

    def _leave(self, advert: Advert) -> None:
        # The posting's plain id may be the one that those it leaves go on using.
        occasion = zlib.crc32(f"{advert.vacancy_id}{advert.city}{advert.title}{advert.description}".encode())
        self._move(advert, f"{advert.board}:{advert.job_id}:{occasion:08x}")

    def _join_likeliest(self, advert: Advert) -> None:
        scores: dict[str, float] = {}
        for other in sorted(self._candidates[advert]):
            # Of two lone postings the younger moves, so that two workers never swap their ids.
            may_join = other < advert or not self._is_alone(other)
            if may_join and other.vacancy_id not in scores and (score := likeness(advert, other)):
                scores[other.vacancy_id] = score
        for vacancy_id in sorted(scores, key=scores.__getitem__, reverse=True):
            # Asking every member keeps a vague posting from chaining two jobs together.
            if not any(kept_apart(advert, member) for member in self._oldest(vacancy_id)):
                self._move(advert, vacancy_id)
                return

    def _oldest(self, vacancy_id: str) -> list[Advert]:
        return self._members[vacancy_id][:CROWD]

    def _is_alone(self, advert: Advert) -> bool:
        return len(self._members[advert.vacancy_id]) == 1

    def _move(self, advert: Advert, vacancy_id: str) -> None:
        self._members[advert.vacancy_id].remove(advert)
        self._members[vacancy_id].append(advert)
        advert.vacancy_id = vacancy_id
        self._moved.add(advert)
