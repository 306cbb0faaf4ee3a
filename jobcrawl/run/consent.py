"""Nothing is sent to a board until the operator has seen its notice and agreed."""

import re
import sys
import textwrap

from scrapy.settings import BaseSettings

from jobcrawl import clock
from jobcrawl.errors import JobcrawlError
from jobcrawl.settings import home_of
from jobcrawl.state.sqlite import file_errors

YES = ("y", "yes", "是", "同意")


def require_consent(settings: BaseSettings, board: str, notice: str) -> None:
    answer = home_of(settings) / "consent" / board
    accepted = re.findall(r"[\w-]+", ",".join(settings.getlist("JOBCRAWL_CONSENT")).lower())
    if not notice or board in accepted or answer.exists():
        return
    print(f"Before you crawl {board}:\n{textwrap.indent(notice.strip(), '  ')}", file=sys.stderr)
    if not (sys.stdin and sys.stdin.isatty()):
        remedy = f"To agree, run this in a terminal or set JOBCRAWL_CONSENT={board}."
        raise JobcrawlError(f"Nothing was sent: you have not agreed to crawl {board}.", remedy)
    print(f"Crawl {board} at your own risk? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in YES:
        raise JobcrawlError(f"Nothing was sent: you did not agree to crawl {board}.")
    with file_errors(answer):
        home_of(settings).mkdir(mode=0o700, parents=True, exist_ok=True)
        answer.parent.mkdir(exist_ok=True)
        answer.write_text(f"Agreed on {clock.now():%Y-%m-%d}:\n{notice}\n", encoding="utf-8")
