"""What the rows read so far tell about how a slice falls under each filter."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from jobcrawl.search.filters import Filter
from jobcrawl.search.rows import Row
from jobcrawl.search.slices import Slice

ALL, UNCODED = "*", ""  # a sample counts rows under these beside the codes
UNSEEN_ROWS = 2.0  # are imagined in every sample, spread over all codes


def sampled(part: Slice, rows: list[Row], filters: Iterable[Filter]) -> Slice:
    """The slice with these rows of its own added to what it knows."""
    sample, shown = dict(part.sample), dict(part.shown)
    for filter in filters:
        codes = [filter.codes_of(row) or [UNCODED] for row in rows]
        counts = Counter([code for own in codes for code in own])
        counts[ALL] = len(rows)
        counts.update(sample.get(filter.name, {}))
        sample[filter.name] = dict(counts)
        sure = {own[0] for own in codes if len(own) == 1} - {UNCODED}
        shown[filter.name] = sorted(sure.union(shown.get(filter.name, ())))
    return replace(part, sample=sample, shown=shown)


def inherited(parent: Slice, by: str, codes: list[str]) -> dict[str, dict[str, int]]:
    """The parent's sample, as a first guess at the part that has these codes."""
    within = {code: count for code, count in parent.sample[by].items() if code in codes}
    return parent.sample | {by: within | {ALL: sum(within.values())}}


def codes_in(part: Slice, filter: Filter) -> list[str]:
    """The filter's codes that the slice may hold."""
    met = (code for code in part.sample[filter.name] if code not in (ALL, UNCODED))
    return part.where.get(filter.name) or list(dict.fromkeys([*filter.all_codes, *met]))


def shares(part: Slice, filter: Filter) -> dict[str, float]:
    """Of the slice's rows, by code. They add up to more than 1 where codes overlap."""
    counts, codes = part.sample[filter.name], codes_in(part, filter)
    rows = counts[ALL] + UNSEEN_ROWS
    return {code: (counts.get(code, 0) + UNSEEN_ROWS / len(codes)) / rows for code in codes}


def missed_share(part: Slice, filter: Filter) -> float:
    """Of the slice's rows, those that a split by this filter is expected to miss."""
    if filter.name in part.where:
        return 0
    counts, known = part.sample[filter.name], {ALL, UNCODED, *filter.all_codes}
    # Good-Turing: unlisted codes that were never met are about as common as those met once.
    unmet = sum(count == 1 and code not in known for code, count in counts.items())
    return (counts.get(UNCODED, 0) + unmet) / max(counts[ALL], 1)


def misses_rows(part: Slice, filter: Filter) -> bool:
    return filter.name not in part.where and (filter.misses_rows or missed_share(part, filter) > 0)
