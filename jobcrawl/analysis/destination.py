"""Writing a file so that it is either replaced whole or left as it was."""

import errno
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from jobcrawl.errors import BadInput, JobcrawlError

_REMEDIES = {
    errno.EACCES: "Close it if it is open in Excel or another program, and check that you may write there.",
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space, or use another disk."),
}


@contextmanager
def replacing(path: Path, suffixes: Collection[str]) -> Iterator[Path]:
    """Gives a draft's path, in a scratch folder beside `path`. The draft becomes `path` if all goes well."""
    if path.suffix.lower() not in suffixes:
        raise BadInput(
            f"Cannot tell what to write from the name {path}.", f"End it in {' or '.join(suffixes)}."
        )
    try:
        target = path.expanduser().resolve()
        if not target.parent.is_dir():
            raise BadInput(f"There is no folder {target.parent}.", "Create it, or name another.")
        if target.is_dir():
            raise BadInput(f"{path} is a folder.", "Name a file.")
        with TemporaryDirectory(
            prefix=".jobcrawl-", dir=target.parent, ignore_cleanup_errors=True
        ) as scratch:
            draft = Path(scratch, "draft")
            draft.touch()
            if target.exists():
                # A file that Excel has locked fails here, before the work rather than after it.
                target.open("ab").close()
                shutil.copymode(target, draft)
            yield draft
            _flush(draft)
            draft.replace(target)
    except OSError as error:
        cause = f"Could not write {path}: {error.strerror or error}. Nothing was replaced."
        raise JobcrawlError(cause, _REMEDIES.get(error.errno or 0, "Name another file or folder.")) from error


def _flush(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
