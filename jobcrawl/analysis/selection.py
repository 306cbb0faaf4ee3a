"""Which postings an export or a report is about."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NoReturn

from jobcrawl.analysis.words import Words, label, words_in
from jobcrawl.clock import CHINA
from jobcrawl.errors import JobcrawlError
from jobcrawl.store.connect import Store
from jobcrawl.store.values import bind

_CONDITIONS = {
    "keywords": "arrayExists(keyword -> has(%(keywords)s, lowerUTF8(keyword)), keywords)",
    "cities": "has(%(cities)s, city)",
    "boards": "has(%(boards)s, board)",
    "statuses": "has(%(statuses)s, status)",
    "new_since": "first_seen >= %(new_since)s AND NOT is_baseline",
    "min_pay": "ifNull(monthly_min, 0) >= %(min_pay)s",
    "no_agencies": "NOT is_agency",
}

_ON_OFFER = """
SELECT topK(8)(keyword) AS keywords, topKIf(8)(city, city != '') AS cities, groupUniqArray(board) AS boards
FROM sightings WHERE kind = 'seen'"""


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Values are in the store's spelling, keywords in lower case. An empty one filters nothing."""

    keywords: tuple[str, ...] = ()
    cities: tuple[str, ...] = ()
    boards: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    new_since: datetime | None = None
    min_pay: float = 0
    no_agencies: bool = False
    one_per_vacancy: bool = False

    def condition(self) -> str:
        """On `jobs`. It covers every filter but `one_per_vacancy`, which needs all rows at once."""
        given = self._given()
        conditions = [condition for name, condition in _CONDITIONS.items() if name in given]
        return bind(" AND ".join(conditions) or "1", given)

    def described(self, words: Words) -> list[str]:
        said = []
        for name, value in self._given().items():
            if isinstance(value, list):
                section = {"boards": "board", "statuses": "status"}.get(name, "")
                value = words["text"]["comma"].join(label(words, section, entry) for entry in value)
            elif isinstance(value, datetime):
                value = f"{value.astimezone(CHINA):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
            else:
                value = f"{value:,.0f}"
            said.append(words["filter"][name].format(value))
        return said

    def _given(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}


EVERYTHING = Selection()


def refuse_empty(store: Store, selection: Selection) -> NoReturn:
    """Says why there is nothing to write, and what the store does hold."""
    [on_offer] = store.query(_ON_OFFER) or [{}]
    if not on_offer.get("boards"):
        raise JobcrawlError(
            "The store has no postings yet, so nothing was written.",
            "Collect some with `jobcrawl crawl 51job -a keyword=python`, or try `jobcrawl demo`.",
        )
    held = "; ".join(
        f"{name} {', '.join(filter(None, values))}" for name, values in on_offer.items() if any(values)
    )
    baseline = " What a search finds on its first run does not count as new." if selection.new_since else ""
    raise JobcrawlError(
        f"No posting matches ({'; '.join(selection.described(words_in('en')))}), so nothing was written.",
        f"Loosen the filters.{baseline} The store has {held}.",
    )
