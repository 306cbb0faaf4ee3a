"""Only one process can open the embedded engine. Its holder keeps it open until another one asks."""

import logging
import threading
from pathlib import Path

from filelock import FileLock, Timeout

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.01
_PATIENCE_SECONDS = 10

# chdb also opens only one folder at a time in a process.
_process_holder = threading.Lock()
_process_next = threading.Lock()


class Turn:
    """Whoever waits for the engine holds the `next` lock: that tells the holder, who then cannot cut in."""

    def __init__(self, folder: Path) -> None:
        self._holder = FileLock(folder / "holder.lock", thread_local=False)
        self._next = FileLock(folder / "next.lock", thread_local=False)

    def take(self) -> None:
        _acquire(self._next)
        try:
            _acquire(self._holder)
        finally:
            self._next.release()
        with _process_next:
            _process_holder.acquire()

    def is_wanted(self) -> bool:
        try:
            with self._next.acquire(blocking=False):
                return _process_next.locked()
        except Timeout:
            return True

    def give_up(self) -> None:
        _process_holder.release()
        self._holder.release()


def _acquire(lock: FileLock) -> None:
    try:
        lock.acquire(timeout=_PATIENCE_SECONDS, poll_interval=_POLL_SECONDS)
    except Timeout:
        logger.warning("Waiting for another jobcrawl process to finish with the store.")
        lock.acquire(poll_interval=_POLL_SECONDS)
