"""A checkpoint in a folder. One process holds its lock, so any lease found on opening is a dead worker's."""

import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import orjson
from filelock import FileLock, Timeout

from jobcrawl import clock
from jobcrawl.checkpoint.contract import (
    KILLER,
    MAX_STRIKES,
    Answer,
    Checkpoint,
    Depth,
    Exchange,
    Header,
    Task,
    Unfinished,
)
from jobcrawl.errors import BadInput
from jobcrawl.items import FINISHED, RunRecord, asked
from jobcrawl.state.sqlite import connect, damaged, file_errors

FILE = "checkpoint.sqlite3"
LOCK = "checkpoint.lock"
SCHEMA = """
CREATE TABLE run (checkpoint_id, header, active_at, counts, admitted, is_recorded);
CREATE TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE tasks (key TEXT UNIQUE, priority, request, state DEFAULT 'queued', strikes DEFAULT 0, cause);
CREATE INDEX tasks_in_order ON tasks (state, priority DESC);
"""
# Lists go in and out as JSON: sqlite3 gives up the GIL for each row, and waits for it behind the event loop.
KEYS = "(SELECT value FROM json_each(?))"


class SqliteCheckpoint(Checkpoint):
    database: sqlite3.Connection

    def __init__(self, folder: Path, checkpoint_id: str) -> None:
        self.path = folder / FILE
        self.checkpoint_id = checkpoint_id
        self.lock = FileLock(folder / LOCK, thread_local=False)
        self.queued = 0  # counting them would take longer the longer the queue is

    def find(self) -> Header | None:
        folder = self.path.parent
        if (folder / "requests.queue").exists():
            raise BadInput(f"{folder} is the JOBDIR of another Scrapy project.", "Choose another JOBDIR.")
        with file_errors(self.path):
            for missing in reversed([path for path in (folder, *folder.parents) if not path.is_dir()]):
                missing.mkdir(mode=0o700, exist_ok=True)
            self._take_lock()
            if not self.path.exists():
                return None
            with closing(_read_only(self.path)) as database:
                if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise damaged(self.path, verdict)
                header = _header(database)
                if database.execute("SELECT checkpoint_id FROM run").fetchone()[0] != self.checkpoint_id:
                    cause = f"{folder} holds an unfinished run of another search: {asked(header.record)}."
                    raise BadInput(cause, "Finish that search, or choose another JOBDIR.")
        return header

    def _take_lock(self) -> None:
        try:
            self.lock.acquire(timeout=0.5)  # `status` holds it for a moment
        except Timeout:
            raise BadInput(
                f"{self.path.parent} is in use by a crawl that is still running.",
                "Wait for it or stop it. Set REDIS_URL to let several workers share a search.",
            ) from None

    def create(self, header: Header, seeds: list[Task], replacing: Header | None) -> bool:
        # Built aside, so that a checkpoint which exists is always whole.
        draft = self.path.with_suffix(".new")
        with file_errors(self.path):
            _delete(draft)
            self.header, self.database = header, connect(draft)
            with closing(self.database), self.database:
                self.database.executescript("BEGIN;" + SCHEMA)
                self.database.execute(
                    "INSERT INTO run VALUES (?, ?, ?, '{}', 0, 0)",
                    [self.checkpoint_id, header.encode(), clock.now().timestamp()],
                )
                self._apply(Exchange(added=seeds))
            _delete(self.path)
            draft.rename(self.path)
        return self.join(header)

    def join(self, header: Header) -> bool:
        with file_errors(self.path):
            self.header, self.database = header, connect(self.path)
            with self.database as database:
                database.execute("BEGIN")
                database.execute(
                    "UPDATE tasks SET state = 'queued', strikes = 0"
                    " WHERE state = 'dead' AND (SELECT is_recorded FROM run)"
                )
                database.execute(
                    "UPDATE tasks SET strikes = strikes + 1, cause = printf(?, key),"
                    " state = CASE WHEN strikes + 1 < ? THEN 'queued' ELSE 'dead' END WHERE state = 'leased'",
                    [KILLER, MAX_STRIKES],
                )
                database.execute("UPDATE run SET is_recorded = 0")
                self.queued = _count(database, "queued")
        return True

    def exchange(self, exchange: Exchange) -> Answer:
        with file_errors(self.path), self.database as database:
            database.execute("BEGIN")
            queued = self.queued + self._apply(exchange)
            tasks = self._lease(exchange.wanted)
            depth = _depth(database, queued - len(tasks))
        self.queued = depth.queued
        return Answer(tasks, depth, must_record=not depth.queued and not depth.leased)

    def _apply(self, exchange: Exchange) -> int:
        """Returns how many tasks this puts in the queue."""
        execute = self.database.execute
        saved, admitted = execute("SELECT counts, admitted FROM run").fetchone()
        counts = Counter(orjson.loads(saved)) + Counter(exchange.counts)
        offered = list(exchange.added)
        known = self._among("tasks", [done.key for done in exchange.done])
        for done in exchange.done:
            if done.key in known:
                offered += done.follow_ups
                counts.update(done.counts)
        execute(f"DELETE FROM tasks WHERE key IN {KEYS}", [_json(list(known))])
        for key, cause in exchange.failed:
            execute("UPDATE tasks SET state = 'dead', cause = ? WHERE key = ?", [cause, key])
        requeue = "UPDATE tasks SET state = 'queued' WHERE state = 'leased'"
        if exchange.holds_nothing:
            returned = execute(requeue).rowcount
        else:
            returned = execute(f"{requeue} AND key IN {KEYS}", [_json(exchange.returned)]).rowcount
        new = self._unseen(offered)
        if self.header.max_queued is not None and len(new) > (room := self.header.max_queued - admitted):
            counts["pages_left"] += len(new) - room
            new = new[:room]
        execute(
            "INSERT INTO tasks (key, priority, request) SELECT json_extract(value, '$[0]'),"
            " json_extract(value, '$[1]'), json_extract(value, '$[2]') FROM json_each(?)",
            [_json([task[:3] for task in new])],
        )
        execute("UPDATE run SET counts = ?, admitted = ?", [_json(counts), admitted + len(new)])
        if known:
            execute("UPDATE run SET active_at = ?", [clock.now().timestamp()])
        return returned + len(new)

    def _unseen(self, tasks: list[Task]) -> list[Task]:
        seen = self._among("seen", [task.key for task in tasks])
        new: dict[str, Task] = {}
        for task in tasks:
            if task.key not in seen:
                new.setdefault(task.key, task)
        self.database.execute("INSERT INTO seen SELECT value FROM json_each(?)", [_json(list(new))])
        return list(new.values())

    def _among(self, table: str, keys: list[str]) -> set[str]:
        query = f"SELECT json_group_array(key) FROM {table} WHERE key IN {KEYS}"
        return set(orjson.loads(self.database.execute(query, [_json(keys)]).fetchone()[0]))

    def _lease(self, wanted: int) -> list[Task]:
        rows = self.database.execute(
            "SELECT json_group_array(json_array(key, priority, request, strikes)) FROM"
            " (SELECT * FROM tasks WHERE state = 'queued' ORDER BY priority DESC, rowid LIMIT ?)",
            [wanted],
        )
        tasks = [Task(*row) for row in orjson.loads(rows.fetchone()[0])]
        if tasks and self.header.by_level:
            [[busy]] = self.database.execute("SELECT max(priority) FROM tasks WHERE state = 'leased'")
            level = tasks[0].priority if busy is None else busy
            tasks = [task for task in tasks if task.priority >= level]
        keys = _json([task.key for task in tasks])
        self.database.execute(f"UPDATE tasks SET state = 'leased' WHERE key IN {KEYS}", [keys])
        return tasks

    def finish(self, result: RunRecord) -> None:
        with file_errors(self.path):
            self.database.execute("UPDATE run SET is_recorded = 1")
            self.database.close()
            if result.outcome in FINISHED:
                _delete(self.path)
        del self.database

    def leave(self) -> bool:
        if not hasattr(self, "database"):
            return False
        self.exchange(Exchange(holds_nothing=True))
        with file_errors(self.path):
            self.database.execute("UPDATE run SET is_recorded = 1")
        return True

    def close(self) -> None:
        if hasattr(self, "database"):
            self.database.close()
        self.lock.release(force=True)


