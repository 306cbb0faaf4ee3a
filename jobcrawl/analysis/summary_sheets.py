"""The workbook's summary sheets, which hold the report's figures as numbers."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from xlsxwriter import Workbook

from jobcrawl.analysis.summary import DEMAND_KINDS, PAY_KINDS, Summary

HEADING = {"bold": True, "font_color": "white", "bg_color": "#12304F", "valign": "vcenter"}
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14, "valign": "bottom", "font_color": "#12304F"},
    "note": {"font_color": "#5D6B7A"},
    "made_up": {"bold": True, "bg_color": "#FFD666"},
    "heading": HEADING,
    "plain": {},
    "complete": {},
    "nearly": {},
    "refreshed": {"bg_color": "#E9EDF2"},
    "baseline": {"bg_color": "#E9EDF2"},
    "so_far": {"bg_color": "#E9EDF2"},
    "partial": {"bg_color": "#FDF0D3"},
    "blocked": {"bg_color": "#FBDFDB"},
    "none": {"bg_color": "#FBDFDB"},
}
_LINE_WIDTH = 100  # in characters, of a sentence that runs across the sheet


def add_summary_sheets(book: Workbook, summary: Summary) -> None:
    _overview(_Sheet(book, summary, "summary"), summary)
    for title, kinds in (("pay", PAY_KINDS), ("demand", DEMAND_KINDS)):
        sheet = _Sheet(book, summary, title)
        for kind in kinds:
            _groups(sheet, summary, kind)
        sheet.say(summary.words["method"]["pay"], "note")
    _trends(_Sheet(book, summary, "trends"), summary)


class _Sheet:
    """Written from top to bottom, as constant memory demands."""

    def __init__(self, book: Workbook, summary: Summary, title: str) -> None:
        self._book, self._headings, self.row = book, summary.words["heading"], 0
        self._sheet = book.add_worksheet(summary.words["title"][title])
        self._sheet.hide_gridlines(2)
        self._sheet.fit_to_pages(1, 0)
        self._sheet.set_column(0, 0, 36)
        self._sheet.set_column(1, 5, 15)
        if summary.figures.is_made_up:
            self.say(summary.words["text"]["made_up"], "made_up")

    def say(self, text: str, style: str) -> None:
        """A line across the sheet. Excel does not fit a merged cell's height to its text."""
        if text:
            width = sum(1 if character.isascii() else 2 for character in text)
            self._sheet.set_row(self.row, 34 if style == "title" else 16 * (width // _LINE_WIDTH + 1))
            cell_format = self._book.add_format({"text_wrap": True, "valign": "vcenter"} | _STYLES[style])
            self._sheet.merge_range(self.row, 0, self.row, 5, "", cell_format)
            self._sheet.write_string(self.row, 0, text, cell_format)
            self.row += 1

    def head(self, *keys: str) -> None:
        self.add([self._headings[key] for key in keys], "heading")

    def add(self, values: Sequence[Any], style: str = "plain") -> None:
        for column, value in enumerate(values):
            look = _STYLES[style] | {
                "align": "right" if column else "left",
                "bottom": 1,
                "bottom_color": "#E3E8EE",
            }
            if isinstance(value, str):
                self._sheet.write_string(self.row, column, value, self._book.add_format(look))
            else:
                look["num_format"] = "yyyy-mm-dd" if isinstance(value, date) else "#,##0"
                self._sheet.write(self.row, column, value, self._book.add_format(look))
        self.row += 1

    def draw_bars(self, column: int, rows: int) -> None:
        """In the rows just written."""
        bars = {"type": "data_bar", "bar_color": "#9DC3E8", "min_type": "num", "min_value": 0}
        if rows:
            self._sheet.conditional_format(self.row - rows, column, self.row - 1, column, bars)


def _overview(sheet: _Sheet, summary: Summary) -> None:
    words = summary.words
    sheet.say(summary.title, "title")
    for line in (summary.subject, summary.period, *summary.filters):
        sheet.say(line, "note")
    for headline in summary.totals:
        sheet.add([words["figure"][headline.key], headline.value])
    sheet.say(summary.totals[-1].note, "note")
    sheet.say(summary.week_title, "title")
    for headline in summary.week_counts:
        sheet.add([words["figure"][headline.key], headline.value])
    for coverage, caution in summary.cautions:
        sheet.say(caution, coverage)
    sheet.say(words["title"]["method"], "title")
    for line in summary.method:
        sheet.say(line, "note")


def _groups(sheet: _Sheet, summary: Summary, kind: str) -> None:
    groups = summary.groups(kind)
    sheet.say(summary.words["title"][kind], "title")
    sheet.head(kind, "vacancies", "sample", "p25", "median", "p75")
    for group in groups:
        pay = group.pay or (None, summary.words["text"]["thin"], None)
        sheet.add([group.name, group.vacancies, group.sample, *pay])
    sheet.draw_bars(4 if kind in PAY_KINDS else 1, len(groups))
    sheet.say(summary.note_on(kind), "note")


def _trends(sheet: _Sheet, summary: Summary) -> None:
    words = summary.words
    sheet.say(words["title"]["weeks"], "title")
    sheet.head("week", "coverage", "open", "new", "closed", "median_pay")
    for week in summary.weeks:
        coverage = words["coverage"][week.coverage]
        sheet.add([week.monday, coverage, week.open, week.new, week.closed, week.median_pay], week.coverage)
    sheet.say(words["text"]["trends"], "note")
    sheet.say(words["title"]["coverage"], "title")
    sheet.say(summary.note_on_runs, "note")
    for gap in summary.gaps:
        parts = (str(gap.started), gap.board, gap.search, words["outcome"][gap.outcome], gap.cause)
        sheet.say(" · ".join(filter(None, parts)), "plain")
