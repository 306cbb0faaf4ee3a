"""Which rows of a page belong to the search, and what the page tells the planner."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from zlib import crc32

from jobcrawl.clock import CHINA
from jobcrawl.items import RawPosting, Tally
from jobcrawl.search.rows import Listing, Row
from jobcrawl.search.slices import Slice
from jobcrawl.search.window import Window

Found = list[tuple[RawPosting, Row]]

STRAY_SHARE = 0.2  # ads and filler stay under it; the rows of an ignored city or filter do not
ROWS_TO_JUDGE_KEYWORD = 10
_PIECES = re.compile(r"([a-z0-9]+)|(?=([一-鿿]{2}))")


@dataclass(frozen=True)
class Reading:
    listing: Listing
    ids: list[str]  # of every row served
    rows: list[Row]  # those that can be read and belong to the search
    window: Window | None = None  # in a refresh, if the page is in order
    is_foreign: bool = False  # it answers some other search

    @property
    def digest(self) -> int:
        return crc32(" ".join(self.ids).encode())

    @property
    def is_passed(self) -> bool:
        return self.window is not None and self.window.is_passed


def read_page(
    part: Slice,
    listing: Listing,
    read_row: Callable[[Row], RawPosting | None],
    belongs: Callable[[Row], bool],
    since: datetime | None,
) -> tuple[Found, Reading, Tally]:
    """Rows of another search are left out: later runs of this one would miss them, and close them."""
    read = [(read_row(row), row) for row in listing.rows]
    ids = [posting.job_id if posting else f"{part.page}.{rank}" for rank, (posting, _) in enumerate(read)]
    readable = [(posting, row) for posting, row in read if posting]
    found = [pair for pair in readable if belongs(pair[1])]
    strays = len(readable) - len(found)
    tally = Tally(rows_unreadable=len(read) - len(readable), rows_off_search=strays)
    if part.page == 1 and not part.by:
        tally["searches_ignored"] += is_keyword_ignored(part.keyword, [posting for posting, _ in found])

    rows, window = [row for _, row in found], None
    if since:
        leads = [(_lead(pair[0], since), pair) for pair in found]
        window = Window([lead for lead, (posting, _) in leads if lead is not None and not posting.is_ad])
        found = [pair for lead, pair in leads if lead is None or lead >= 0]
    is_foreign = strays > (max(STRAY_SHARE * len(readable), 1) if rows else 0)
    return (
        found,
        Reading(listing, ids, rows, window if window and window.is_sorted else None, is_foreign),
        tally,
    )


def is_keyword_ignored(keyword: str, postings: list[RawPosting]) -> bool:
    """Boards match loosely, so one word or pair of characters in one posting clears the page."""
    pieces = {word or pair for word, pair in _PIECES.findall(keyword)} or {keyword}
    texts = map(_text_of, postings)
    return len(postings) >= ROWS_TO_JUDGE_KEYWORD and not any(
        piece in text for text in texts for piece in pieces
    )


def _text_of(posting: RawPosting) -> str:
    words = [posting.title, posting.company, posting.company_industry, posting.description]
    return " ".join([*words, *posting.skills, *posting.benefits]).lower()


def _lead(posting: RawPosting, since: datetime) -> float | None:
    """Seconds from `since` to the posting's date, which is in China's time and has no fractions."""
    with suppress(ValueError):
        refreshed = datetime.fromisoformat(posting.refreshed).replace(tzinfo=CHINA)
        return (refreshed - since.replace(microsecond=0)).total_seconds()
    return None
