"""The one interface to both engines. A store is used by one thread at a time."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, nullcontext
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput
from jobcrawl.items import Batch, RunRecord
from jobcrawl.settings import home_of
from jobcrawl.store.columns import encodable, tables_of
from jobcrawl.store.engine import Columns, Engine, Result
from jobcrawl.store.run_log import row_of
from jobcrawl.store.values import bind, in_python

Params = Mapping[str, Any] | None


class Store:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._origin: str | None = None
        self._in_session = False

    @cached_property
    def identity(self) -> str:
        """Equal for all workers that reach the same store, by whatever address."""
        return self._engine.facts().get("identity") or self._engine.settle("identity", uuid.uuid4().hex)

    def is_made_up(self) -> bool | None:
        """Whether the rows came from the sandbox; None while there are none."""
        self._origin = self._origin or self._engine.facts().get("origin")
        return None if self._origin is None else self._origin == "made up"

    def write(self, batch: Batch) -> None:
        """Durable on return, and harmless to repeat."""
        if batch.rows:
            self.require_origin(batch.made_up)
        for table, columns in tables_of(batch):
            self._append(table, columns)

    def require_origin(self, made_up: bool) -> None:
        """A store holds real postings or made-up ones, whichever came first."""
        offered = "made up" if made_up else "real"
        if self.is_made_up() is None:
            self._origin = self._engine.settle("origin", offered)
        if self._origin != offered:
            raise BadInput(
                f"The postings in this store are {self._origin}, and the new ones are {offered}.",
                "Keep the sandbox's postings in a JOBCRAWL_HOME or CLICKHOUSE_URL of their own.",
            )

    def write_run(self, record: RunRecord) -> None:
        """The latest write wins, but a finished outcome is never replaced."""
        self.insert("run_log", [row_of(record)])

    def link(self, board_job_vacancy: Iterable[tuple[str, str, str]], at: int) -> None:
        """Of a posting's links, the one with the latest `at`, in nanoseconds, holds."""
        links = [
            {"board": board, "job_id": job_id, "at": at, "kind": "linked", "vacancy_id": vacancy_id}
            for board, job_id, vacancy_id in board_job_vacancy
        ]
        self.insert("sightings", links)

    def insert(self, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
        """Durable on return. The rows share their keys, and may arrive twice: the table must bear that."""
        if rows:
            self._append(table, {name: [_plain(row[name]) for row in rows] for name in rows[0]})

    def query(
        self, sql: str, params: Params = None, *, about: Set[str] | None = None
    ) -> list[dict[str, Any]]:
        """Runs one statement, which sees every batch written before it. See values.literal for `params`.

        A lookup is quicker if `about` names all the job or company ids on which its answer depends.
        """
        names, _, rows = in_python(self._engine.select(encodable(bind(sql, params)), about))
        return [dict(zip(names, row, strict=True)) for row in rows]

    @contextmanager
    def stream(self, sql: str, params: Params = None, *, read_only: bool = False) -> Iterator[Result]:
        """A result of any size. The store takes no other query until the block ends."""
        with self._engine.stream(encodable(bind(sql, params)), read_only) as result:
            yield in_python(result)

    @contextmanager
    def session(self) -> Iterator[None]:
        """Holds the engine open. Temporary tables last until the outermost session ends."""
        was_in_session, self._in_session = self._in_session, True
        try:
            with nullcontext() if was_in_session else self._engine.session():
                yield
        finally:
            self._in_session = was_in_session

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _append(self, table: str, columns: Columns) -> None:
        try:
            self._engine.append(table, columns)
        except (UnicodeEncodeError, TypeError):  # orjson's complaint about such text is a TypeError
            self._engine.append(table, {name: encodable(list(column)) for name, column in columns.items()})


def _plain(value: Any) -> Any:
    return int(value.timestamp()) if isinstance(value, datetime) else value


def open_store(settings: BaseSettings) -> Store:
    """The server at CLICKHOUSE_URL, or else the embedded store in JOBCRAWL_HOME."""
    if url := (settings["CLICKHOUSE_URL"] or "").strip():
        from jobcrawl.store.server import ServerEngine

        return Store(ServerEngine(url))
    from jobcrawl.store.embedded import EmbeddedEngine

    return Store(EmbeddedEngine(home_of(settings)))
