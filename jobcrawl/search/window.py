"""A page's place in a refresh, which reads newest first and stops at a time."""

from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Window:
    leads: list[float]  # of the page's rows in the order served: seconds after the time at which to stop

    @property
    def is_sorted(self) -> bool:
        """False also where the board ignored the order, so that no old row is a reason to stop."""
        out_of_place = sum(first < second for first, second in pairwise(self.leads))
        return bool(self.leads) and out_of_place <= len(self.leads) // 10

    @property
    def is_passed(self) -> bool:
        # A single old row may be an ad.
        return max(self.leads[-2:]) < 0

    @property
    def rows_too_old(self) -> int:
        return sum(lead < 0 for lead in self.leads)

    @property
    def rows_to_come(self) -> float:
        """If the rest of the window is as dense as this page."""
        last = max(self.leads[-2:])
        return max(len(self.leads) * last / (max(self.leads) - last + 1), 0)
