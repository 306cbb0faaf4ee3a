"""Files that are whole or absent, whenever the process or the power is cut."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jobcrawl.errors import JobcrawlError, Outage

UNFINISHED = ".tmp"


@contextmanager
def explaining_faults(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise Outage(f"The disk that holds {folder} is full.", "Free some space.") from None
        raise JobcrawlError(
            f"The store in {folder} cannot be used: {error.strerror}.",
            "Set JOBCRAWL_HOME to a folder that you can write to.",
        ) from None


def write_whole(path: Path, *pieces: bytes | memoryview) -> None:
    draft = path.with_name(path.name + UNFINISHED)
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
