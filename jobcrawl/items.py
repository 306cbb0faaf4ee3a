"""What flows from the spiders to the store. Unknown text is "", an unknown number or time is None."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Outcome = Literal["complete", "partial", "out_of_budget", "interrupted", "refused", "failed", "suspect"]
FINISHED: tuple[Outcome, ...] = ("complete", "partial", "suspect")
WENT_WRONG: tuple[Outcome, ...] = ("refused", "failed", "suspect")

EDUCATION = ("any", "junior_high", "high_school", "associate", "bachelor", "master", "doctorate")
EMPLOYMENT = ("full_time", "part_time", "internship", "campus")


@dataclass(slots=True, kw_only=True)
class RawPosting:
    """A posting in the board's own words. These fields are the allow-list: nothing else leaves a spider."""

    board: str
    job_id: str
    url: str
    title: str
    company: str = ""
    company_id: str = ""
    place: str = ""  # 上海·浦东
    salary: str = ""
    experience: str = ""
    education: str = ""
    employment: str = ""
    is_agency: bool = False
    is_ad: bool = False
    skills: list[str] = field(default_factory=list)
    benefits: list[str] = field(default_factory=list)
    description: str = ""
    refreshed: str = ""
    company_size: str = ""
    company_industry: str = ""
    company_stage: str = ""  # funding stage or ownership
    keyword: str = ""  # of the search that found it
    is_closed: bool = False  # the board says so
    digest: int = 0  # 63 bits over the list row; a detail carries the digest of the row it was fetched for
    is_detail: bool = False
    detail_follows: bool = False


@dataclass(slots=True, kw_only=True)
class Posting:
    """A clean posting, as feeds show it: the `jobs` columns up to `refreshed_at`."""

    board: str
    job_id: str
    url: str = ""
    title: str = ""
    company: str = ""
    company_id: str = ""
    city: str = ""
    district: str = ""
    salary_text: str = ""
    salary_min: float | None = None
    salary_max: float | None = None
    salary_period: str = ""
    salary_months: int | None = None
    currency: str = ""
    monthly_min: float | None = None
    monthly_max: float | None = None
    experience_min: int | None = None
    experience_max: int | None = None
    education: str = ""
    employment: str = ""
    is_agency: bool = False
    is_ad: bool = False
    skills: list[str] = field(default_factory=list)
    benefits: list[str] = field(default_factory=list)
    description: str = ""
    refreshed_at: datetime | None = None


@dataclass(slots=True, kw_only=True)
class Sighting(Posting):
    """A clean posting with the rest of what its RawPosting said."""

    company_size: str = ""
    company_industry: str = ""
    company_stage: str = ""
    keyword: str = ""
    is_closed: bool = False
    digest: int = 0
    is_detail: bool = False
    detail_follows: bool = False


@dataclass(slots=True, kw_only=True)
class CompanyProfile:
    """What only a detail request tells about a company. An empty one still means "fetched"."""

    board: str
    company_id: str
    profile: str = ""
    address: str = ""


@dataclass(slots=True, kw_only=True)
class Page:
    """A page of an employer's site."""

    url: str
    title: str = ""
    text: str = ""
    depth: int = 0
    status: int | None = None
    error: str = ""


class Tally(Counter[str]):
    """Counts that a callback adds to its run. They are added once, however often the request is repeated.

    Any count whose name is in GAPS makes the run `partial`.
    """


GAPS = {
    "slices_capped": "Slices that stayed at the board's result cap",
    "slices_short": "Slices that came up short of the board's own count",
    "searches_ignored": "Searches that were answered with postings that do not match them",
    "rows_unreadable": "Rows that could not be read",
    "pages_left": "Pages that were left out at max_pages",
    "pages_unread": "Pages that could not be read",
}


@dataclass(slots=True, kw_only=True)
class RunRecord:
    """A row of `runs`. It is written when a run starts, and again whenever it stops."""

    run_id: str
    board: str
    search_id: str  # equal for runs that ask for the same postings, whatever their `details` and `since`
    arguments: dict[str, str]  # as they would be typed after -a, in canonical form
    kind: Literal["full", "refresh"] = "full"
    is_census: bool = True  # False where results are a sample, so that absence closes nothing
    is_baseline: bool = False
    since: datetime | None = None
    started_at: datetime
    finished_at: datetime | None = None
    outcome: Outcome = "interrupted"
    cause: str = ""
    remedy: str = ""
    requests: int = 0
    postings: int = 0
    new_postings: int = 0
    closed_postings: int = 0
    counts: dict[str, int] = field(default_factory=dict)  # the sum of its tallies


def spelt_out(arguments: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in arguments.items())


def asked(record: RunRecord) -> str:
    """The run's search, as it would be typed."""
    return f"{record.board} {spelt_out(record.arguments)}"


@dataclass(slots=True, kw_only=True)
class Batch:
    """Rows that are written together. Writing the same batch twice is harmless."""

    run: RunRecord
    at: datetime
    made_up: bool  # the rows came from the sandbox
    rows: list[Sighting | CompanyProfile | Page]
