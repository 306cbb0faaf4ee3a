"""Scrapy finds out that a feed cannot be written only when the requests have been spent."""

from pathlib import Path

from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput


def check_feeds(settings: BaseSettings) -> None:
    for name in map(str, settings.getdict("FEEDS")):
        is_plain_path = "://" not in name and "%(" not in name and name != "stdout:"
        if is_plain_path:
            _try_writing(Path(name))


def _try_writing(path: Path) -> None:
    try:
        if path.is_fifo():
            return
        is_new = not path.exists()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
        if is_new:
            path.unlink()
    except OSError as error:
        raise BadInput(f"Cannot write the feed {path}: {error.strerror}.", "Choose another file.") from None
