"""The store in JOBCRAWL_HOME: writers append to the spool, and readers take turns with the engine."""

import logging
import math
import threading
import time
from collections.abc import Iterator, Set
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import orjson
from filelock import FileLock

from jobcrawl.errors import BadInput, JobcrawlError
from jobcrawl.store import schema
from jobcrawl.store.disk import explaining_faults, write_whole
from jobcrawl.store.engine import Columns, Result
from jobcrawl.store.local import LocalDatabase
from jobcrawl.store.spool import Spool
from jobcrawl.store.turns import Turn

logger = logging.getLogger(__name__)

_WATCH_SECONDS = 0.05
_BRIEF_SECONDS = 5
_IDLE_SECONDS = 15  # outlasts the pause between a board's pages, and lets merges finish


class EmbeddedEngine:
    def __init__(self, home: Path) -> None:
        if not find_spec("chdb"):
            raise BadInput(
                "Embedded ClickHouse (chdb) is not installed; it does not exist for Windows.",
                "Run jobcrawl in WSL, or set CLICKHOUSE_URL to a ClickHouse server.",
            )
        if {"?", "&"} & set(str(home)):  # chdb would take what follows for options
            raise BadInput(
                f"Embedded ClickHouse cannot use {home}.", "Choose a JOBCRAWL_HOME without ? or &."
            )
        self._folder = home / "store"
        self._spool = Spool(self._folder / "spool")
        with explaining_faults(home):
            for folder in (home, self._folder, self._spool.folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        schema.pending(self)
        self._turn = Turn(self._folder)
        self._database: LocalDatabase | None = None
        self._in_use = threading.RLock()
        self._last_used = 0.0
        self._merges_resume_at = math.inf
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="store-keeper", daemon=True)
        self._keeper.start()

    def facts(self) -> dict[str, str]:
        path = self._folder / "facts.json"
        with explaining_faults(self._folder):
            return orjson.loads(path.read_bytes()) if path.exists() else {}

    def settle(self, name: str, proposal: str) -> str:
        with explaining_faults(self._folder), FileLock(self._folder / "facts.lock"):
            facts = {name: proposal} | self.facts()
            write_whole(self._folder / "facts.json", orjson.dumps(facts))
        return facts[name]

    def append(self, table: str, columns: Columns) -> None:
        with explaining_faults(self._folder):
            self._spool.append(table, columns)

    def select(self, sql: str, about: Set[str] | None = None) -> Result:
        with self._up_to_date(about) as database:
            return database.select(sql)

    @contextmanager
    def stream(self, sql: str, read_only: bool) -> Iterator[Result]:
        with self._up_to_date() as database, database.stream(sql, read_only) as result:
            yield result

    @contextmanager
    def session(self) -> Iterator[None]:
        with self._up_to_date() as database:
            try:
                yield
            finally:
                database.forget_temporary_tables()

    def close(self) -> None:
        self._closing.set()
        self._keeper.join()
        with self._in_use:
            self._release()

    @contextmanager
    def _up_to_date(self, about: Set[str] | None = None) -> Iterator[LocalDatabase]:
        """The open database, with every batch written so far, unless none has an id of `about`."""
        with self._in_use:
            with explaining_faults(self._folder):
                database = self._database or self._open()
                if about is None or self._spool.mentions(about):
                    self._spool.load(database.insert)
            try:
                yield database
            finally:
                self._last_used = time.monotonic()

    def _open(self) -> LocalDatabase:
        self._turn.take()
        try:
            self._database = LocalDatabase(self._folder)
        except BaseException:
            self._turn.give_up()
            raise
        try:
            schema.migrate(self, self._database.select)
            is_held = self._database.hold_back_merges()
        except BaseException:
            self._release()
            raise
        self._merges_resume_at = time.monotonic() + _BRIEF_SECONDS if is_held else math.inf
        self._spool.remove_abandoned()
        return self._database

    def _release(self) -> None:
        if self._database:
            self._database.close()
            self._database = None
            self._turn.give_up()

    def _keep(self) -> None:
        """Hands the engine to whoever asks for it, and closes it when it is idle."""
        while not self._closing.wait(_WATCH_SECONDS):
            try:
                with self._in_use:
                    self._tend()
            except (JobcrawlError, OSError) as error:
                logger.debug("Left for the next query: %s", error)

    def _tend(self) -> None:
        if self._database and (time.monotonic() - self._last_used > _IDLE_SECONDS or self._turn.is_wanted()):
            self._release()
        elif self._database and time.monotonic() > self._merges_resume_at:
            self._merges_resume_at = math.inf
            self._database.resume_merges()
