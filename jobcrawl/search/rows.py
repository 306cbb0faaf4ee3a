"""A board's list reply, and readers that take whatever its JSON holds."""

import re
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]

_IDENTIFIER = re.compile(r"[A-Za-z0-9_~-]{1,100}")


@dataclass(frozen=True, kw_only=True)
class Listing:
    """One page of results."""

    rows: list[Row]
    count: int  # of the whole search, as the board gives it
    cap: int  # how many rows of one search the board serves
    count_is_floor: bool  # the board stops counting here, so there may be any number more
    has_more: bool | None = None  # None where the board does not say

    @property
    def is_capped(self) -> bool:
        return self.count_is_floor or self.count > self.cap


def rows_of(value: Any) -> list[Row]:
    """Raises TypeError unless it is a list. An entry that is no object becomes an unreadable row."""
    if not isinstance(value, list):
        raise TypeError("the rows are not a list")
    return [row if isinstance(row, dict) else {} for row in value]


def dig(value: Any, *keys: str) -> Any:
    """The nested value, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: Any) -> str:
    """A board may send a number, a null or an object where it used to send text."""
    return value if isinstance(value, str) else str(value) if type(value) in (int, float) else ""


def texts(values: Any, key: str = "") -> list[str]:
    """The strings of a list, or those under `key` in its objects."""
    if not isinstance(values, list):
        return []
    if key:
        return [
            own for value in values if type(value) is dict and (own := value.get(key)) and type(own) is str
        ]
    return [value for value in values if value and type(value) is str]


def identifier(value: Any) -> str:
    """The id, or "" if it is unfit to go into an address."""
    written = text(value)
    return written if _IDENTIFIER.fullmatch(written) else ""
