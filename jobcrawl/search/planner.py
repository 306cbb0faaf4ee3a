"""Decides from each page which pages to ask for next. It is pure, and the same for every board.

A slice that fits under the cap is paged. One that does not is split at once, and is paged to the cap only if
the split may have missed rows.
"""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from math import ceil
from struct import pack, unpack
from zlib import crc32

from jobcrawl.items import Tally
from jobcrawl.search import samples, splitting
from jobcrawl.search.filters import Filter
from jobcrawl.search.rows import Listing, Row
from jobcrawl.search.slices import Slice, Split
from jobcrawl.search.window import Window

STRAY_SHARE = 0.2  # ads and filler stay under it; the rows of an ignored filter do not
PROOF_OF_FULL_RUN, PROOF_OF_REFRESH = 15, 50  # requests; a gap in a refresh makes the next one longer
PAGES_BEFORE_PROJECTING = 3  # boards re-date in bursts, so the top of a refresh overstates its size


@dataclass(frozen=True)
class Reading:
    """A page as the spider understood it."""

    listing: Listing
    ids: list[str]  # of every row served
    rows: list[Row]  # those that can be read and belong to the search
    window: Window | None = None


class Step:
    """What follows from one page: `following` is to be asked for, and `tally` is added to the run."""

    def __init__(self, filters: list[Filter], page_size: int, part: Slice, page: Reading) -> None:
        self.filters = {filter.name: filter for filter in filters}
        self.page_size = page_size
        self.page = page
        self.cap = page.listing.cap
        self.following: list[Slice] = []
        self.tally = Tally()
        if part.page > 1:
            self._read(part)
        elif part.split and self._is_mishandled(part):
            self._retreat(part, part.split)
        else:
            self.tally["slices_planned"] += not part.by
            self._read(self._vouched(replace(part, count=page.listing.count)))

    def _read(self, part: Slice) -> None:
        listing, window = self.page.listing, self.page.window
        earlier = _unpack(part.seen)
        seen = earlier | {crc32(id.encode()) for id in self.page.ids}
        part = replace(
            part,
            page=part.page + 1,
            turn=part.turn + 1,
            served=part.served + len(self.page.ids),
            seen=_pack(seen),
            awaited=[code for code in part.awaited if not self._shows(part.by, code)],
        )
        is_passed = window is not None and window.is_passed
        has_more = part.served < listing.count if listing.has_more is None else listing.has_more
        is_over = is_passed or not has_more or seen == earlier or part.served >= self.cap
        size, overflows = self._measure(part)
        if part.split and (overflows or is_over or not window):
            self._go_on(part, part.split, size)
        if overflows and not part.mops_up:
            self.tally["slices_done"] += 1
            self._split(self._as_parent(part, size))
        elif not is_over:
            left = max(listing.count - part.served, 1) / self.page_size
            worth = part.worth if part.mops_up else min(left, 1)
            self.following.append(replace(part, worth=worth, split=part.split if window else None))
        elif part.mops_up:
            self.tally["slices_capped"] += not is_passed
        else:
            self.tally["slices_done"] += 1
            self.tally["slices_short"] += not is_passed and (len(seen) < part.count or bool(part.awaited))

    def _shows(self, name: str, code: str) -> bool:
        return any(code in self.filters[name].codes_of(row) for row in self.page.rows)

    def _measure(self, part: Slice) -> tuple[float, bool]:
        """How many rows are wanted of the slice, and whether that is more than paging it would bring."""
        listing, window = self.page.listing, self.page.window
        if not window:
            guess = max(part.size, 1.25 * listing.count) if part.by else splitting.FIRST_GUESS * self.cap
            return guess if listing.count_is_floor else listing.count, listing.is_capped
        size = min(part.served - window.rows_too_old + window.rows_to_come, splitting.FIRST_GUESS * self.cap)
        if window.is_passed or not listing.is_capped:
            return min(size, listing.count), False
        can_tell = bool(part.by) or part.page > PAGES_BEFORE_PROJECTING
        return size, part.served >= self.cap or (can_tell and size > self.cap)

    def _as_parent(self, part: Slice, size: float) -> Slice:
        listing = self.page.listing
        count = 0 if self.page.window else listing.count
        sample = samples.inherited(part.split.parent, part.by, part.where[part.by]) if part.split else {}
        parent = replace(part, split=None, size=size, count=count, sample=sample, awaited=[])
        parent.is_exact = bool(count) and not listing.count_is_floor
        parent.shown = {part.by: part.awaited} if part.awaited else {}
        return samples.sampled(parent, self.page.rows, self.filters.values())

    def _split(self, parent: Slice) -> None:
        proof = 0 if parent.is_lossy else PROOF_OF_REFRESH if self.page.window else PROOF_OF_FULL_RUN
        filter = splitting.best_filter(parent, self.filters.values(), self.page_size, self.cap, proof)
        if filter:
            self._ask_next(
                Split(parent=parent, left=samples.codes_in(parent, filter), turn=parent.turn), filter
            )
        else:
            self._mop_up(parent, worth=1)

    def _ask_next(self, split: Split, filter: Filter) -> None:
        parent = split.parent
        sizes = splitting.sizes_left(split, filter)
        codes = splitting.next_codes(parent, filter, sizes, self.cap)
        size = sum(sizes[code] for code in codes)
        self.tally["slices_planned"] += 1
        part = Slice(
            keyword=parent.keyword,
            city=parent.city,
            where=parent.where | {filter.name: codes},
            size=size,
            trust=parent.trust,
            is_lossy=parent.is_lossy or samples.misses_rows(parent, filter),
            by=filter.name,
            awaited=[code for code in codes if code in parent.shown[filter.name]],
            split=replace(split, left=[code for code in split.left if code not in codes]),
            turn=split.turn,
        )
        # The parts still to come wait for this one, so it is worth as much as the best of them.
        part.worth = min(max(size, *sizes.values()) / self.page_size, 1)
        self.following.append(part)

    def _go_on(self, part: Slice, split: Split, size: float) -> None:
        """Count this part, then ask for the next or judge the finished split."""
        filter = self.filters[part.by]
        share = samples.shares(split.parent, filter)
        others = (other for other in self.filters.values() if other is not filter)
        parent = samples.sampled(replace(split.parent, trust=part.trust), self.page.rows, others)
        split = replace(
            split,
            parent=parent,
            counted=split.counted + size,
            covered=split.covered
            + sum(share[code] for code in part.where[part.by] if code not in split.left),
            is_exact=split.is_exact and not (self.page.listing.count_is_floor or filter.overlaps),
            turn=split.turn + max(ceil(size / self.page_size), 1),
        )
        if parent.is_exact and split.is_exact and split.counted == parent.count:
            return
        missed = samples.missed_share(parent, filter)
        if split.left:
            self._ask_next(split, filter)
        elif split.counted < parent.count or missed > splitting.MOP_UP_SHARE:
            self._mop_up(replace(parent, turn=split.turn), worth=missed)
        else:
            self.tally["slices_capped"] += samples.misses_rows(parent, filter)

    def _mop_up(self, parent: Slice, worth: float) -> None:
        if parent.served >= self.cap or not parent.served:
            self.tally["slices_capped"] += 1
        else:
            self.following.append(replace(parent, mops_up=True, worth=worth, sample={}, shown={}))

    def _is_mishandled(self, part: Slice) -> bool:
        filter, rows = self.filters[part.by], self.page.rows
        strays = sum(filter.rejects(row, part.where[part.by]) for row in rows)
        return strays > STRAY_SHARE * len(rows) or (bool(part.awaited) and not self.page.ids)

    def _retreat(self, part: Slice, split: Split) -> None:
        """Ask again for the codes one by one, or, if it was one, split by another filter."""
        codes = part.where[part.by]
        self.tally["slices_done"] += 1
        trust = part.trust | {part.by: "singles" if len(codes) > 1 else "useless"}
        parent = replace(split.parent, trust=trust)
        if len(codes) > 1:
            self._ask_next(replace(split, parent=parent, left=codes + split.left), self.filters[part.by])
        else:
            self._split(parent)

    def _vouched(self, part: Slice) -> Slice:
        """Until a reply proves that joined codes work, it answers only for the code that it shows."""
        if not part.split or len(codes := part.where[part.by]) == 1 or part.trust.get(part.by) == "joins":
            return part
        matched = [
            own for row in self.page.rows if (own := set(self.filters[part.by].codes_of(row)) & {*codes})
        ]
        common = set(codes).intersection(*matched)
        if not common:
            return replace(part, trust=part.trust | {part.by: "joins"})
        shown = common if len(common) == 1 else set()
        split = replace(part.split, left=[code for code in codes if code not in shown] + part.split.left)
        split.is_exact &= len(matched) == part.count
        trust = part.trust if shown else part.trust | {part.by: "singles"}
        return replace(part, split=split, trust=trust, awaited=[])


def _pack(hashes: set[int]) -> str:
    return b64encode(pack(f"<{len(hashes)}I", *hashes)).decode()


def _unpack(packed: str) -> set[int]:
    data = b64decode(packed)
    return set(unpack(f"<{len(data) // 4}I", data))
