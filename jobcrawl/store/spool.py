"""Batches that wait on disk for whoever has the embedded engine. docs/data.md gives the format."""

import logging
import time
import uuid
import zlib
from collections import defaultdict
from collections.abc import Callable, Set
from contextlib import suppress
from pathlib import Path

import orjson

from jobcrawl.store.disk import UNFINISHED, write_whole
from jobcrawl.store.engine import Columns
from jobcrawl.store.schema import newer_release

logger = logging.getLogger(__name__)

FORMAT = 1
LOAD_BYTES = 16 * 2**20  # one insert; it bounds the memory that loading takes
_ABANDONED_SECONDS = 24 * 3600
_DAMAGED = (ValueError, KeyError, TypeError)  # what reading a broken header raises

Insert = Callable[[str, list[bytes]], None]  # the table with its column list, and pieces of rows


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._ids: dict[str, frozenset[str]] = {}

    def append(self, table: str, columns: Columns) -> None:
        rows = memoryview(orjson.dumps(list(zip(*columns.values(), strict=True))))[1:-1]
        target = f"{table} ({', '.join(columns)})"
        ids = columns.get("job_id") or columns.get("company_id") or []
        header = {"format": FORMAT, "into": target, "crc32": _checksum(target, rows), "ids": ids}
        path = self.folder / f"{time.time_ns()}-{uuid.uuid4().hex}.batch"
        write_whole(path, orjson.dumps(header), b"\n", rows)

    def mentions(self, ids: Set[str]) -> bool:
        """Whether a waiting batch may hold one of these job or company ids."""
        try:
            self._ids = {
                path.name: self._ids.get(path.name) or _ids_in(path) for path in self.folder.glob("*.batch")
            }
        except _DAMAGED:
            return True
        return not all(held.isdisjoint(ids) for held in self._ids.values())

    def load(self, insert: Insert) -> None:
        """Inserts and deletes every batch. One that is inserted but not deleted is harmless the next time."""
        waiting: dict[str, dict[Path, bytes]] = defaultdict(dict)
        size = 0
        for path in sorted(self.folder.glob("*.batch")):
            if batch := self._read(path):
                target, rows = batch
                waiting[target][path] = rows
                size += len(rows)
            if size >= LOAD_BYTES:
                _flush(waiting, insert)
                size = 0
        _flush(waiting, insert)

    def remove_abandoned(self) -> None:
        """Removes what killed writers left half-written."""
        for path in self.folder.glob(f"*{UNFINISHED}"):
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink()

    def _read(self, path: Path) -> tuple[str, bytes] | None:
        first_line, _, rows = path.read_bytes().partition(b"\n")
        with suppress(*_DAMAGED):
            header = orjson.loads(first_line)
            if header["format"] > FORMAT:
                raise newer_release(f"The batch {path}")
            if header["crc32"] == _checksum(header["into"], rows):
                return header["into"], rows
        logger.warning(
            "A batch of rows is damaged and was set aside as %s. Crawl again to fetch its postings.",
            path.replace(path.with_suffix(".damaged")),
        )
        return None


def _ids_in(path: Path) -> frozenset[str]:
    with path.open("rb") as file:
        return frozenset(orjson.loads(file.readline())["ids"])


def _checksum(target: str, rows: bytes | memoryview) -> int:
    return zlib.crc32(rows, zlib.crc32(str(target).encode()))


def _flush(waiting: dict[str, dict[Path, bytes]], insert: Insert) -> None:
    for target, batches in waiting.items():
        insert(target, list(batches.values()))
        for path in batches:
            path.unlink()
    waiting.clear()
