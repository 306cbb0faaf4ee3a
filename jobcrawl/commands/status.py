import argparse

from jobcrawl.cli import JobcrawlCommand


class Command(JobcrawlCommand):
    """Show runs, queues, leases, dead letters, budgets and pauses"""

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--json", action="store_true", help="print JSON, for programs")

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        import orjson

        from jobcrawl.run.status import gather, in_words

        status = gather(self.settings)
        print(orjson.dumps(status, option=orjson.OPT_INDENT_2).decode() if opts.json else in_words(status))
