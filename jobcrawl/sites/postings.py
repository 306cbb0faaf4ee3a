"""A schema.org JobPosting as a RawPosting. Any property may be text, a node, or a list of either."""

import re
from collections import Counter
from datetime import timedelta
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from jobcrawl import clock
from jobcrawl.items import RawPosting
from jobcrawl.normalize.times import parse_time
from jobcrawl.search.typed import split_list
from jobcrawl.sites.addresses import absolute
from jobcrawl.sites.structured import Node

_YUAN = ("RMB", "人民币", "元")


def to_postings(nodes: list[Node], page_url: str) -> list[RawPosting]:
    """A posting is known by its site, its address, and its identifier or else its title."""
    site = urlsplit(page_url).netloc.removeprefix("www.")
    distinct = {repr(node): node for node in nodes}.values()
    found = [(node, posting) for node in distinct if (posting := _posting(node, page_url, site)).title]
    keys = [
        (site, posting.url.partition("//")[2].removeprefix("www."), _identifier(node) or posting.title)
        for node, posting in found
    ]
    sharers, taken = Counter(keys), Counter[tuple[str, ...]]()
    for key, (_, posting) in zip(keys, found, strict=True):
        full_key = key if sharers[key] == 1 else (*key, posting.title, posting.place)
        taken[full_key] += 1
        posting.job_id = _digest(*full_key, taken[full_key])
    return [posting for _, posting in found]


def _posting(node: Node, page_url: str, site: str) -> RawPosting:
    company = _text(node.get("hiringOrganization"))
    return RawPosting(
        board="site",
        job_id="",
        url=_address(_text(node.get("url")), page_url),
        title=_text(node.get("title")) or _text(node.get("name")),
        company=company,
        company_id=company and _digest(site, company),
        place=_place(_first(node.get("jobLocation"))),
        salary=_salary(node),
        experience=_experience(_first(node.get("experienceRequirements"))),
        education=" ".join(_texts(node.get("educationRequirements"))),
        employment=" ".join(_texts(node.get("employmentType"))),
        skills=split_list(",".join(_texts(node.get("skills")))),
        benefits=split_list(",".join(_texts(node.get("jobBenefits")))),
        description=_text(node.get("description")),
        refreshed=_text(node.get("datePosted")),
        company_industry=_text(node.get("industry")),
        is_closed=_has_passed(_text(node.get("validThrough"))),
    )


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:20]


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value


def _node(value: Any) -> Node:
    return value if isinstance(value := _first(value), dict) else {}


def _text(value: Any) -> str:
    if node := _node(value):
        value = node.get("@value") or node.get("name") or node.get("credentialCategory")
    return value.strip() if isinstance(value := _first(value), str) else ""


def _texts(value: Any) -> list[str]:
    return [_text(each) for each in (value if isinstance(value, list) else [value])]


def _identifier(node: Node) -> str:
    """The `name` of a PropertyValue is the employer's, not the posting's."""
    identifier = _first(node.get("identifier"))
    return _text(identifier.get("value") if isinstance(identifier, dict) else identifier)


def _address(stated: str, page_url: str) -> str:
    """A fragment is kept: on a page of many postings it may be all that tells them apart."""
    link, mark, fragment = stated.partition("#")
    return url + mark + fragment if (url := absolute(link, page_url)) else page_url


def _place(location: Any) -> str:
    address = _node(location).get("address", location)
    region, locality, street = (
        _text(_node(address).get(name)) for name in ("addressRegion", "addressLocality", "streetAddress")
    )
    # A Chinese address runs from the province down; elsewhere the region would be taken for the city.
    parts = [locality] if (region + locality).isascii() and locality else [region, locality]
    if not street.isascii():
        parts.append(street)
    return "·".join(dict.fromkeys(filter(None, parts))) or _text(address)


def _salary(node: Node) -> str:
    """As `USD 5000-7000/month`. XXX stands for an unstated currency, which must not be read as yuan."""
    stated = node.get("baseSalary")
    pay = _node(stated) | _node(_node(stated).get("value"))
    low, high = _text(pay.get("minValue")), _text(pay.get("maxValue"))
    amount = f"{low}-{high}" if low or high else _text(pay.get("value", stated))
    if not re.search("[1-9]", amount):
        return "" if re.search("[0-9]", amount) else amount
    currency = (_text(pay.get("currency")) or _text(node.get("salaryCurrency"))).upper()
    if currency in _YUAN:
        currency = "CNY"
    elif not re.fullmatch("[A-Z]{3}", currency):
        currency = "" if "元" in amount and not currency else "XXX"
    period = _text(pay.get("unitText")).lower()
    return f"{currency} {amount}/{period}".strip(" /")


def _experience(required: Any) -> str:
    months = _text(_node(required).get("monthsOfExperience"))
    return f"{months} months" if months else _text(_node(required).get("description", required))


def _has_passed(deadline: str) -> bool:
    """A date with no time lasts to the end of that day."""
    moment = parse_time(deadline)
    return moment is not None and moment + timedelta(days=":" not in deadline) < clock.now()
