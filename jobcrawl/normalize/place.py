"""Where a posting is, in the city table's spelling."""

import re

from jobcrawl.normalize.memo import memoized
from jobcrawl.search.cities import NATIONWIDE, City, cities_named, districts_named, province_named

_SEPARATOR = re.compile(r"[·•・,，/|「」()（）]|(?<![A-Za-z])[- ]|[- ](?![A-Za-z])")
_NOWHERE = {"异地招聘", "其他", "不限", "国外", "海外"}
_LONGEST_NAME = 15
_LOOKS_LIKE_DISTRICT = re.compile(r"[一-鿿]{1,12}(?:[区县市镇旗]|街道)")


@memoized
def parse_place(text: str) -> tuple[str, str]:
    """City and district. A province alone names no city; a place outside the table is kept as written."""
    parts = [part for piece in _SEPARATOR.split(text[:100]) if (part := piece.strip())]
    while parts and _is_wider_than_a_city(parts[0]):
        del parts[0]
    if len(parts) > 1 and (inner := _city(parts[1])) and inner.province == parts[0] != inner.name:
        del parts[0]  # in 吉林·长春 it is the province
    if not parts:
        return "", ""
    first, second = [*parts, ""][:2]
    if city := _city(first):
        return _locate(city, second)
    if len(districts := districts_named(first)) == 1:
        return next(iter(districts.items()))
    if districts:
        return "", first
    return _read_address(first) or (first, "")


def _is_wider_than_a_city(name: str) -> bool:
    cities = cities_named(name)
    return NATIONWIDE in cities if cities else name in _NOWHERE or bool(province_named(name))


def _city(name: str) -> City | None:
    cities = cities_named(name)
    return cities[0] if len(cities) == 1 else None


def _prefixes(text: str) -> list[str]:
    return [text[:length] for length in range(min(len(text), _LONGEST_NAME), 1, -1)]


def _locate(city: City, rest: str) -> tuple[str, str]:
    if city.within:
        return city.within, districts_named(city.name).get(city.within, city.name)
    # The city may be repeated (上海上海杨浦区), or share its 市 with the district (青岛市北区).
    for text in (rest, rest.removeprefix(city.name).removeprefix("市"), f"市{rest}"):
        for name in _prefixes(text):
            district = districts_named(name).get(city.name)
            # Within an address only a full name counts: 中山路 is not in 中山区.
            if district and name in (text, district):
                return city.name, district
    return city.name, rest if _LOOKS_LIKE_DISTRICT.fullmatch(rest) and _city(rest) != city else ""


def _read_address(text: str) -> tuple[str, str] | None:
    """Names that are run together: 浙江省宁波, 上海杨浦区赤峰路65号."""
    if text.isascii():
        return None
    for name in _prefixes(text):
        rest = text.removeprefix(name)
        if _is_wider_than_a_city(name):
            return parse_place(rest)
        if city := _city(name):
            return _locate(city, rest)
    return None
