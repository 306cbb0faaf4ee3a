"""Writes a query's result as a table, CSV or JSON lines, without holding it all in memory."""

import csv
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import chain, islice
from typing import Any, TextIO

import orjson

from jobcrawl.store.cells import as_text
from jobcrawl.store.engine import Result

MEASURED_ROWS = 1000  # they set a table's column widths
WIDEST_CELL = 60

# Control characters and direction overrides, with which a board's text could take over a terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CONTROLS_BUT_LAYOUT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def write_jsonl(result: Result, out: TextIO) -> None:
    for row in result.rows:
        out.write(_json(dict(zip(result.names, row, strict=True))) + "\n")


def write_csv(result: Result, out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerows(map(_csv_cell, row) for row in chain([result.names], result.rows))


def write_table(result: Result, out: TextIO) -> None:
    from rich.cells import cell_len, set_cell_size

    def shown(value: Any) -> str:
        text = "NULL" if value is None else _UNPRINTABLE.sub(lambda c: ascii(c[0])[1:-1], _text(value))
        is_cut = len(result.names) > 1 and cell_len(text[: WIDEST_CELL + 1]) > WIDEST_CELL
        return set_cell_size(text[:WIDEST_CELL], WIDEST_CELL - 1).rstrip() + "…" if is_cut else text

    def write_line(cells: Iterable[str]) -> None:
        padded = []
        for cell, width, is_number in zip(cells, widths, numeric, strict=True):
            gap = " " * (width - cell_len(cell))
            padded.append(gap + cell if is_number else cell + gap)
        out.write("  ".join(padded).rstrip() + "\n")

    numeric = [bool(re.match(r"(Nullable\()?(U?Int|Float|Decimal)", kind)) for kind in result.types]
    lines = (list(map(shown, row)) for row in chain([result.names], result.rows))
    header, *measured = islice(lines, MEASURED_ROWS)
    widths = [max(map(cell_len, column)) for column in zip(header, *measured, strict=True)]
    for cells in chain([header, ["-" * width for width in widths]], measured, lines):
        write_line(cells)


WRITERS: dict[str, Callable[[Result, TextIO], None]] = {
    "table": write_table,
    "csv": write_csv,
    "jsonl": write_jsonl,
}


def _json(value: Any) -> str:
    return orjson.dumps(value, default=_text).decode()


def _text(value: Any) -> str:
    if isinstance(value, bytes):  # from the driver, when substring() has cut a character in two
        return value.decode("utf-8", "replace")
    if isinstance(value, datetime):
        return value.isoformat(" ")
    if isinstance(value, bool | list | tuple | dict):
        return _json(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _csv_cell(value: Any) -> str:
    if isinstance(value, str | bytes):
        return as_text(_CONTROLS_BUT_LAYOUT.sub(" ", _text(value)))
    return "" if value is None else _text(value)
