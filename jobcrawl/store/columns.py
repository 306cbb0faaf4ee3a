"""Turns a batch into table columns. Every crawled row passes here, so the work is done column by column."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import chain
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from jobcrawl.items import Batch, CompanyProfile, Page, Sighting
from jobcrawl.store.engine import Columns
from jobcrawl.store.values import nanoseconds

logger = logging.getLogger(__name__)

_TABLES = {Sighting: "sightings", CompanyProfile: "company_profiles", Page: "page_visits"}
_LAST_SECOND = 2**32 - 1  # of ClickHouse's DateTime


def _types(annotation: Any) -> tuple[type, ...]:
    """The types that a field takes. The last one, called, gives its unknown value."""
    types = (
        get_args(annotation) if isinstance(annotation, UnionType) else (get_origin(annotation) or annotation,)
    )
    return (int, *types) if float in types else types


_FIELDS = {
    kind: {field.name: _types(field.type) for field in fields(kind) if field.name != "detail_follows"}
    for kind in _TABLES
}


def tables_of(batch: Batch) -> Iterator[tuple[str, Columns]]:
    for kind, table in _TABLES.items():
        if rows := [row for row in batch.rows if type(row) is kind]:
            yield table, _own_columns(rows, _FIELDS[kind]) | _provenance(batch, kind, len(rows))


def _provenance(batch: Batch, kind: type, count: int) -> Columns:
    # A row's place in the batch is added to its time, so of two sightings in one batch the later wins.
    start = nanoseconds(batch.at)
    columns: Columns = {"at": list(range(start, start + count)), "run_id": [batch.run.run_id] * count}
    if kind is Sighting:
        columns["search_id"] = [batch.run.search_id] * count
        columns["is_baseline"] = [batch.run.is_baseline] * count
    return columns


def _own_columns(rows: list[Any], types_of: dict[str, tuple[type, ...]]) -> Columns:
    columns: Columns = {}
    for name, types in types_of.items():
        column = list(map(attrgetter(name), rows))
        if not _fits(column, types):
            logger.warning("The field %s held a value that cannot be stored; it is stored as unknown.", name)
            column = [value if _fits([value], types) else types[-1]() for value in column]
        columns[name] = list(map(_seconds, column)) if datetime in types else column
    return columns


def _fits(column: Sequence[Any], types: tuple[type, ...]) -> bool:
    if not set(map(type, column)).issubset(types):
        return False
    if list in types:
        return _fits(list(chain.from_iterable(column)), (str,))
    if int in types:
        return max(map(abs, filter(None, column) if NoneType in types else column), default=0) < 2**63
    return True


def _seconds(time: datetime | None) -> int | None:
    return int(seconds) if time and 0 < (seconds := time.timestamp()) < _LAST_SECOND else None


def encodable(value: Any) -> Any:
    """The text, or list of values, without halves of surrogate pairs, which JSON replies can carry."""
    if isinstance(value, str):
        return value.encode("utf-8", "replace").decode("utf-8")
    return list(map(encodable, value)) if isinstance(value, list) else value
