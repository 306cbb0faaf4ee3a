import argparse

from jobcrawl.cli import JobcrawlCommand
from jobcrawl.errors import BadInput

FEWEST_WEEKS, MOST_WEEKS = 3, 13


class Command(JobcrawlCommand):
    """Crawl a few weeks of made-up postings, and write a report and a workbook

    Nothing leaves this machine. Everything is kept in ./jobcrawl-demo, and your own settings are not used.
    """

    def syntax(self) -> str:
        return "[options]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--weeks", type=int, default=5, help="how many to simulate (default: 5)")
        parser.add_argument("--lang", type=str.lower, choices=("en", "zh"), default="en", help="default: en")
        super().add_options(parser)

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        if args:
            raise BadInput(f"Unexpected argument {args[0]!r}.", "See `jobcrawl demo --help`.")
        if not FEWEST_WEEKS <= opts.weeks <= MOST_WEEKS:
            remedy = f"Give a number from {FEWEST_WEEKS} to {MOST_WEEKS}."
            raise BadInput(f"--weeks {opts.weeks} is out of range.", remedy)
        from jobcrawl.demo.tour import give_tour

        give_tour(opts.weeks, opts.lang, has_own_server=bool(self.settings["CLICKHOUSE_URL"]))
