import argparse

from jobcrawl.cli import JobcrawlCommand
from jobcrawl.errors import BadInput


class Command(JobcrawlCommand):
    """Not available here: it would bypass consent and the pace"""

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        raise BadInput("jobcrawl sends requests only for its own spiders.", "Use `crawl` or `doctor`.")
