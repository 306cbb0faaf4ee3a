"""What the store needs from embedded ClickHouse and from a server."""

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from jobcrawl.errors import JobcrawlError, Outage

Columns = dict[str, Sequence[Any]]

# Lookups name their ids in the query.
QUERY_LIMITS = {"max_query_size": 2**26, "max_ast_elements": 10**7, "max_expanded_ast_elements": 10**7}

# For a person's query, which may be of any size.
READ_ONLY = {
    "max_bytes_before_external_group_by": 2**30,
    "max_bytes_before_external_sort": 2**30,
    "readonly": 1,
}

_DISK_FULL = re.compile("No space left on device|Cannot reserve|Disk quota exceeded|File too large")
_CODE = re.compile(r"Code: (\d+)")
_NOISE = re.compile(
    r"Streaming query failed: |Code: \d+\.|DB::Exception: |(Stack trace|Expected one of|\(version \d).*", re.S
)
_PASSING_CODES = {202, 209, 210, 236, 242, 243, 252}  # busy, shutting down, or behind with its merges


class Result(NamedTuple):
    names: list[str]
    types: list[str]
    rows: Iterator[Sequence[Any]]


class QueryError(JobcrawlError):
    """ClickHouse rejected a statement."""


class Engine(Protocol):
    def facts(self) -> dict[str, str]:
        """What is settled about the store: its identity, its origin and its migrations."""

    def settle(self, name: str, proposal: str) -> str:
        """The fact's value. The first proposal of any process stands for good."""

    def append(self, table: str, columns: Columns) -> None:
        """Durable on return."""

    def select(self, sql: str, about: Set[str] | None = None) -> Result:
        """Runs any statement. The rows are already in memory. `about` is as in Store.query."""

    def stream(self, sql: str, read_only: bool) -> AbstractContextManager[Result]: ...

    def session(self) -> AbstractContextManager[None]:
        """Temporary tables last until it ends. It is never nested."""

    def close(self) -> None: ...


def explained(error: Exception) -> JobcrawlError:
    """Either engine's error, without its stack trace."""
    text = str(error)
    message = " ".join(_NOISE.sub("", text).split())[:500]
    if _DISK_FULL.search(text):
        return Outage("The store's disk is full.", "Free some space.")
    if (code := _CODE.search(text)) and int(code[1]) in _PASSING_CODES:
        return Outage(f"ClickHouse is busy: {message}", "Try again in a moment.")
    return QueryError(f"ClickHouse says: {message}")
