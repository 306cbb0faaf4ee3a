"""A RunRecord as a row of `run_log`, and back."""

import time
from dataclasses import fields
from typing import Any

import orjson

from jobcrawl.items import FINISHED, RunRecord
from jobcrawl.store.values import from_nanoseconds, nanoseconds

_NAMES = [field.name for field in fields(RunRecord)]
_TIMES = ("since", "started_at", "finished_at")
_MAPPINGS = ("arguments", "counts")


def row_of(record: RunRecord) -> dict[str, Any]:
    row = {name: getattr(record, name) for name in _NAMES}
    for name in _TIMES:
        time_given = row.pop(name)
        row[f"{name}_ns"] = nanoseconds(time_given) if time_given else None
    for name in _MAPPINGS:
        row[name] = orjson.dumps(row[name]).decode()
    # The highest version is kept: the first finished outcome, or else the latest write.
    row["version"] = 2**64 - time.time_ns() if record.outcome in FINISHED else time.time_ns()
    return row


def record_of(row: dict[str, Any]) -> RunRecord:
    values = {name: row[name] for name in _NAMES if name not in _TIMES}
    for name in _TIMES:
        count = row[f"{name}_ns"]
        values[name] = None if count is None else from_nanoseconds(count)
    for name in _MAPPINGS:
        values[name] = orjson.loads(row[name])
    return RunRecord(**values)
