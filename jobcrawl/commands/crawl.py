import argparse
import sys
from typing import Any

from scrapy.commands import BaseRunSpiderCommand
from scrapy.exceptions import UsageError
from scrapy.utils.log import configure_logging

from jobcrawl.cli import JobcrawlCommand, spider_class
from jobcrawl.items import FINISHED


class Command(JobcrawlCommand, BaseRunSpiderCommand):
    """Collect postings from boss, 51job, zhilian or an employer's site

    For example: crawl 51job -a keyword=python -a city=北京,上海. The same command resumes an unfinished run.
    With REDIS_URL set and no arguments, it waits for searches pushed to Redis.
    """

    requires_project = True

    def syntax(self) -> str:
        return "[options] <spider> -a NAME=VALUE ..."

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        names = [argument.partition("=")[0] for argument in opts.spargs]
        # Scrapy would keep only the last.
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"{repeated} is given twice. Give it once, with commas between its values.")
        super().process_options(args, opts)

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.run.consent import require_consent
        from jobcrawl.run.feeds import check_feeds
        from jobcrawl.run.numbers import check_numbers

        if len(args) != 1:
            raise UsageError("Name one spider, and give each of its arguments as -a NAME=VALUE.")
        check_numbers(self.settings)
        check_feeds(self.settings)
        spider = spider_class(self.settings, args[0])
        arguments = {name: value for name, value in opts.spargs.items() if name != "_job"}  # scrapyd's own
        is_waiting = self.settings["REDIS_URL"] and not arguments
        if not is_waiting:
            spider.read_arguments(dict(arguments))
        # Asked here, while Ctrl-C still ends the question.
        require_consent(self.settings, spider.name, spider.manners.notice)
        if is_waiting:
            self.serve(spider)
        else:
            self.crawl(spider, arguments)

    def serve(self, spider: Any) -> None:
        from jobcrawl.checkpoint.pushed import PushedSearches
        from jobcrawl.checkpoint.redis import Withdrawn

        configure_logging(self.settings)
        searches = PushedSearches(self.settings, spider.name)
        for text, arguments in searches.wait(spider.read_arguments):
            self.settings.set("PUSHED_SEARCH", text, priority="cmdline")
            try:
                closed = self.crawl(spider, arguments)
            except Withdrawn:
                continue
            outcome = closed.run.result.outcome
            if outcome == "failed":
                searches.postpone(text)
            if outcome not in FINISHED or closed.was_signalled:
                return
            for feed in self.settings["FEEDS"].values():
                feed["overwrite"] = False

    def crawl(self, spider: Any, arguments: dict[str, str]) -> Any:
        """Returns the closed spider."""
        from jobcrawl.run.outcome import EXIT_CODES, summary
        from jobcrawl.run.process import run_spider

        closed = run_spider(self.settings, spider, arguments)
        run = closed.run
        if run.result is None:
            raise KeyboardInterrupt if closed.was_signalled else run.halt.problem
        print(summary(run.result), file=sys.stderr)
        self.exitcode = EXIT_CODES[run.result.outcome]
        return closed
