"""Made-up postings and employers, in a form that belongs to no one board."""

from dataclasses import dataclass
from datetime import datetime

from jobcrawl.sandbox.shares import RATES
from jobcrawl.sandbox.wording import Industry, Role


@dataclass(frozen=True, slots=True, kw_only=True)
class Employer:
    number: int
    brand: str
    legal_name: str
    headcount: int
    stage: str
    ownership: str
    industries: tuple[Industry, ...]
    benefits: tuple[str, ...]
    openness: float  # from 0 to 1; the least open leave their size and stage blank


@dataclass(frozen=True, slots=True, kw_only=True)
class Posting:
    board: str
    job_id: str
    vacancy: int  # equal for the postings of one vacancy on several boards
    keywords: frozenset[str]  # case-folded
    role: Role
    title: str
    employer: Employer
    company: str  # as this board shows it
    city: str
    district: str
    publishing_city: str  # 51job finds a posting under this city too
    salary_min: int  # yuan per period
    salary_max: int
    salary_period: str  # month, year or day; "" when pay is not disclosed
    salary_months: int
    experience: str
    education: str
    employment: str  # one of items.EMPLOYMENT
    is_agency: bool
    is_boosted: bool  # 51job lifts it to page 1 as an advertisement
    skills: tuple[str, ...]
    description: str
    published_at: datetime
    refreshed_at: datetime
    rank: float  # its place by relevance

    @property
    def extra_months(self) -> str:
        return f"·{self.salary_months}薪" if self.salary_months > 12 else ""

    @property
    def shows_stage(self) -> bool:
        return self.employer.openness >= RATES[self.board].no_stage

    def size_band(self, bands: dict[int, tuple[str, str]]) -> tuple[str, str]:
        """The employer's code and name among `bands`, keyed by least headcount; blank if it is hidden."""
        if self.employer.openness < RATES[self.board].no_size:
            return "", ""
        return bands[max(least for least in bands if least <= self.employer.headcount)]

    def pays_within(self, low: float, high: float) -> bool:
        """Whether its monthly range touches this one. Daily and undisclosed pay touch none."""
        months = {"month": 1, "year": 12}.get(self.salary_period)
        return months is not None and self.salary_min <= high * months and self.salary_max >= low * months
