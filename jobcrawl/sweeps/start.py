"""What `sweep` does before any crawl runs."""

import logging
import sys
from pathlib import Path

from scrapy.settings import Settings
from scrapy.utils.log import get_scrapy_root_handler, install_scrapy_root_handler

from jobcrawl.alerts.send import PATIENCE, Alert, send
from jobcrawl.cli import spider_class
from jobcrawl.errors import JobcrawlError
from jobcrawl.redact import RedactingFormatter
from jobcrawl.run.consent import require_consent
from jobcrawl.sweeps.file import choose, read_sweeps
from jobcrawl.sweeps.model import Sweep


def start_logging(settings: Settings) -> None:
    install_scrapy_root_handler(settings)
    if handler := get_scrapy_root_handler():
        formatter = logging.Formatter("%(asctime)s %(message)s", settings["LOG_DATEFORMAT"])
        handler.setFormatter(RedactingFormatter(formatter))


def ready_sweeps(path: Path, names: list[str], settings: Settings) -> dict[str, Sweep]:
    """Checked, and agreed to. With nobody at a terminal to read a problem, it is sent as an alert too."""
    try:
        sweeps = choose(read_sweeps(path, settings), names)
        for board in dict.fromkeys(board for sweep in sweeps.values() for board in sweep.boards):
            require_consent(settings, board, spider_class(settings, board).manners.notice)
    except JobcrawlError as error:
        if not sys.stderr.isatty():
            alert = Alert("sweep:start", "sweeps did not run", error.cause, error.remedy)
            send(settings, alert).join(PATIENCE)
        raise
    return sweeps
