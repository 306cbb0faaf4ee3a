"""An export's values as a spreadsheet's reader wants them."""

from collections.abc import Sequence
from typing import Any

from jobcrawl.analysis.rows import TYPES, Page
from jobcrawl.analysis.words import Words

CELL_LIMIT = 32_767  # Excel's, in UTF-16 units. In a CSV file, the excess would spill into the next row.


class Cells:
    """Joins lists, puts codes into `words` if there are any, and counts the texts that it had to cut."""

    def __init__(self, words: Words | None) -> None:
        self._words = words or {"text": {"comma": ", "}, "answer": {"yes": "true", "no": "false"}}
        self.cut = 0

    def headings(self, page: Page) -> list[str]:
        return [self._words.get("column", {}).get(name, name) for name in page]

    def column(self, name: str, values: Sequence[Any]) -> Sequence[Any]:
        """Numbers, times and None stay as they are. All else is text."""
        if TYPES[name] is bool:
            return [self._words["answer"]["yes" if value else "no"] for value in values]
        if wording := self._words.get(name):
            return [wording.get(value, value) for value in values]
        if TYPES[name] is list:
            values = list(map(self._words["text"]["comma"].join, values))
        if TYPES[name] in (str, list) and max(map(len, values)) > CELL_LIMIT // 2:
            return list(map(self._fitted, values))
        return values

    def _fitted(self, text: str) -> str:
        units = text.encode("utf-16-le")
        if len(units) < 2 * CELL_LIMIT:
            return text
        self.cut += 1
        # Room is left for the ellipsis, and for the apostrophe that may guard a CSV cell.
        return units[: 2 * (CELL_LIMIT - 2)].decode("utf-16-le", "ignore") + "…"
