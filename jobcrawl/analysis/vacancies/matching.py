"""The rules that say whether two postings advertise one vacancy."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rapidfuzz.distance import LCSseq

from jobcrawl.analysis.vacancies.employers import Employer, read_employer
from jobcrawl.analysis.vacancies.titles import Title, read_title

# Shares of the shorter description that recur, in order, in the longer one.
COPIED = 0.85
REWORDED = 0.6
# Lengths of a description, in characters.
TELLING = 30  # a shorter one counts as missing
DISTINCTIVE = 150  # enough to identify an employer whose name does not
COMPARED = 2000  # the comparison is quadratic
EXPERIENCE_SLACK = 2  # years; the boards offer different bands

_WORD = re.compile(r"[a-z]+|[^\W\d]")


@dataclass(kw_only=True, eq=False)
class Advert:
    """The `jobs` columns that the rules read."""

    first_at: int  # first_seen, to the nanosecond
    board: str
    job_id: str
    title: str
    company: str
    city: str
    district: str
    monthly_min: float | None
    monthly_max: float | None
    experience_min: int | None
    education: str
    employment: str
    is_agency: bool
    description: str
    vacancy_id: str

    def __lt__(self, other: "Advert") -> bool:
        """The oldest first, alike for every worker."""
        return (self.first_at, self.board, self.job_id) < (other.first_at, other.board, other.job_id)

    @cached_property
    def job(self) -> Title:
        return read_title(self.title)

    @cached_property
    def employer(self) -> Employer:
        return read_employer(self.company)


def contradict(a: Advert, b: Advert) -> bool:
    """Whether the two cannot be one vacancy, whatever else they share."""
    if a.city != b.city or a.job.contradicts(b.job):
        return True
    overlap = text_overlap(a, b)
    return overlap is not None and overlap < REWORDED


def kept_apart(a: Advert, b: Advert) -> bool:
    """Whether one may not join the other. Only a contradiction splits a vacancy: a pay rise does not."""
    if pays_less(a, b) or pays_less(b, a) or contracts_differ(a, b) or firms_differ(a, b):
        return True
    return contradict(a, b) or (text_overlap(a, b) is None and not listings_agree(a, b))


def likeness(a: Advert, b: Advert) -> float:
    """The evidence that two postings, unless kept apart, are one vacancy. It is 0 if there is too little."""
    if a.job.has_role_of(b.job) and a.employer.is_same(b.employer):
        overlap = text_overlap(a, b)
        return 1 + same_terms(a, b) if overlap is None else 3 + overlap
    if firms_differ(a, b) or a.job.contradicts(b.job):
        return 0
    overlap = text_overlap(a, b, TELLING if a.employer.resembles(b.employer) else DISTINCTIVE) or 0
    return 2 + overlap if overlap >= COPIED and not may_be_boilerplate(a, b) else 0


def may_be_boilerplate(a: Advert, b: Advert) -> bool:
    """An agency's text that is silent about the role cannot show that 会计 and 成本会计 are one job."""
    if not (a.is_agency or b.is_agency) or a.job.has_role_of(b.job):
        return False
    shared = a.job.role & b.job.role
    return len(shared.intersection(words_of(a.description))) <= len(shared) / 2


def firms_differ(a: Advert, b: Advert) -> bool:
    """A brand need not resemble its legal name on another board. Other unlike names only share a template."""
    ours, theirs = a.employer, b.employer
    if ours.is_hidden or theirs.is_hidden or ours.resembles(theirs):
        return False
    return a.board == b.board or (ours.is_legal_name and theirs.is_legal_name)


def contracts_differ(a: Advert, b: Advert) -> bool:
    kinds = {a.employment, b.employment} - {""}
    return len(kinds) == 2 and kinds != {"full_time", "campus"}


def listings_agree(a: Advert, b: Advert) -> bool:
    """What stands in for descriptions."""
    if a.board == b.board:
        # A large employer has many openings under one title: only the terms tell a repost from the next one.
        return (
            same_terms(a, b)
            and a.employer.name == b.employer.name
            and len({a.district, b.district} - {""}) < 2
        )
    if not (a.experience_min and b.experience_min):
        return True
    return abs(a.experience_min - b.experience_min) <= EXPERIENCE_SLACK


def same_terms(a: Advert, b: Advert) -> bool:
    return (
        (a.monthly_min, a.monthly_max) == (b.monthly_min, b.monthly_max)
        and a.experience_min == b.experience_min
        and a.education == b.education
    )


def pays_less(a: Advert, b: Advert) -> bool:
    if a.monthly_max is None or b.monthly_min is None:
        return False
    return (
        a.monthly_max <= b.monthly_min and a.monthly_min != b.monthly_min and a.monthly_max != b.monthly_max
    )


def text_overlap(a: Advert, b: Advert, least_length: int = TELLING) -> float | None:
    """None if either description is missing or too short."""
    if min(len(a.description), len(b.description)) < least_length:
        return None
    if a.description == b.description:
        return 1
    ours, theirs = words_of(a.description), words_of(b.description)
    return LCSseq.similarity(ours, theirs) / max(min(len(ours), len(theirs)), 1)


@lru_cache(maxsize=1000)
def words_of(description: str) -> list[str]:
    """Whole words, as any two English texts share most of their letters; no numbering or punctuation."""
    return _WORD.findall(description[:COMPARED].lower())
