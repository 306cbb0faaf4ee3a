"""A brief console, a full log under JOBCRAWL_HOME, and no secret in either."""

import logging
import os
import time
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter
from scrapy.settings import BaseSettings, Settings, default_settings
from scrapy.utils.log import _get_handler, _uninstall_scrapy_root_handler, get_scrapy_root_handler
from scrapy.utils.misc import load_object

from jobcrawl.items import RunRecord
from jobcrawl.redact import RedactingFormatter
from jobcrawl.run.outcome import summary
from jobcrawl.run.signals import run_stopped
from jobcrawl.settings import home_of

FILE_BYTES = 5_000_000
FOLDER_BYTES = 200_000_000
FOLDER_FILES = 1000
CONSOLE = "console"
BRIEF_FORMAT = "%(asctime)s %(levelname)s: %(message)s"

logger = logging.getLogger(__name__)


def level_of(settings: BaseSettings) -> int:
    """The full log's level: INFO, or less if the console shows more."""
    return min(logging.INFO, logging.NullHandler(settings["LOG_LEVEL"]).level)


def find_console() -> logging.Handler | None:
    """The handler for standard error, or for LOG_FILE."""
    return next((handler for handler in logging.root.handlers if handler.name == CONSOLE), None)


class DiscreetLogFormatter(LogFormatter):
    """Builds no line that would go unwritten, and shows no item that may be uncleaned."""

    def __init__(self, is_debugging: bool) -> None:
        self.is_debugging = is_debugging

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(level_of(crawler.settings) <= logging.DEBUG)

    def crawled(self, request: Any, response: Any, spider: Any) -> Any:
        return super().crawled(request, response, spider) if self.is_debugging else None

    def scraped(self, item: Any, response: Any, spider: Any) -> Any:
        return super().scraped(item, response, spider) if self.is_debugging else None

    def dropped(self, item: Any, exception: BaseException, response: Any, spider: Any) -> Any:
        if not self.is_debugging:
            return None
        return {"level": logging.DEBUG, "msg": "Dropped %s: %s", "args": (_name_of(item), exception)}

    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Any) -> Any:
        return super().item_error(_name_of(item), exception, response, spider)


def _name_of(item: Any) -> str:
    return f"{type(item).__name__} {getattr(item, 'job_id', '')}".strip()


class LogFile:
    """Sets up a crawl's logging. It belongs in ADDONS, which Scrapy loads before it logs its first line."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.own_loggers = ("jobcrawl", crawler.spidercls.name)
        if get_scrapy_root_handler():
            self.take_over_console(settings)
        if settings.getbool("LOG_ENABLED"):
            try:
                self.file = RotatingLog(home_of(settings) / "logs", crawler.spidercls.name)
            except OSError as error:
                logger.warning("This crawl keeps no log file: %s", error)
                return
            self.file.setLevel(level_of(settings))
            self.file.setFormatter(RedactingFormatter(logging.Formatter(default_settings.LOG_FORMAT)))
            logging.root.addHandler(self.file)
            crawler.signals.connect(self.note_outcome, run_stopped)
            crawler.signals.connect(self.close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def take_over_console(self, settings: Settings) -> None:
        # Scrapy would replace its own handler once more, and has no public way to give it up.
        _uninstall_scrapy_root_handler()
        if earlier := find_console():
            logging.root.removeHandler(earlier)
            earlier.close()
        console = _get_handler(settings)
        console.name = CONSOLE
        formatter = load_object(settings["LOG_ROOT_FORMATTER"])(settings)
        is_level_chosen = (settings.getpriority("LOG_LEVEL") or 0) > (settings.getpriority("BOT_NAME") or 0)
        if not is_level_chosen and not settings["LOG_FILE"]:
            console.addFilter(self.concerns_a_person)
            if settings["LOG_FORMAT"] == default_settings.LOG_FORMAT:
                formatter = logging.Formatter(BRIEF_FORMAT, settings["LOG_DATEFORMAT"])
        console.setFormatter(RedactingFormatter(formatter))
        logging.root.addHandler(console)
        logging.root.setLevel(level_of(settings))

    def concerns_a_person(self, record: logging.LogRecord) -> bool:
        return record.levelno >= logging.WARNING or record.name.partition(".")[0] in self.own_loggers

    def note_outcome(self, record: RunRecord) -> None:
        """For the file alone: `crawl` prints it on the console."""
        self.file.handle(logger.makeRecord(logger.name, logging.INFO, "", 0, summary(record), (), None))

    def close(self) -> None:
        logging.root.removeHandler(self.file)
        with suppress(OSError):
            self.file.close()


class RotatingLog(RotatingFileHandler):
    """A log of this process alone, so that none rotates a file that another is writing."""

    def __init__(self, folder: Path, name: str) -> None:
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        prune(folder)
        path = folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{name}-{os.getpid()}.log"
        super().__init__(path, maxBytes=FILE_BYTES, backupCount=3)

    def _open(self) -> Any:
        path = Path(self.baseFilename)
        path.touch(0o600)
        return path.open("a", encoding="utf-8", errors="backslashreplace")

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk costs the line and nothing else."""


def prune(folder: Path) -> None:
    """Remove the oldest logs beyond the folder's limits."""
    logs = {}
    for path in folder.glob("*.log*"):
        # Another process may be pruning too.
        with suppress(OSError):
            logs[path] = path.stat()
    total = 0
    for count, path in enumerate(sorted(logs, key=lambda path: -logs[path].st_mtime), 1):
        total += logs[path].st_size
        if total > FOLDER_BYTES or count > FOLDER_FILES:
            with suppress(OSError):
                path.unlink()
