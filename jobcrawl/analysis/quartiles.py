"""Quartiles from value counts, since ClickHouse 18.16 cannot interpolate them."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from math import ceil
from typing import NamedTuple


class Quartiles(NamedTuple):
    p25: float
    median: float
    p75: float


def quartiles(counts: Mapping[float, int]) -> Quartiles:
    """As Excel's QUARTILE.INC gives them, for a sample in which each value occurs `counts[value]` times."""
    values = sorted(counts)
    ends = list(accumulate(counts[value] for value in values))

    def at(share: float) -> float:
        position = share * (ends[-1] - 1)
        below, above = (values[bisect_right(ends, index)] for index in (int(position), ceil(position)))
        return below + (above - below) * (position % 1)

    return Quartiles(at(0.25), at(0.5), at(0.75))
