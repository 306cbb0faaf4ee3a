"""A search as the engine knows it, and what makes two the same."""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Literal

import orjson


@dataclass(frozen=True, kw_only=True)
class Search:
    """Validated arguments in canonical form: order, spelling and letter case no longer tell two apart."""

    scope: dict[str, str]  # the arguments that decide which postings are asked for
    options: dict[str, str] = field(default_factory=dict)  # those that make another run of the same search
    since: datetime | Literal["last"] | None = None
    is_census: bool = True  # False where results are a sample, so that absence closes nothing
    max_requests: int | None = None  # of this process
    fresh: bool = False
    max_queued: int | None = None  # of the whole run; requests past it are counted as `pages_left`
    by_level: bool = False  # no request starts until all of a higher priority are done

    @property
    def arguments(self) -> dict[str, str]:
        return self.scope | self.options

    def search_id(self, board: str) -> str:
        return _digest(board, self.scope)

    def checkpoint_id(self, board: str) -> str:
        return _digest(board, self.arguments)


def _digest(board: str, arguments: dict[str, str]) -> str:
    return sha256(orjson.dumps([board, arguments], option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]
