"""A cache for the short strings that postings repeat: pay, places, tags."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_LONGEST_KEY = 100
_MOST_KEYS = 20_000


class _Memo(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self.function = function

    def __missing__(self, text: str) -> T:
        result = self.function(text)
        if len(text) <= _LONGEST_KEY:
            if len(self) >= _MOST_KEYS:
                self.clear()
            self[text] = result
        return result


def memoized(function: Callable[[str], T]) -> Callable[[str], T]:
    """Unlike `lru_cache`, it keeps no long text alive."""
    return _Memo(function).__getitem__
