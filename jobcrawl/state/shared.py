"""Small JSON documents that many processes change atomically."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeVar

Document = dict[str, Any]
T = TypeVar("T")

MONTH = 30 * 24 * 3600


class SharedState(ABC):
    @abstractmethod
    def update(self, key: str, change: Callable[[Document, float], T], lifetime: float = MONTH) -> T:
        """Let `change` edit the document, given the time on the clock that all workers share.

        It may be called more than once. The document is forgotten `lifetime` seconds after its last change.
        """

    @abstractmethod
    def read(self, key: str) -> Document: ...

    @abstractmethod
    def close(self) -> None: ...

    def once(self, key: str, seconds: float) -> bool:
        """True for the first caller, and again once `seconds` have passed."""

        def claim(document: Document, now: float) -> bool:
            if now < document.get("until", 0):
                return False
            document["until"] = now + seconds
            return True

        return self.update(f"once:{key}", claim, seconds)
