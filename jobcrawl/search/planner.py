"""Decides from each page which pages to ask for next. It is pure, and the same for every board.

A slice that fits under the cap is paged. One that does not is split at once, and is paged to the cap only if
the split may have missed rows.
"""

from dataclasses import replace
from math import ceil

from jobcrawl.items import Tally
from jobcrawl.search import samples, splitting, trust
from jobcrawl.search.filters import Filter
from jobcrawl.search.reading import Reading
from jobcrawl.search.slices import Slice, Split

PROOF_OF_FULL_RUN, PROOF_OF_REFRESH = 15, 50  # requests; a gap in a refresh makes the next one longer
PAST_THE_FLOOR = 1.25  # the least that a part is taken to be, of a count that stopped
PAGES_BEFORE_PROJECTING = 3  # boards re-date in bursts, so the top of a refresh overstates its size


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
            return
        part = replace(part, count=page.listing.count, top=page.digest)
        if not part.split:
            self.tally["slices_planned"] += 1
            self._read(part)
        elif trust.is_mishandled(part, self.filters[part.by], page):
            self.tally["slices_done"] += 1
            is_joined = len(part.where[part.by]) > 1
            self._split(trust.trusting(part.split.parent, part.by, "singles" if is_joined else "useless"))
        else:
            self._read(trust.vouched(part, self.filters[part.by], page))

    def _read(self, part: Slice) -> None:
        page, earlier = self.page, part.distinct
        self.tally["searches_ignored"] += page.is_foreign and not part.is_ignored
        part = part.after(page.ids)
        part.is_ignored |= page.is_foreign
        part.awaited = [code for code in part.awaited if not trust.shows(page, self.filters[part.by], code)]
        is_over = part.distinct == earlier or not self._has_more(part)
        size, overflows = self._measure(part)
        # Splitting an ignored search would spend the budget on a market that nobody asked for.
        overflows = overflows and not (part.mops_up or part.is_ignored)
        is_measured = overflows or is_over or not page.window
        if part.split and is_measured:
            self._go_on(part, part.split, size)
        if overflows:
            self.tally["slices_done"] += 1
            self._split(self._as_parent(part, size))
        elif is_over:
            self._end(part)
        else:
            left = max(page.listing.count - part.distinct, 1) / self.page_size
            worth = part.worth if part.mops_up else min(left, 1)
            self.following.append(replace(part, worth=worth, split=None if is_measured else part.split))

    def _has_more(self, part: Slice) -> bool:
        page, listing = self.page, self.page.listing
        if page.is_passed or part.served >= self.cap or (page.is_foreign and not page.rows):
            return False
        if listing.has_more is not None:
            return listing.has_more
        # Where pages have overlapped, a full one may be followed by the rows that were pushed down.
        is_full = len(page.ids) >= self.page_size
        return part.distinct < listing.count and (part.served < listing.count or is_full)

    def _end(self, part: Slice) -> None:
        self.tally["slices_done"] += not part.mops_up
        if self.page.is_passed:
            # A posting that went meanwhile has pulled another onto a page already read.
            self.tally["slices_short"] += self.page.listing.count < part.count
        elif part.mops_up:
            self._stay_capped(part)
        elif not part.is_ignored:
            self.tally["slices_short"] += part.distinct < part.count or bool(part.awaited)

    def _measure(self, part: Slice) -> tuple[float, bool]:
        """How many rows are wanted of the slice, and whether that is more than paging it would bring."""
        listing, window = self.page.listing, self.page.window
        if not window:
            guess = (
                max(part.size, PAST_THE_FLOOR * listing.count)
                if part.by
                else splitting.FIRST_GUESS * self.cap
            )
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
            codes = samples.codes_in(parent, filter)
            self._ask_next(Split(parent=parent, left=codes, turn=parent.turn), filter)
        else:
            self._mop_up(replace(parent, is_lossy=False), worth=1)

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
        shares = samples.shares(split.parent, filter)
        share = sum(shares[code] for code in part.where[part.by] if code not in split.left)
        others = (other for other in self.filters.values() if other is not filter)
        parent = samples.sampled(replace(split.parent, trust=part.trust), self.page.rows, others)
        split = replace(
            split,
            parent=parent,
            counted=split.counted + size,
            covered=split.covered + share,
            is_exact=split.is_exact and not (self.page.listing.count_is_floor or filter.overlaps),
            turn=split.turn + max(ceil(size / self.page_size), 1),
        )
        if parent.is_exact and split.is_exact and split.counted == parent.count:
            return
        missed = samples.missed_share(parent, filter)
        if split.left:
            self._ask_next(split, filter)
        elif split.counted < parent.count:
            self._mop_up(replace(parent, turn=split.turn, is_lossy=False), worth=missed)
        elif missed > splitting.MOP_UP_SHARE:
            self._mop_up(replace(parent, turn=split.turn, is_lossy=True), worth=missed)
        elif samples.misses_rows(parent, filter):
            self._stay_capped(replace(parent, is_lossy=True))

    def _mop_up(self, parent: Slice, worth: float) -> None:
        if 0 < parent.served < self.cap:
            self.following.append(replace(parent, mops_up=True, worth=worth, sample={}, shown={}))
        else:
            self._stay_capped(parent)

    def _stay_capped(self, part: Slice) -> None:
        """`slices_lossy` are those of them that lack only the few rows that their filter misses."""
        self.tally.update(slices_capped=1, slices_lossy=int(part.is_lossy))
