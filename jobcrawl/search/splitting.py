"""The guesswork of a split: which filter to use, and which of its codes to ask for together."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from jobcrawl.search.filters import Filter
from jobcrawl.search.samples import ALL, codes_in, missed_share, misses_rows, shares
from jobcrawl.search.slices import Slice, Split

FILL = 0.7  # of the cap is aimed at, since a part that overflows costs more than one that is small
FIRST_GUESS = 10  # caps in a search whose count is only a floor
GUESS_WEIGHT = 0.1  # the share of a slice that must be counted to weigh as much as that guess
MOP_UP_SHARE = 0.008  # a split that misses more is followed by paging the slice itself
LOSS_WEIGHT = 30  # to miss 1% of the rows is as bad as 30% more requests
LOOK_AHEAD = 2


@dataclass(frozen=True)
class Option:
    """A filter, as it would divide one slice."""

    filter: Filter
    shares: list[float]  # largest first
    total: float
    joins: bool
    misses_rows: bool
    missed: float


def can_join(part: Slice, filter: Filter) -> bool:
    return filter.joins and part.trust.get(filter.name) != "singles"


def best_filter(
    part: Slice, filters: Iterable[Filter], page_size: int, cap: int, proof: float
) -> Filter | None:
    """The one that begins the plan that wastes the fewest requests.

    `proof` is how many requests it is worth to know that nothing was missed.
    """

    def waste(option: Option, others: list[Option], size: float, proof: float, depth: int) -> float:
        pages = size / page_size
        large = list(takewhile(lambda share: share * size > cap, option.shares))
        small = (option.total - sum(large)) * size / (FILL * cap) + 1
        # A part that fits wastes half of its last page, and one that does not its first.
        cost = len(large) + (small / 2 if option.joins else len(option.shares) - len(large))
        cost += max(option.total - 1, 0) * pages
        if option.misses_rows:
            # A small sample may hide misses; later splits will have a larger one.
            doubt = 0 if depth else 1 / (part.sample[option.filter.name][ALL] + 1)
            cost += proof + LOSS_WEIGHT * (option.missed / (depth + 1) + doubt) * pages
            cost += (option.missed > MOP_UP_SHARE) * cap / page_size
            proof = 0
        if not large:
            return cost
        rest, largest = [other for other in others if other is not option], large[0] * size
        copies = sum(large) / large[0]
        plans = (
            waste(other, rest, largest, proof / copies, depth + 1) for other in rest if depth < LOOK_AHEAD
        )
        return cost + copies * min(plans, default=proof / copies + largest / page_size)

    usable = (f for f in filters if part.trust.get(f.name) != "useless" and len(codes_in(part, f)) > 1)
    options = [_option(part, filter) for filter in usable]
    best = min(options, key=lambda option: waste(option, options, part.size, proof, 0), default=None)
    return best.filter if best else None


def _option(part: Slice, filter: Filter) -> Option:
    share = sorted(shares(part, filter).values(), reverse=True)
    joins = can_join(part, filter)
    return Option(filter, share, sum(share), joins, misses_rows(part, filter), missed_share(part, filter))


def sizes_left(split: Split, filter: Filter) -> dict[str, float]:
    """The rows expected under each code that is still to be asked for, judging by the parts so far."""
    parent, share = split.parent, shares(split.parent, filter)
    if parent.is_exact and split.is_exact:
        whole = max(parent.count - split.counted, 0) / sum(share[code] for code in split.left)
    else:
        whole = max(
            (split.counted + GUESS_WEIGHT * parent.size) / (split.covered + GUESS_WEIGHT), parent.count
        )
    return {code: whole * share[code] for code in split.left}


def next_codes(parent: Slice, filter: Filter, sizes: dict[str, float], cap: int) -> list[str]:
    """As many of the rarest codes as should fit under the cap."""
    rarest_first = sorted(sizes, key=sizes.__getitem__)
    if not can_join(parent, filter):
        return rarest_first[-1:]
    # A code that surely has rows goes last, so that a board that reads only the first few is found out.
    witness = next((code for code in rarest_first if code in parent.shown[filter.name]), rarest_first[-1])
    codes: list[str] = []
    total = sizes[witness]
    most = min(len(sizes), len(codes_in(parent, filter)) - 1)
    for code in rarest_first:
        if code != witness and len(codes) + 1 < most and total + sizes[code] <= FILL * cap:
            codes.append(code)
            total += sizes[code]
    return [*codes, witness]
