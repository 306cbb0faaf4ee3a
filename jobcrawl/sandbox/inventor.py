"""Draws employers and postings from the measured shares."""

from dataclasses import replace
from datetime import datetime
from functools import cache
from hashlib import sha256
from itertools import count
from random import Random
from typing import Any

from jobcrawl.sandbox import shares, wording
from jobcrawl.sandbox.postings import Employer, Posting
from jobcrawl.sandbox.shares import INTERN, RATES, Shares
from jobcrawl.search.cities import find_city

INDUSTRY = shares.by_board(wording.INDUSTRIES)
POSTINGS_PER_EMPLOYER = 2.5
BOSS_NAME_LENGTH = 12


class Inventor:
    def __init__(self, seed: int, cities: list[str], keywords: list[str], sizes: dict[str, int]) -> None:
        self.random = Random(seed)
        self.numbers = count(seed % 800 * 1_000_000)
        self.cities = Shares({city: shares.CITIES.get(city, shares.OTHER_CITY)[0] for city in cities})
        self.keywords = keywords
        self.sizes = sizes
        self.employers: dict[tuple[str, int], Employer] = {}

    def posting(self, board: str, at: datetime, city: str = "") -> Posting:
        random, rates = self.random, RATES[board]
        city = city or self.cities.draw(random)
        keyword = random.choice(self.keywords)
        role = roles_for(keyword).draw(random)
        employer = self.employer(board, city)
        experience = shares.EXPERIENCE[board].draw(random)
        education = shares.EDUCATION[board].draw(random)
        skills = tuple(
            skill for place, skill in enumerate(role.skills.split()) if random.random() < 2 / (place + 2)
        )
        title = random.choice(wording.LEVELS.get(experience, ("",))) + random.choice(role.titles.split())
        product = random.choice(wording.PRODUCTS)
        number = next(self.numbers)
        return Posting(
            board=board,
            job_id=job_id(board, number, employer),
            vacancy=number,
            keywords=frozenset([keyword, *self.other_keywords(role)]),
            role=role,
            title=title + ("实习生" if experience == INTERN else f"（{product}）" * (random.random() < 0.5)),
            employer=employer,
            company=self.company(board, employer),
            city=city,
            district=self.district(board, city),
            publishing_city=city,
            **self.pay(board, role, city, experience, education),
            experience="在校/应届" if experience == INTERN else experience,
            education=education,
            employment="internship" if experience == INTERN else self.employment(experience),
            is_agency=random.random() < rates.agency,
            is_boosted=random.random() < 0.006,
            skills=skills,
            description=self.description(product, skills),
            published_at=at,
            refreshed_at=at,
            rank=random.random(),
        )

    def other_keywords(self, role: wording.Role) -> list[str]:
        """The boards match loosely: a keyword also finds some postings that have little to do with it."""
        return [
            keyword
            for keyword in self.keywords
            if self.random.random() < (0.4 if role in roles_for(keyword).values else 0.05)
        ]

    def copy(self, original: Posting, board: str, at: datetime) -> Posting:
        """The same vacancy as another board shows it."""
        random, rates = self.random, RATES[board]
        return replace(
            original,
            board=board,
            job_id=job_id(board, next(self.numbers), original.employer),
            company=self.company(board, original.employer),
            district=original.district if random.random() >= rates.no_district else "",
            is_agency=original.is_agency and rates.agency > 0,
            published_at=at,
            refreshed_at=at,
            rank=random.random(),
        )

    def with_51job_habits(self, posting: Posting) -> Posting:
        """Some are published in one city for work in another, and some give their pay by the year."""
        chance = self.random.random()
        if chance < 0.09:
            cities = self.cities.values if len(self.cities.values) > 1 else list(shares.CITIES)
            other = self.random.choice([city for city in cities if city != posting.city])
            if chance < 0.045:
                return replace(posting, publishing_city=other)
            return replace(posting, city=other, district=self.district("51job", other))
        if chance > 0.95 and posting.salary_period == "month":
            low, high = (round(pay * 12, -4) for pay in (posting.salary_min, posting.salary_max))
            return replace(posting, salary_min=low, salary_max=high, salary_period="year", salary_months=12)
        return posting

    def district(self, board: str, city: str) -> str:
        is_given = self.random.random() >= RATES[board].no_district
        return districts_of(city).draw(self.random) if is_given else ""

    def employer(self, board: str, city: str) -> Employer:
        random = self.random
        # The power gives a few employers many postings and most of them one or two.
        key = board, int(random.random() ** 1.6 * max(self.sizes[board] / POSTINGS_PER_EMPLOYER, 20))
        if key not in self.employers:
            brand = f"{brand_name(len(self.employers))}虚构{random.choice(wording.TRADES)}"
            self.employers[key] = Employer(
                number=next(self.numbers),
                brand=brand,
                legal_name=f"{city}{brand}{random.choice(('有限公司', '有限公司', '股份有限公司'))}",
                headcount=shares.HEADCOUNT[board].draw(random),
                stage=shares.STAGE.draw(random),
                ownership=shares.OWNERSHIP[board].draw(random),
                industries=tuple(INDUSTRY[board].draw(random) for _ in range(random.choice((1, 2)))),
                benefits=tuple(random.sample(wording.BENEFITS, random.randrange(6))),
                openness=random.random(),
            )
        return self.employers[key]

    def company(self, board: str, employer: Employer) -> str:
        if board != "boss":
            return employer.legal_name
        if self.random.random() < 0.012:
            return f"某大型{employer.industries[0].boss[1]}公司"
        name = employer.brand if employer.number % 8 else employer.legal_name
        return name if len(name) <= BOSS_NAME_LENGTH else f"{name[:BOSS_NAME_LENGTH]}..."

    def employment(self, experience: str) -> str:
        if self.random.random() < 0.005:
            return "part_time"
        return "campus" if experience == "在校/应届" and self.random.random() < 0.2 else "full_time"

    def pay(self, board: str, role: wording.Role, city: str, experience: str, degree: str) -> dict[str, Any]:
        middle = shares.MEDIAN_PAY[experience] * role.pay * self.random.lognormvariate(0, 0.3)
        middle *= shares.CITIES.get(city, shares.OTHER_CITY)[1] * shares.PAY_BY_EDUCATION.get(degree, 0.65)
        width = self.random.uniform(1.2, 2.05)
        low = 2 * middle / (1 + width)
        period, step, months = "month", 1000, shares.MONTHS[board].draw(self.random)
        if experience == INTERN:
            period, step, months, low = "day", 10, 12, low / 21.75
        if self.random.random() < RATES[board].no_pay:
            period, step, months = "", 0, 12
        steps = max(round(low / step), 2) if step else 0
        return {
            "salary_min": steps * step,
            "salary_max": max(round(steps * width), steps + 1) * step,
            "salary_period": period,
            "salary_months": months,
        }

    def description(self, product: str, skills: tuple[str, ...]) -> str:
        random, lines = self.random, [wording.MADE_UP]
        for heading, sentences in (("岗位职责：", wording.DUTIES), ("任职要求：", wording.DEMANDS)):
            lines.append(heading)
            for number, sentence in enumerate(random.sample(sentences, 4), 1):
                lines.append(f"{number}. {sentence.format(product=product, skill=random.choice(skills))}；")
        if random.random() < 0.1:
            lines.append(random.choice(wording.CONTACTS))
        return "\n".join(lines)


