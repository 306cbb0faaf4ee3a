"""Writes an export's pages as CSV, JSON Lines or Parquet."""

import csv
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from jobcrawl.analysis.cells import Cells
from jobcrawl.analysis.rows import TYPES, Page
from jobcrawl.store.cells import as_text


def write_csv(path: Path, pages: Iterator[Page], cells: Cells) -> None:
    # Without the byte order mark, Excel reads the file in the system's old code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        for number, page in enumerate(pages):
            if not number:
                writer.writerow(cells.headings(page))
            columns = [_spelt(name, cells.column(name, values)) for name, values in page.items()]
            writer.writerows(zip(*columns, strict=True))


def _spelt(name: str, values: Sequence[Any]) -> Iterator[Any]:
    by_type: dict[type, Callable[[Any], str]] = {datetime: _time, float: _number, int: _number}
    spell = by_type.get(TYPES[name], as_text)
    # Most columns repeat a few values.
    return map(spell if name == "description" else cache(spell), values)


def _time(time: datetime | None) -> str:
    return time.isoformat(" ")[:19] if time else ""


def _number(number: float | None) -> str:
    return "" if number is None else str(number).removesuffix(".0")


def write_jsonl(path: Path, pages: Iterator[Page]) -> None:
    with path.open("wb") as file:
        for page in pages:
            rows = (dict(zip(page, row, strict=True)) for row in zip(*page.values(), strict=True))
            file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def write_parquet(path: Path, pages: Iterator[Page]) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types = {
        str: pyarrow.string(),
        float: pyarrow.float64(),
        int: pyarrow.int64(),
        bool: pyarrow.bool_(),
        list: pyarrow.list_(pyarrow.string()),
        datetime: pyarrow.timestamp("ms", "Asia/Shanghai"),
    }
    first = next(pages)
    schema = pyarrow.schema({name: types[TYPES[name]] for name in first})
    with path.open("wb") as file, ParquetWriter(file, schema, compression="zstd") as writer:
        for page in chain([first], pages):
            writer.write_table(pyarrow.table(page, schema))