def describe(folder: Path) -> Unfinished | None:
    path = folder / FILE
    if not path.exists():
        return None
    with file_errors(path), closing(_read_only(path)) as database:
        causes = [cause for (cause,) in database.execute("SELECT cause FROM tasks WHERE state = 'dead'")]
        run = Unfinished(_header(database), _depth(database, _count(database, "queued")), 0, causes)
        try:
            with FileLock(folder / LOCK, timeout=0):
                return run
        except Timeout:
            return replace(run, workers=1)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)


def _header(database: sqlite3.Connection) -> Header:
    return Header.decode(*database.execute("SELECT header, active_at FROM run").fetchone())


def _count(database: sqlite3.Connection, state: str) -> int:
    return database.execute("SELECT count(*) FROM tasks WHERE state = ?", [state]).fetchone()[0]


def _depth(database: sqlite3.Connection, queued: int) -> Depth:
    leased, dead, cause, counts = database.execute(
        "SELECT (SELECT count(*) FROM tasks WHERE state = 'leased'), count(*), max(cause),"
        " (SELECT counts FROM run) FROM tasks WHERE state = 'dead'"
    ).fetchone()
    return Depth(queued, leased, dead, cause or "", orjson.loads(counts))


def _delete(path: Path) -> None:
    # The journal goes first: beside a new file of the same name it would be replayed into that.
    for suffix in ("-wal", "-shm", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
