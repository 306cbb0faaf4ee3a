"""Shared state between the processes of one machine, and what any SQLite file of ours needs."""

import errno
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import orjson
from filelock import FileLock

from jobcrawl.errors import BadInput, JobcrawlError, Outage
from jobcrawl.state.shared import MONTH, Document, SharedState, T

PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def connect(path: Path) -> sqlite3.Connection:
    # The file holds cookies or tickets, and SQLite gives its journals the same mode.
    path.touch(mode=0o600)
    database = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
    # A power cut may undo the last commits but never half of one, and what is undone is done again.
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA journal_mode = WAL")
    return database


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in PASSING:
            raise Outage(f"Cannot write {path}: {error}.", "Is the disk full?") from error
        raise damaged(path, str(error)) from error
    except OSError as error:
        kind = Outage if error.errno in (errno.ENOSPC, errno.EDQUOT) else BadInput
        cause = f"Cannot write in {path.parent}: {error.strerror}."
        raise kind(cause, "It must be a folder of yours, on a disk with free space.") from error


def damaged(path: Path, detail: str) -> JobcrawlError:
    return JobcrawlError(f"{path} is damaged ({detail}).", "Delete it to start afresh; it holds no postings.")


class SqliteState(SharedState):
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def database(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite does not wait its turn to switch a new file to WAL.
        with FileLock(self.path.with_suffix(".lock")):
            database = connect(self.path)
            database.execute("CREATE TABLE IF NOT EXISTS documents (key PRIMARY KEY, body, expires)")
            database.execute("DELETE FROM documents WHERE expires < ?", [time.time()])
        return database

    def update(self, key: str, change: Callable[[Document, float], T], lifetime: float = MONTH) -> T:
        with file_errors(self.path), self.database as database:
            database.execute("BEGIN IMMEDIATE")
            document, now = self.read(key), time.time()
            before = orjson.dumps(document)
            result = change(document, now)
            if (after := orjson.dumps(document)) != before:
                database.execute("REPLACE INTO documents VALUES (?, ?, ?)", [key, after, now + lifetime])
            return result

    def read(self, key: str) -> Document:
        query = "SELECT body FROM documents WHERE key = ? AND expires > ?"
        with file_errors(self.path):
            row = self.database.execute(query, [key, time.time()]).fetchone()
        return orjson.loads(row[0]) if row else {}

    def close(self) -> None:
        if database := vars(self).pop("database", None):
            database.close()
