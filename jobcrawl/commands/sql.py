import argparse
import io
import sys

from jobcrawl.cli import JobcrawlCommand
from jobcrawl.errors import BadInput


class Command(JobcrawlCommand):
    """Run a read-only query on the store

    The views are jobs, job_changes, companies, runs and pages; `DESCRIBE jobs` lists a view's columns.
    """

    def syntax(self) -> str:
        return "QUERY [--format table|csv|jsonl]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--format",
            type=str.lower,
            choices=["table", "csv", "jsonl"],
            default="table",
            help="how to print the rows (default: table, which shortens long cells)",
        )

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.store.connect import open_store
        from jobcrawl.store.engine import QueryError
        from jobcrawl.store.printing import WRITERS
        from jobcrawl.store.readonly import checked

        if len(args) != 1:
            raise BadInput(
                "Give one query, in quotes.", 'For example: jobcrawl sql "SELECT count() FROM jobs"'
            )
        query = checked(args[0])
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Excel reads a CSV file as UTF-8 only if it begins with a byte order mark; a pipe gets none.
            is_csv_file = opts.format == "csv" and sys.stdout.seekable() and not sys.stdout.isatty()
            sys.stdout.reconfigure(encoding="utf-8-sig" if is_csv_file else "utf-8", newline="")
        try:
            with open_store(self.settings) as store, store.stream(query, read_only=True) as result:
                WRITERS[opts.format](result, sys.stdout)
        except QueryError as error:
            raise BadInput(
                error.cause,
                "The views are jobs, job_changes, companies, runs and pages; `DESCRIBE jobs` lists columns.",
            ) from None
        sys.stdout.flush()
