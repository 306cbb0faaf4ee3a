"""Writes the selected postings to a file, in the format that its name asks for."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from jobcrawl.analysis.cells import Cells
from jobcrawl.analysis.destination import replacing
from jobcrawl.analysis.flat_files import write_csv, write_jsonl, write_parquet
from jobcrawl.analysis.rows import Page, pages_of
from jobcrawl.analysis.selection import EVERYTHING, Selection, refuse_empty
from jobcrawl.analysis.words import words_in
from jobcrawl.store.connect import Store

SUFFIXES = (".xlsx", ".csv", ".jsonl", ".parquet")


@dataclass
class Exported:
    postings: int = 0
    cut_cells: int = 0  # texts longer than a spreadsheet's cell


def write_export(store: Store, path: Path, selection: Selection = EVERYTHING, lang: str = "en") -> Exported:
    suffix, words, exported = path.suffix.lower(), words_in(lang), Exported()
    # An English CSV file is as likely to be read by a program, so it keeps the store's names and codes.
    cells = Cells(None if (suffix, lang) == (".csv", "en") else words)

    def counted(pages: Iterator[Page]) -> Iterator[Page]:
        for page in pages:
            exported.postings += len(page["job_id"])
            yield page
        if not exported.postings:
            refuse_empty(store, selection)

    with replacing(path, SUFFIXES) as draft, closing(pages_of(store, selection)) as pages:
        if suffix == ".xlsx":
            from jobcrawl.analysis.figures import figures_of
            from jobcrawl.analysis.workbook import write_workbook

            write_workbook(draft, counted(pages), cells, figures_of(store, selection), words)
        elif suffix == ".csv":
            write_csv(draft, counted(pages), cells)
        elif suffix == ".jsonl":
            write_jsonl(draft, counted(pages))
        else:
            write_parquet(draft, counted(pages))
    exported.cut_cells = cells.cut
    return exported
