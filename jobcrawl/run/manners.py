"""What a spider tells the engine about how the other side is to be treated."""

from dataclasses import dataclass, field
from typing import Literal

from jobcrawl.signing import Signer, unsigned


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
