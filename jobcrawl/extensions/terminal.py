"""A line at the foot of the terminal that stays put while logs and messages scroll above it."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from jobcrawl.extensions.logs import find_console
from jobcrawl.redact import redact


@contextmanager
def live_line() -> Iterator[Callable[[str, str], None]]:
    """Yields a function that shows the figures and what is being waited for."""
    spinner = Spinner("dots")
    console = Console(stderr=True)
    live = Live(spinner, console=console, auto_refresh=False, transient=True, redirect_stdout=False)

    def update(figures: str, waiting_for: str) -> None:
        waiting = f"\n  waiting for {redact(waiting_for)}" if waiting_for else "\n  working"
        spinner.update(text=Text.assemble(figures, (waiting, "dim")))
        live.refresh()

    with live, ExitStack() as undo:
        log = find_console()
        if type(log) is logging.StreamHandler and console.is_interactive:
            # rich has replaced sys.stderr with a stream that prints above the line.
            undo.callback(log.setStream, log.setStream(sys.stderr))
            log.addFilter(_says_more_than_the_line)
        yield update


def _says_more_than_the_line(record: logging.LogRecord) -> bool:
    return not hasattr(record, "is_status")
