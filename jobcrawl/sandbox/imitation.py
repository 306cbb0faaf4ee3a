"""What the three imitations have in common: searching, paging and misbehaving on demand."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from itertools import count
from typing import Any, Literal, NamedTuple

import orjson
from aiohttp import web

from jobcrawl.clock import CHINA
from jobcrawl.errors import BadInput
from jobcrawl.sandbox.market import Market
from jobcrawl.sandbox.postings import Posting
from jobcrawl.sandbox.wording import SECRET
from jobcrawl.search.cities import find_city

Params = dict[str, Any]
Handler = Callable[[web.Request, Params], web.Response]
Filter = Callable[[Posting, str], bool]
Conditions = tuple[tuple[str, str], ...]

HTTP_STATUSES = (400, 401, 403, 404, 405, 429, 500, 502, 503, 504)
SHIFT = 2


@dataclass
class Refusal:
    kind: str
    after: int
    times: int | None
    page: int | None
    path: str
    retry_after: int

    @property
    def is_due(self) -> bool:
        return self.after <= 0 and self.times != 0


class Page(NamedTuple):
    postings: list[Posting]
    number: int
    start: int
    matches: int
    has_more: bool


class Imitation:
    """One board. `ignored` holds the parameters that it pays no heed to; "city" and "keyword" work too.

    `paging` is "repeating" when page 2 is served for every later one, and "shifting" when pages overlap.
    """

    name: str
    keyword_field: str
    city_field: str
    page_field: str
    separator = ","
    session_cookie = ""
    filters: dict[str, Filter]
    replies: dict[str, Callable[[], web.Response]]  # by kind of refusal
    aliases: dict[str, str]  # the names that mean the same on every board
    challenges: Collection[str]  # the kinds that a person can clear
    sign_outs: Collection[str] = ()  # the kinds that signing in clears

    def __init__(self, market: Market) -> None:
        self.market = market
        self.ignored: set[str] = set()
        self.paging: Literal["steady", "repeating", "shifting"] = "steady"
        self.refusals: list[Refusal] = []
        self._serials = count(1)
        self._matching = lru_cache(maxsize=512)(self._match)
        self._listing = lru_cache(maxsize=512)(lambda *search: self.arrange(self._matching(*search)))

    def calls(self) -> dict[str, Handler]:
        """The data calls, as "METHOD path". Refusals strike these."""
        raise NotImplementedError

    def pages(self) -> dict[str, Handler]:
        """What a browser loads, and what those pages ask for."""
        raise NotImplementedError

    def kind_of(self, name: str | int) -> str:
        kinds = [*self.replies, "not_json", "hang", "disconnect", *(f"http_{code}" for code in HTTP_STATUSES)]
        kind = self.aliases.get(str(name), str(name))
        if kind not in kinds:
            known = ", ".join([*self.aliases, *kinds])
            raise BadInput(f"{self.name} has no refusal named {name!r}.", f"Use one of: {known}.")
        return kind

    def strike(self, path: str, params: Params) -> Refusal | None:
        """Counts a call against the refusals that it falls under, and gives the one that answers it."""
        struck = None
        for refusal in self.refusals:
            if refusal.path not in path or refusal.page not in (None, number(params, self.page_field, 0)):
                continue
            if refusal.is_due and not struck:
                struck = refusal
                refusal.times = refusal.times and refusal.times - 1
            refusal.after -= 1
        return struck

    async def refusing(self, refusal: Refusal, request: web.Request) -> web.Response:
        if refusal.kind in self.replies:
            return self.replies[refusal.kind]()
        if refusal.kind.startswith("http_"):
            status = int(refusal.kind.removeprefix("http_"))
            headers = {"Retry-After": str(refusal.retry_after)} if status == 429 else {}
            return web.Response(status=status, text=f"HTTP {status}", headers=headers)
        if refusal.kind == "hang":
            await asyncio.Event().wait()
        if refusal.kind == "disconnect" and request.transport:
            request.transport.abort()
        return html("系统维护", "<p>系统维护中</p>")

    def due(self, kinds: Collection[str]) -> str:
        """The first of these kinds that is in force, or ""."""
        return next(
            (refusal.kind for refusal in self.refusals if refusal.is_due and refusal.kind in kinds), ""
        )

    def clear(self, kinds: Collection[str]) -> None:
        self.refusals = [each for each in self.refusals if not (each.is_due and each.kind in kinds)]

    def pass_challenge(self, request: web.Request, params: Params) -> web.Response:
        self.clear(self.challenges)
        return web.Response()

    def secret(self) -> str:
        return f"{SECRET}-{next(self._serials)}"

    def search(self, params: Params, order: str, size: int, cap: int) -> Page:
        fields = {"keyword": self.keyword_field, "city": self.city_field}
        ignored = {fields.get(name, name) for name in self.ignored}
        conditions = tuple(
            (name, str(params[name]))
            for name in (self.keyword_field, *self.filters)
            if name not in ignored and params.get(name) and not self.means_all(name, str(params[name]))
        )
        found = self._listing(self.market.version, order, conditions)
        page, end = number(params, self.page_field, 1), min(len(found), cap)
        start = (page - 1) * size
        if self.paging == "repeating":
            start = min(start, size)
        elif self.paging == "shifting" and page > 1:
            start = max(start - SHIFT, 0)
        return Page(found[start : min(start + size, end)], page, start, len(found), start + size < end)

    def means_all(self, name: str, value: str) -> bool:
        return False

    def arrange(self, found: list[Posting]) -> list[Posting]:
        return found

    def _match(self, version: int, order: str, conditions: Conditions) -> list[Posting]:
        """Narrows the remembered result of all conditions but the last."""
        if not conditions:
            return sorted(self.market.postings(self.name), key=ORDERS[order])
        wider = self._matching(version, order, conditions[:-1])
        name, value = conditions[-1]
        if name == self.keyword_field:
            return [posting for posting in wider if value.strip().casefold() in posting.keywords]
        matches, codes = self.filters[name], value.split(self.separator)
        return [posting for posting in wider if any(matches(posting, code) for code in codes)]


ORDERS: dict[str, Callable[[Posting], Any]] = {
    "relevance": lambda posting: posting.rank,
    "newest": lambda posting: (-posting.refreshed_at.timestamp(), posting.rank),
    "pay": lambda posting: -posting.salary_max / (12 if posting.salary_period == "year" else 1),
}


def number(params: Params, name: str, default: int) -> int:
    value = str(params.get(name, ""))
    return int(value) if value.isdecimal() and int(value) else default


@cache
def place_codes(board: str, city: str, district: str = "") -> tuple[str, str]:
    """The board's codes of a city and of its district; "" where it has none."""
    found = find_city(city)
    return found.codes.get(board, ""), found.districts.get(district, {}).get(board, "")


def china_time(moment: datetime) -> str:
    return f"{moment.astimezone(CHINA):%Y-%m-%d %H:%M:%S}"


def json(body: Any) -> web.Response:
    return web.Response(body=orjson.dumps(body), content_type="application/json", charset="utf-8")


def html(title: str, body: str, status: int = 200) -> web.Response:
    # Without the empty icon a browser would ask for /favicon.ico.
    head = f'<meta charset="utf-8"><title>{title}</title><link rel="icon" href="data:,">'
    text = f"<!doctype html><html><head>{head}</head><body>{body}<p>jobcrawl sandbox</p></body></html>"
    return web.Response(text=text, content_type="text/html", status=status)


def redirect(path: str) -> web.Response:
    return web.Response(status=302, headers={"Location": path})


def button(label: str, post_to: str, then: str = "location.reload()") -> str:
    return f"""<button onclick="fetch('{post_to}', {{method: 'POST'}}).then(() => {then})">{label}</button>"""
