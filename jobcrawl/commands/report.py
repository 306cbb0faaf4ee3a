import argparse

from jobcrawl.analysis.options import add_options, file_named
from jobcrawl.cli import JobcrawlCommand


class Command(JobcrawlCommand):
    """Write a report on pay, demand and trends as one .html file

    It needs no network, so it can be sent on as it is.
    """

    def syntax(self) -> str:
        return "[options] FILE"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        add_options(parser)
        super().add_options(parser)

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.analysis.report import write_report
        from jobcrawl.analysis.typed import read_selection
        from jobcrawl.store.connect import open_store

        path, selection = file_named(args, "report.html"), read_selection(opts)
        with open_store(self.settings) as store:
            figures = write_report(store, path, selection, opts.lang)
        print(f"Wrote {path}. Postings: {figures.postings:,}. Vacancies: {figures.overall.vacancies:,}.")
