import argparse

from jobcrawl.analysis.options import add_options, file_named
from jobcrawl.cli import JobcrawlCommand


class Command(JobcrawlCommand):
    """Write postings to an .xlsx, .csv, .jsonl or .parquet file

    The workbook also holds the report's figures. An existing file is replaced only once the new one is whole.
    """

    def syntax(self) -> str:
        return "[options] FILE"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        add_options(parser)
        super().add_options(parser)

    def perform(self, args: list[str], opts: argparse.Namespace) -> None:
        from jobcrawl.analysis.export import write_export
        from jobcrawl.analysis.typed import read_selection
        from jobcrawl.store.connect import open_store

        path, selection = file_named(args, "jobs.xlsx"), read_selection(opts)
        with open_store(self.settings) as store:
            exported = write_export(store, path, selection, opts.lang)
        print(f"Wrote {path}. Postings: {exported.postings:,}.")
        if exported.cut_cells:
            print(
                f"Texts cut to fit a cell: {exported.cut_cells:,}. A .jsonl or .parquet file has them whole."
            )
