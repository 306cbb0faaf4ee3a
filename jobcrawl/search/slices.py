"""The planner's state. Each request carries its own, so the queue of requests is the whole plan."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from struct import pack, unpack
from typing import Any, Literal, Self
from zlib import crc32

import orjson

Trust = Literal["joins", "singles", "useless"]

TURNS = 100_000
YIELD_STEPS = 4


@dataclass(kw_only=True)
class Slice:
    """A part of a search, and the page of it that is asked for next."""

    keyword: str
    city: str
    where: dict[str, list[str]] = field(default_factory=dict)  # codes by filter
    page: int = 1
    served: int = 0  # rows on its earlier pages
    seen: str = ""  # their ids, packed
    distinct: int = 0
    top: int = 0  # a hash of its first page
    count: int = 0  # as its first page gave it
    is_exact: bool = False  # the board did not stop counting
    is_ignored: bool = False  # its rows are those of some other search
    size: float = 0  # how many rows it is expected to hold; 0 for a whole search

    trust: dict[str, Trust] = field(default_factory=dict)  # how each filter was seen to behave
    sample: dict[str, dict[str, int]] = field(default_factory=dict)  # rows by filter and code, "" for none
    shown: dict[str, list[str]] = field(default_factory=dict)  # codes that its own rows surely have

    by: str = ""  # the filter that cut it from its parent
    is_lossy: bool = False  # that filter, or one before it, misses rows
    awaited: list[str] = field(default_factory=list)  # codes of `by` that its rows have yet to show
    split: "Split | None" = None  # the split that goes on once this slice's size is known
    mops_up: bool = False  # it could not be split without loss, so it is read to the cap

    turn: int = 0  # about how many requests of its search come before it
    worth: float = 1  # the share of a full page that is expected to be new

    @property
    def priority(self) -> int:
        """The fullest pages first, and among them each keyword and city in turn."""
        return round(self.worth * YIELD_STEPS) * TURNS - min(self.turn, TURNS - 1)

    @property
    def key(self) -> str:
        # What is left of the split belongs to it: to drop the request as a repeat would drop that too.
        rest = self.split and [self.split.parent.where, self.split.left]
        identity = [self.keyword, self.city, self.where, self.page, self.trust, self.mops_up, rest]
        return blake2b(orjson.dumps(identity, option=orjson.OPT_SORT_KEYS), digest_size=12).hexdigest()

    @property
    def expects_rows(self) -> bool:
        if self.page > 1:
            return self.served < self.count
        return not self.by or bool(self.awaited) or self.size >= 1

    def after(self, ids: list[str]) -> Self:
        """The slice once a page with these rows is read."""
        seen = self._hashes().union(crc32(job_id.encode()) for job_id in ids)
        packed = b64encode(pack(f"<{len(seen)}I", *seen)).decode()
        served = self.served + len(ids)
        return replace(
            self, page=self.page + 1, turn=self.turn + 1, served=served, seen=packed, distinct=len(seen)
        )

    def rows_within(self, count: int, ids: list[str]) -> int:
        """How many of a page's first rows bring the slice to `count` distinct ones."""
        seen = self._hashes()
        for rank, job_id in enumerate(ids):
            if len(seen) >= count:
                return rank
            seen.add(crc32((job_id or str(rank)).encode()))
        return len(ids)

    def _hashes(self) -> set[int]:
        return set(unpack(f"<{self.distinct}I", b64decode(self.seen)))

    def joined(self, separator: str) -> dict[str, str]:
        return {name: separator.join(codes) for name, codes in self.where.items()}

    def to_json(self) -> dict[str, Any]:
        return orjson.loads(orjson.dumps(self))

    @classmethod
    def from_json(cls, state: dict[str, Any]) -> Self:
        part = cls(**state)
        if split := state["split"]:
            part.split = replace(Split(**split), parent=cls.from_json(split["parent"]))
        return part


@dataclass(kw_only=True)
class Split:
    """A capped slice whose parts are asked for one after another, so that each tells the size of the next."""

    parent: Slice
    left: list[str]  # codes not yet asked for
    turn: int  # of the next part
    counted: float = 0  # rows in the parts so far
    covered: float = 0  # the share of the parent that they were expected to be
    is_exact: bool = True  # `counted` has each row once
