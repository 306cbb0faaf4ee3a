import argparse
import asyncio

from scrapy.exceptions import UsageError

from jobcrawl.cli import JobcrawlCommand, spider_class
from jobcrawl.errors import BadInput


class Command(JobcrawlCommand):
    """Sign in to a board or pass its verification, and lift its pause

    It opens the board in your browser and waits for you. Crawls through the browser then use that session.
    """

    requires_project = True

    def syntax(self) -> str:
        return "[options] <board>"

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.browser.login import log_in
        from jobcrawl.run.consent import require_consent

        if len(args) != 1:
            raise UsageError("Name one board, as in: login boss")
        board = spider_class(self.settings, args[0])
        if not board.manners.browser_page:
            raise BadInput(f"{board.name} has no page to log in on.", "Name a board, as in: login boss")
        require_consent(self.settings, board.name, board.manners.notice)
        # Judging a page takes no search, but a spider cannot be made without one.
        asyncio.run(log_in(self.settings, board.name, board.manners, board(keyword="any").check))
        print(f"{board.name} is not paused, and its session is kept. Run the crawl now.")
