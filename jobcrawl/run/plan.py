"""What a spider tells the engine: what is asked for, and how the other side is to be treated."""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Literal

import orjson

from jobcrawl.signing import Signer, unsigned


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


@dataclass(frozen=True, kw_only=True)
class Manners:
    delay: tuple[float, float]  # seconds between requests, drawn from this range
    daily_budget: int = 0
    notice: str = ""  # what the operator must agree to first
    signer: Signer = unsigned
    transport: Literal["http", "browser"] = "http"
    browser_page: str = ""  # the page from whose tab the browser sends requests
    sign_in_page: str = ""  # set where results need a sign-in
    sign_in_cookie: str = ""  # the cookie that signing in sets
    cookie_headers: dict[str, str] = field(default_factory=dict)  # header: the cookie the page copies into it
    is_board: bool = True  # False: JOBCRAWL_BASE_URL does not apply, and each host has its own pace
