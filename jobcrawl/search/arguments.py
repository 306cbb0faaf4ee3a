"""The arguments of a board's spider, validated before any request."""

import re
from datetime import datetime, timedelta
from typing import Self

from pydantic import (
    ValidationInfo,
    field_validator,
    model_validator,
)

from jobcrawl import clock
from jobcrawl.errors import BadInput
from jobcrawl.search.choices import CHOICES, choice_named, spellings
from jobcrawl.search.cities import NATIONWIDE, find_city
from jobcrawl.search.given import YES_OR_NO, GivenArguments, plain, suggest
from jobcrawl.search.identity import Search
from jobcrawl.search.typed import split_list

MAX_KEYWORD = 100
MAX_SEARCHES = 5_000
HOURS_IN = {"h": 1, "小时": 1, "d": 24, "day": 24, "天": 24, "w": 168, "week": 168, "周": 168}
_AGE = re.compile(rf"(\d{{1,4}}) ?({'|'.join(HOURS_IN)})s?")
_DATE = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?")
_SINCE_REMEDY = "Give `last`, an age such as 12h, 3d or 2w, or a past date such as 2026-03-01."


class Arguments(GivenArguments):
    """Lists are sorted and every value is in its canonical spelling."""

    required = "keyword"
    remedies = GivenArguments.remedies | {"details": YES_OR_NO}

    keyword: list[str]
    city: list[str] = [NATIONWIDE.name]
    experience: list[str] = []
    education: list[str] = []
    details: bool = False
    since: str = ""

    @model_validator(mode="after")
    def _is_within_limit(self) -> Self:
        if len(self.keyword) * len(self.city) > MAX_SEARCHES:
            raise BadInput(f"Keywords times cities is over {MAX_SEARCHES:,}.", "Make several crawls of it.")
        return self

    def to_search(self, *, is_census: bool) -> Search:
        lists = {name: getattr(self, name) for name in ("keyword", "city", "experience", "education")}
        options = {"details": "true" if self.details else "", "since": self.since}
        return Search(
            scope={name: ",".join(values) for name, values in lists.items() if values},
            options={name: value for name, value in options.items() if value},
            since="last" if self.since == "last" else _instant(self.since) if self.since else None,
            is_census=is_census,
            max_requests=self.max_requests,
            fresh=self.fresh,
        )

    @field_validator("keyword", mode="before")
    @classmethod
    def _keywords(cls, text: str) -> list[str]:
        keywords = sorted(set(split_list(plain(text))))
        if not keywords:
            raise BadInput("No keyword was given.", "Say what to search for, as in -a keyword=python.")
        for keyword in keywords:
            if len(keyword) > MAX_KEYWORD or not keyword.isprintable():
                raise BadInput(
                    f"{keyword[:40]!r} cannot be a keyword.",
                    f"Use at most {MAX_KEYWORD} printable characters, and commas between keywords.",
                )
        return keywords

    @field_validator("city", mode="before")
    @classmethod
    def _cities(cls, text: str) -> list[str]:
        names = {find_city(name).name for name in split_list(text)} or {NATIONWIDE.name}
        # `Beijing, China` must not spend the day's budget on the whole country.
        if NATIONWIDE.name in names and len(names) > 1:
            raise BadInput(
                f"city={text[:40]!r} names both a city and the whole country.",
                "Name only cities, or leave city out to search nationwide.",
            )
        return sorted(names)

    @field_validator("experience", "education", mode="before")
    @classmethod
    def _choices(cls, text: str, info: ValidationInfo) -> list[str]:
        return sorted({_choice(str(info.field_name), word) for word in split_list(text)})

    @field_validator("since", mode="before")
    @classmethod
    def _since(cls, text: str) -> str:
        typed = plain(text)
        if typed == "last":
            return typed
        if age := _AGE.fullmatch(typed):
            hours = int(age[1]) * HOURS_IN[age[2]]
            return f"{hours}h" if hours % 24 else f"{hours // 24}d"
        padded = _DATE.sub(lambda date: f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}", typed).upper()
        try:
            instant = _instant(padded).astimezone(clock.CHINA)
        except (ValueError, OverflowError):
            raise BadInput(
                f"since cannot be {text[:40]!r}.", suggest(typed, ["last"]) + _SINCE_REMEDY
            ) from None
        if instant > clock.now():
            raise BadInput(f"since={text} is in the future.", _SINCE_REMEDY)
        return instant.replace(tzinfo=None).isoformat(timespec="seconds").removesuffix("T00:00:00")


def _choice(argument: str, word: str) -> str:
    if choice := choice_named(argument, word):
        return choice
    if plain(word) in ("不限", "any", "all"):
        unasked = next(iter(CHOICES[argument]))
        raise BadInput(
            f"{argument}={word} could mean no filter, or only the postings that ask for none.",
            f"Leave {argument} out for the first, and give {argument}={unasked} for the second.",
        )
    listed = ", ".join(f"{choice} ({words.split()[0]})" for choice, words in CHOICES[argument].items())
    raise BadInput(
        f"{argument} cannot be {word[:40]!r}.", f"{suggest(word, spellings(argument))}Choose from {listed}."
    )


def _instant(since: str) -> datetime:
    if age := _AGE.fullmatch(since):
        return clock.now() - timedelta(hours=int(age[1]) * HOURS_IN[age[2]])
    moment = datetime.fromisoformat(since)
    return moment if moment.tzinfo else moment.replace(tzinfo=clock.CHINA)
