"""The Excel workbook: the postings, and then the summary sheets."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from jobcrawl.analysis.cells import Cells
from jobcrawl.analysis.figures import Figures
from jobcrawl.analysis.links import is_linkable
from jobcrawl.analysis.rows import TYPES, Page
from jobcrawl.analysis.summary import Summary
from jobcrawl.analysis.summary_sheets import HEADING, add_summary_sheets
from jobcrawl.analysis.words import Words

# Excel's limits for one sheet.
SHEET_ROWS = 1_048_576
SHEET_LINKS = 65_530

_NUMBER = {"align": "right", "indent": 1}
_LOOKS = {
    int: _NUMBER,
    float: _NUMBER | {"num_format": "#,##0"},
    datetime: {"align": "left", "num_format": "yyyy-mm-dd hh:mm"},
}
_WIDTHS = {"title": 34, "company": 30, "url": 30, "skills": 32, "benefits": 28, "description": 80}


def write_workbook(path: Path, pages: Iterator[Page], cells: Cells, figures: Figures, words: Words) -> None:
    options = {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True, "use_zip64": True}
    summary, title = Summary(figures, words), words["title"]["postings"]
    with path.open("wb") as file:
        book = Workbook(file, options)
        book.set_properties({"title": summary.title})
        sheets: list[_PostingsSheet] = []
        for page in pages:
            for row in zip(*(cells.column(name, values) for name, values in page.items()), strict=True):
                if not sheets or sheets[-1].rows == SHEET_ROWS:
                    sheets.append(_PostingsSheet(book, title, list(page), cells.headings(page)))
                sheets[-1].append(row)
        for sheet in sheets:
            sheet.add_filters()
        add_summary_sheets(book, summary)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


class _PostingsSheet:
    """Each cell is written by its column's type, so no text is ever taken for a formula, number or link."""

    def __init__(self, book: Workbook, title: str, names: list[str], headings: list[str]) -> None:
        number = len(book.worksheets()) + 1
        self._sheet = sheet = book.add_worksheet(f"{title} {number}" if number > 1 else title)
        self.rows, self._links = 1, 0
        by_type = {float: sheet.write_number, int: sheet.write_number, datetime: sheet.write_datetime}
        self._writers = [
            self._write_link if name == "url" else by_type.get(TYPES[name], sheet.write_string)
            for name in names
        ]
        self._formats = [book.add_format(_LOOKS.get(TYPES[name])) for name in names]
        heading_format = book.add_format(HEADING | {"text_wrap": True})
        for column, (name, heading) in enumerate(zip(names, headings, strict=True)):
            sheet.set_column(column, column, _WIDTHS.get(name, 18 if TYPES[name] is datetime else 14))
            sheet.write_string(0, column, heading, heading_format)
        sheet.set_row(0, 32)
        sheet.freeze_panes(1, 0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def append(self, row: tuple[Any, ...]) -> None:
        for column, value in enumerate(row):
            if value is not None and value != "":
                self._writers[column](self.rows, column, value, self._formats[column])
        self.rows += 1

    def add_filters(self) -> None:
        self._sheet.autofilter(0, 0, self.rows - 1, len(self._writers) - 1)

    def _write_link(self, row: int, column: int, url: str, plain: Any) -> None:
        if self._links < SHEET_LINKS and is_linkable(url):
            self._sheet.write_url(row, column, url)
            self._links += 1
        else:
            self._sheet.write_string(row, column, url, plain)
