"""Reads the filters as people type them."""

import argparse
import re
from datetime import datetime
from unicodedata import normalize

from jobcrawl.analysis.selection import Selection
from jobcrawl.analysis.words import LANGUAGES, words_in
from jobcrawl.errors import BadInput
from jobcrawl.search.arguments import Arguments
from jobcrawl.search.cities import NATIONWIDE, find_city
from jobcrawl.search.typed import split_list

_AMOUNT = re.compile(r"[¥]?(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(\.\d+)?([k千w万]?)元?(?:/月)?")
_UNITS = {"": 1, "k": 1000, "千": 1000, "w": 10_000, "万": 10_000}
_LOWEST_PAY = 500  # below it, the unit was most likely left out
_NICKNAMES = {"智联": "zhilian", "zhaopin": "zhilian", "zhipin": "boss", "job51": "51job"}


def read_selection(opts: argparse.Namespace) -> Selection:
    cities = [find_city(text) for text in _entries(opts.city)]
    return Selection(
        keywords=_entries(opts.keyword),
        cities=()
        if NATIONWIDE in cities
        else tuple(dict.fromkeys(city.within or city.name for city in cities)),
        boards=_choices("board", opts.board),
        statuses=_choices("status", opts.status),
        new_since=_instant(opts.new_since) if opts.new_since else None,
        min_pay=_amount(opts.min_pay) if opts.min_pay else 0,
        no_agencies=opts.no_agencies,
        one_per_vacancy=opts.one_per_vacancy,
    )


def _plain(text: str) -> str:
    return normalize("NFKC", text).lower()


def _entries(texts: list[str]) -> tuple[str, ...]:
    return tuple(split_list(_plain(",".join(texts))))


def _choices(name: str, texts: list[str]) -> tuple[str, ...]:
    """Each may be given as it is stored, or as a report shows it in either language."""
    wordings = [words_in(lang)[name] for lang in LANGUAGES]
    spellings = _NICKNAMES | {_plain(word): value for wording in wordings for value, word in wording.items()}
    chosen = tuple(dict.fromkeys(spellings.get(entry, entry) for entry in _entries(texts)))
    for value in chosen:
        if value not in wordings[0]:
            raise BadInput(f"--{name} cannot be {value[:40]!r}.", f"Choose from {', '.join(wordings[0])}.")
    return chosen


def _instant(text: str) -> datetime:
    """Read as a crawl's `since` is, but there is no one last run to refer to."""
    try:
        since = Arguments.read({"keyword": "any", "since": text}).to_search(is_census=False).since
    except BadInput:
        since = None
    if not isinstance(since, datetime):
        remedy = "Give an age such as 12h, 7d or 2w, or a past date such as 2026-03-01."
        raise BadInput(f"--new-since cannot be {text[:40]!r}.", remedy)
    return since


def _amount(text: str) -> float:
    if found := _AMOUNT.fullmatch("".join(_plain(text).split())):
        whole, fraction, unit = found.groups("")
        amount = round(float(whole.replace(",", "") + fraction) * _UNITS[unit], 2)
        if not 0 < amount < _LOWEST_PAY:
            return amount
    raise BadInput(f"--min-pay cannot be {text[:40]!r}.", "Give yuan a month, such as 15000, 15k or 1.5万.")
