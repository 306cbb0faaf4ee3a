"""The one table of cities and districts, with each board's codes.

In cities.tsv and districts.tsv every column after `aliases` is a board. Cities come largest market first, and
a row with no city is a province.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from jobcrawl.errors import BadInput

Codes = dict[str, str]  # by board; a board that lacks the place is absent

# These are far larger markets than 宿州 and 抚州, which are spelt the same.
_PLAINLY_MEANT = {"suzhou": "苏州", "fuzhou": "福州"}
_PROVINCE_SUFFIX = re.compile("(?:省|(?:壮族|回族|维吾尔)?自治区|sheng|province)$")
_CITY_SUFFIX = re.compile("(?:市|地区|自治州|州|县|shi|city)$")
_DISTRICT_SUFFIX = re.compile("(?<=..)(?:新区|回族区|街道|[区县市镇旗])$")
_HOW_TO_LIST = "`jobcrawl cities` lists the cities."


@dataclass(frozen=True)
class City:
    name: str
    pinyin: str
    province: str
    codes: Codes = field(compare=False)
    districts: dict[str, Codes] = field(compare=False, repr=False)
    within: str = ""  # set where one board lists a district as a city: 义乌's postings are filed under 金华
    aliases: tuple[str, ...] = ()


def _read(name: str) -> Iterator[tuple[list[str], Codes]]:
    lines = files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines()
    header, *rows = (line.split("\t") for line in lines)
    first = header.index("aliases") + 1
    for row in rows:
        yield row[:first], {b: code for b, code in zip(header[first:], row[first:], strict=True) if code}


_DISTRICT_ROWS = list(_read("districts.tsv"))
_CITY_ROWS = list(_read("cities.tsv"))


def _load_cities() -> list[City]:
    districts: dict[str, dict[str, Codes]] = defaultdict(dict)
    for (city, district, _), codes in _DISTRICT_ROWS:
        districts[city][district] = codes
    return [
        City(name, pinyin, province, codes, districts[name], within, tuple(aliases.split()))
        for (name, pinyin, province, within, aliases), codes in _CITY_ROWS
        if name
    ]


NATIONWIDE, *_CITIES = _load_cities()


def all_cities() -> list[City]:
    """Every city but NATIONWIDE."""
    return list(_CITIES)


def provinces() -> dict[str, Codes]:
    """A board's codes here cover the country. 深圳 is among them because 51job keeps it out of 广东."""
    return {province: codes for (city, _, province, *_), codes in _CITY_ROWS if not city}


def fold(text: str) -> str:
    """Drops what does not tell two names apart: case, width, tone marks, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).lower()


@cache
def _cities_by_spelling() -> dict[str, list[City]]:
    index = defaultdict(list)
    for city in (NATIONWIDE, *_CITIES):
        index[city.name].append(city)
        for spelling in (city.pinyin, *city.aliases):
            if _PLAINLY_MEANT.get(spelling, city.name) == city.name:
                index[spelling].append(city)
    return dict(index)


@cache
def _provinces_by_spelling() -> dict[str, str]:
    return {s: name for (city, pinyin, name, *_), _ in _CITY_ROWS if not city for s in (name, pinyin)}


@cache
def _districts_by_spelling() -> dict[str, dict[str, str]]:
    index: dict[str, dict[str, str]] = defaultdict(dict)
    for (city, district, aliases), _ in _DISTRICT_ROWS:
        for spelling in (district, *aliases.split()):
            index[spelling][city] = district
            index[_DISTRICT_SUFFIX.sub("", spelling)].setdefault(city, district)
    return dict(index)


def cities_named(text: str) -> list[City]:
    """More than one where they share their pinyin."""
    index, name = _cities_by_spelling(), fold(text)
    if name in index:
        return index[name]
    stem = _CITY_SUFFIX.sub("", name)
    # 长沙县 is a district of 长沙, not another way to write it.
    return [] if name.endswith("县") and districts_named(name) else index.get(stem, [])


def province_named(text: str) -> str:
    return _provinces_by_spelling().get(_PROVINCE_SUFFIX.sub("", fold(text)), "")


def districts_named(text: str) -> dict[str, str]:
    """The district's full name in each city that has one so called."""
    return _districts_by_spelling().get(text, {})


def find_city(text: str) -> City:
    """The one city that a person means by `text`, in Chinese or pinyin."""
    found = cities_named(text)
    if len(found) == 1:
        return found[0]
    shown = repr(text.strip()[:40])
    if found:
        candidates = " or ".join(f"{city.name} ({city.province})" for city in found)
        raise BadInput(f"The city {shown} could be {candidates}.", "Write its name in Chinese.")
    if province := province_named(text):
        names = ",".join(city.name for city in _CITIES if city.province == province and not city.within)
        raise BadInput(f"{shown} is a province, not a city.", f"Name the cities you want: {names}")
    if districts := districts_named(fold(text)):
        places = " or ".join(f"{city} ({district})" for city, district in districts.items())
        raise BadInput(
            f"{shown} is a district, not a city.", f"Search {places}; each posting names its district."
        )
    raise BadInput(f"There is no city called {shown}.", _suggestion(text))


def search_cities(text: str) -> list[City]:
    """The cities that `text` names, in whole or in part, or by their province or one of their districts."""
    name, named, province = fold(text), cities_named(text), province_named(text)
    found = [
        city
        for city in (NATIONWIDE, *_CITIES)
        if city in named
        or city.name in districts_named(name)
        or (province and city.province == province)
        or name in city.name
        or any(spelling.startswith(name) for spelling in (city.pinyin, *city.aliases))
    ]
    if not found:
        raise BadInput(f"No city matches {text[:40]!r}.", _suggestion(text))
    return sorted(found, key=lambda city: city not in named)


def _suggestion(text: str) -> str:
    from rapidfuzz import fuzz, process  # only a mistake pays for the import

    words = [cities_named(word) for word in re.split(r"[\s/+]+", text[:200].strip())]
    if len(words) > 1 and all(words):
        return f"Put commas between cities: {','.join(found[0].name for found in words)}"
    index = _cities_by_spelling()
    name = fold(text[:200]).removesuffix("市")
    # 洲 and 州 are the commonest slip, and half of a two-character name is otherwise little to go on.
    nearest = process.extractOne(
        name, list(index), scorer=fuzz.ratio, processor=lambda s: s.replace("洲", "州"), score_cutoff=50
    )
    return f"Did you mean {index[nearest[0]][0].name}? {_HOW_TO_LIST}" if nearest else _HOW_TO_LIST