def job_id(board: str, number: int, employer: Employer) -> str:
    if board == "boss":
        return f"{sha256(str(number).encode()).hexdigest()[:16]}0Made-Up_Id~"
    if board == "51job":
        return str(100_000_000 + number)
    return f"CC{employer.number:09}J{40_000_000_000 + number}"


def brand_name(number: int) -> str:
    """Two or more syllables, different for each number."""
    base = len(wording.SYLLABLES)
    rest, last = divmod(number, base)
    name = wording.SYLLABLES[last]
    while rest or len(name) < 2:
        rest, digit = divmod(rest, base)
        name += wording.SYLLABLES[(digit + 7 * last + 1) % base]
    return name


@cache
def roles_for(keyword: str) -> Shares[wording.Role]:
    fitting = [
        role
        for role in wording.ROLES
        if keyword in f"{role.titles} {role.skills} {role.also_found_by}".casefold().split()
    ]
    return Shares({role: role.weight for role in fitting or wording.ROLES})


@cache
def districts_of(city: str) -> Shares[str]:
    districts = find_city(city).districts
    busiest = [name for name in shares.BUSIEST_DISTRICTS if name in districts]
    names = dict.fromkeys(busiest + sorted(districts, key=lambda name: -len(districts[name]))) or [""]
    return Shares({name: shares.DISTRICT_DECAY**place for place, name in enumerate(names)})
