"""Judges from the first page of a part whether the board applied the filter that cut it."""

from dataclasses import replace

from jobcrawl.search.filters import Filter
from jobcrawl.search.reading import STRAY_SHARE, Reading
from jobcrawl.search.slices import Slice, Trust


def trusting(part: Slice, name: str, trust: Trust) -> Slice:
    return replace(part, trust={**part.trust, name: trust})


def shows(page: Reading, filter: Filter, code: str) -> bool:
    return any(code in filter.codes_of(row) for row in page.rows)


def is_mishandled(part: Slice, filter: Filter, page: Reading) -> bool:
    """The page is the parent's own, has rows of other codes, or lacks the rows that the parent showed."""
    if part.split and part.top == part.split.parent.top and page.listing.is_capped:
        return True
    codes = part.where[filter.name]
    if sum(filter.rejects(row, codes) for row in page.rows) > STRAY_SHARE * len(page.rows):
        return True
    must_show = _is_unproven(part, filter) or page.listing.count <= len(page.ids) or not page.ids
    return must_show and codes[-1] in part.awaited and not shows(page, filter, codes[-1])


def vouched(part: Slice, filter: Filter, page: Reading) -> Slice:
    """Until a reply proves that joined codes work, it answers only for the code that it shows.

    The others go back to the split.
    """
    if not part.split or not _is_unproven(part, filter):
        return part
    codes = part.where[filter.name]
    matched = [own for row in page.rows if (own := set(filter.codes_of(row)).intersection(codes))]
    common = set(codes).intersection(*matched)
    if not common:
        return trusting(part, filter.name, "joins")
    shown = common if len(common) == 1 else set()
    split = replace(part.split, left=[code for code in codes if code not in shown] + part.split.left)
    split.is_exact &= len(matched) == page.listing.count
    part = replace(part, split=split, awaited=[])
    return part if shown else trusting(part, filter.name, "singles")


def _is_unproven(part: Slice, filter: Filter) -> bool:
    return len(part.where[filter.name]) > 1 and part.trust.get(filter.name) != "joins"
