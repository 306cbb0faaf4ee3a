"""What the imitated boards list, and the ways in which it changes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from jobcrawl import clock
from jobcrawl.sandbox.inventor import Inventor
from jobcrawl.sandbox.postings import Posting
from jobcrawl.sandbox.shares import BOARDS, CITIES
from jobcrawl.search.cities import NATIONWIDE, find_city

TEN_CITIES = tuple(CITIES)
MEAN_AGE_DAYS = 10


@dataclass
class Changes:
    """The postings that `advance` touched, as they are afterwards."""

    added: list[Posting] = field(default_factory=list)
    edited: list[Posting] = field(default_factory=list)
    removed: list[Posting] = field(default_factory=list)
    restored: list[Posting] = field(default_factory=list)
    redated: list[Posting] = field(default_factory=list)


class Market:
    """`size` postings on each board, or as many as a dict by board says; the same for the same seed.

    A market's only keyword finds all of it; several overlap, and an empty keyword finds everything.
    `shared` is the fraction of a board's postings that may repeat a vacancy from another board.
    The market's clock starts `days_ago` behind jobcrawl.clock, and `advance` moves it on.
    """

    def __init__(
        self,
        seed: int = 0,
        size: int | dict[str, int] = 100,
        cities: Iterable[str] = ("上海",),
        keywords: Iterable[str] = ("python",),
        *,
        shared: float = 0.2,
        days_ago: float = 0,
    ) -> None:
        sizes = {board: size if isinstance(size, int) else size.get(board, 0) for board in BOARDS}
        self.cities = [find_city(city).name for city in cities]
        self.keywords = [keyword.casefold() for keyword in keywords]
        self.shared = shared
        self.days_ago = days_ago
        self.version = 0  # rises with each change, so that searches can be remembered until then
        self._inventor = Inventor(seed, self.cities, self.keywords, sizes)
        self._random = self._inventor.random
        self._listed: dict[str, dict[str, Posting]] = {board: {} for board in BOARDS}
        self._removed: dict[str, dict[str, Posting]] = {board: {} for board in BOARDS}
        self._to_copy: dict[str, list[Posting]] = {board: [] for board in BOARDS}
        newest = self.now - timedelta(hours=1)
        for board in BOARDS:
            for _ in range(sizes[board]):
                age = timedelta(seconds=int(self._random.expovariate(1 / MEAN_AGE_DAYS) * 86400))
                self._put(self._invent(board, newest - age))

    @property
    def now(self) -> datetime:
        return (clock.now() - timedelta(days=self.days_ago)).replace(microsecond=0)

    def postings(self, board: str, keyword: str = "", city: str = "") -> list[Posting]:
        """Everything that a search matches, with no cap."""
        name = find_city(city).name if city else NATIONWIDE.name
        return [
            posting
            for posting in list(self._listed[board].values())
            if (not keyword or keyword.casefold() in posting.keywords)
            and name in (NATIONWIDE.name, posting.city, posting.publishing_city)
        ]

    def removed(self, board: str) -> list[Posting]:
        return list(self._removed[board].values())

    def find(self, board: str, job_id: str) -> Posting | None:
        """The posting, listed or removed."""
        return self._listed[board].get(job_id) or self._removed[board].get(job_id)

    def is_listed(self, posting: Posting) -> bool:
        return posting.job_id in self._listed[posting.board]

    def add(self, board: str, count: int = 1, **fields: Any) -> list[Posting]:
        """New postings, dated now. `fields` are those of Posting."""
        return [
            self._put(replace(self._inventor.posting(board, self.now, fields.get("city", "")), **fields))
            for _ in range(count)
        ]

    def edit(self, posting: Posting, **fields: Any) -> Posting:
        """Sets fields and re-dates it. By default its pay rises or, if it has none, its title changes."""
        current = self._listed[posting.board][posting.job_id]
        return self._put(replace(replace(current, refreshed_at=self.now), **(fields or _some_edit(current))))

    def redate(self, posting: Posting, at: datetime | None = None) -> Posting:
        return self.edit(posting, refreshed_at=at or self.now)

    def remove(self, posting: Posting) -> Posting:
        removed = self._listed[posting.board].pop(posting.job_id)
        self._removed[posting.board][posting.job_id] = removed
        self.version += 1
        return removed

    def restore(self, posting: Posting) -> Posting:
        return self.redate(self._put(self._removed[posting.board].pop(posting.job_id)))

    def advance(
        self,
        days: float,
        *,
        added: float = 0.08,
        edited: float = 0.04,
        removed: float = 0.06,
        restored: float = 0.1,
        redated: float = 0.3,
    ) -> Changes:
        """Lets `days` pass, with changes dated within them and no posting changed twice.

        Each figure is a fraction of a board's listed postings, but `restored` is one of its removed postings.
        """
        self.days_ago -= days
        self.version += 1
        now, changes = self.now, Changes()

        def moment() -> datetime:
            return now - timedelta(seconds=int(self._random.random() * days * 86400))

        for board in BOARDS:
            listed, gone = self.postings(board), self.removed(board)
            size = len(listed)
            self._random.shuffle(listed)
            for posting in _take(listed, size * removed):
                changes.removed.append(self.remove(posting))
            for posting in _take(listed, size * edited):
                changes.edited.append(self.redate(self.edit(posting), moment()))
            for posting in _take(listed, size * redated):
                changes.redated.append(self.redate(posting, moment()))
            for posting in self._random.sample(gone, round(len(gone) * restored)):
                changes.restored.append(self.redate(self.restore(posting), moment()))
            changes.added += [self._put(self._invent(board, moment())) for _ in range(round(size * added))]
        return changes

    def _invent(self, board: str, at: datetime) -> Posting:
        if self._to_copy[board] and self._random.random() < self.shared:
            return self._inventor.copy(self._to_copy[board].pop(), board, at)
        posting = self._inventor.posting(board, at)
        if board == "51job" and (peculiar := self._inventor.with_51job_habits(posting)) is not posting:
            return peculiar
        for other in BOARDS:
            # BOSS shows no posting without pay: there it is the sign of a lost session.
            if other != board and posting.salary_period and self._random.random() < self.shared:
                self._to_copy[other].append(posting)
        return posting

    def _put(self, posting: Posting) -> Posting:
        self._listed[posting.board][posting.job_id] = posting
        self.version += 1
        return posting


def _take(postings: list[Posting], count: float) -> list[Posting]:
    return [postings.pop() for _ in range(min(round(count), len(postings)))]


def _some_edit(posting: Posting) -> dict[str, Any]:
    if step := {"day": 20, "month": 1000, "year": 10_000}.get(posting.salary_period):
        return {"salary_min": posting.salary_min + step, "salary_max": posting.salary_max + step}
    return {"title": f"急聘{posting.title}"}
