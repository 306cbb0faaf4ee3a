"""The guesswork of a split: which filter to use, and which of its codes to ask for together.

A bad guess costs requests, never postings.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from jobcrawl.search.filters import Filter
from jobcrawl.search.rows import Row
from jobcrawl.search.slices import Slice, Split

UNSEEN_ROWS = 2.0  # are imagined in every sample, spread over all codes
FILL = 0.8  # of the cap is aimed at, since a part that overflows costs more than one that is small
FIRST_GUESS = 6  # caps in a search whose count is only a floor
GUESS_WEIGHT = 0.1  # the share of a slice that must be counted to weigh as much as the guess
LOSS_COST = 3  # a filter that misses rows is worth reading the slice this many times over to avoid


def sampled(part: Slice, rows: list[Row], filters: Iterable[Filter]) -> Slice:
    """The slice with these rows of its own added to what it knows."""
    sample, shown = dict(part.sample), dict(part.shown)
    for filter in filters:
        codes = [filter.codes_of(row) or [""] for row in rows]
        counts = Counter({"rows": len(rows)})
        counts.update(code for own in codes for code in own)
        counts.update(sample.get(filter.name, {}))
        sample[filter.name] = dict(counts)
        sure = {own[0] for own in codes if len(own) == 1} - {""}
        shown[filter.name] = sorted(sure.union(shown.get(filter.name, ())))
    return replace(part, sample=sample, shown=shown)


def inherited(parent: Slice, by: str, codes: list[str]) -> dict[str, dict[str, float]]:
    """The parent's sample, as a first guess at the part that has these codes."""
    within = {code: count for code, count in parent.sample[by].items() if code in codes}
    return parent.sample | {by: within | {"rows": sum(within.values())}}


def codes_in(part: Slice, filter: Filter) -> list[str]:
    """The filter's codes that the slice may hold."""
    met = (code for code in part.sample.get(filter.name, ()) if code not in ("", "rows"))
    return part.where.get(filter.name) or list(dict.fromkeys([*filter.all_codes, *met]))


def shares(part: Slice, filter: Filter) -> dict[str, float]:
    """Of the slice's rows, by code. They add up to more than 1 where codes overlap."""
    counts, codes = part.sample[filter.name], codes_in(part, filter)
    rows = counts["rows"] + UNSEEN_ROWS
    return {code: (counts.get(code, 0) + UNSEEN_ROWS / len(codes)) / rows for code in codes}


def missed_share(part: Slice, filter: Filter) -> float:
    counts = part.sample[filter.name]
    return 0 if filter.name in part.where else counts.get("", 0) / max(counts["rows"], 1)


def misses_rows(part: Slice, filter: Filter) -> bool:
    return filter.name not in part.where and (filter.misses_rows or missed_share(part, filter) > 0)


def can_join(part: Slice, filter: Filter) -> bool:
    return filter.joins and part.trust.get(filter.name) != "singles"


def best_filter(part: Slice, filters: Iterable[Filter], page_size: int, cap: int) -> Filter | None:
    """The one that is expected to waste the fewest requests."""
    pages = part.size / page_size

    def waste(filter: Filter) -> float:
        share = shares(part, filter).values()
        sizes = [part.size * each for each in share]
        large = [size for size in sizes if size > FILL * cap]
        small = (sum(sizes) - sum(large)) / (FILL * cap) + 1 if can_join(part, filter) else len(sizes)
        repeats = max(sum(share) - 1, 0) * pages
        progress = 1 - min(max(share), 0.99)
        loss = (LOSS_COST + 10 * missed_share(part, filter)) * pages + 30
        return (small + len(large) + repeats) / progress**0.5 + loss * misses_rows(part, filter)

    usable = (f for f in filters if part.trust.get(f.name) != "useless" and len(codes_in(part, f)) > 1)
    return min(usable, key=waste, default=None)


def parent_size(split: Split, share: dict[str, float]) -> float:
    """The size of the whole, as far as it tells the size of the parts that are left."""
    parent, left = split.parent, sum(share[code] for code in split.left)
    if parent.is_exact and split.is_exact:
        return max(parent.count - split.counted, 0) / left
    guess = (split.counted + GUESS_WEIGHT * parent.size) / (split.covered + GUESS_WEIGHT)
    return max(guess, parent.count)


def rows_left(split: Split, filter: Filter) -> float:
    share = shares(split.parent, filter)
    return parent_size(split, share) * sum(share[code] for code in split.left) if split.left else 0


def next_codes(split: Split, filter: Filter, cap: int) -> tuple[list[str], float]:
    """The codes of the next part, and how many rows it should hold."""
    parent = split.parent
    share = shares(parent, filter)
    size = parent_size(split, share)
    rarest_first = sorted(split.left, key=share.__getitem__)
    if not can_join(parent, filter):
        return rarest_first[-1:], size * share[rarest_first[-1]]
    # A code that surely has rows goes with the rarest, so that an empty reply is known to be wrong.
    first = next((code for code in rarest_first if code in parent.shown[filter.name]), rarest_first[0])
    codes, total = [first], share[first]
    most = len(split.left) - (len(split.left) == len(share))
    for code in rarest_first:
        fits = (total + share[code]) * size <= FILL * cap or share[code] * size < 1
        if code != first and fits and len(codes) < most:
            codes.append(code)
            total += share[code]
    return codes, size * total
