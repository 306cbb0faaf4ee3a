"""Python values as SQL, and both engines' results as the same Python values."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from jobcrawl.clock import CHINA
from jobcrawl.store.engine import Result

Reader = Callable[[Any], Any]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PARAMETER = re.compile(r"%\((\w+)\)s")
_WRAPPED = re.compile(r"(?:Nullable|LowCardinality)\((.*)\)")
_TYPE_PART = re.compile(r"'(?:\\.|[^'\\])*'|[(),]")


def nanoseconds(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(microseconds=1) * 1000


def from_nanoseconds(count: int) -> datetime:
    return _EPOCH + timedelta(microseconds=count // 1000)


def bind(sql: str, params: Mapping[str, Any] | None) -> str:
    """Fills in `%(name)s`. Any other per cent sign is left alone."""
    return _PARAMETER.sub(lambda found: literal(params[found[1]]), sql) if params else sql


def literal(value: Any) -> str:
    """A list is an array. A tuple or a set, which must not be empty, is what follows IN."""
    match value:
        case str():
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("\0", "\\0") + "'"
        case None:
            return "NULL"
        case bool():
            return str(int(value))
        case int() | float():
            return repr(value)
        case datetime():
            return f"toDateTime({max(0, int(value.timestamp()))}, 'Asia/Shanghai')"
        case date():
            return f"toDate('{value}')"
        case list():
            return f"[{','.join(map(literal, value))}]"
        case Collection():
            return f"({','.join(map(literal, value))})"
    raise TypeError(f"{type(value).__name__} has no SQL form")


def in_python(result: Result) -> Result:
    """Times become instants in China's time, and flags, whose names begin with `is_`, booleans."""
    readers = [
        _unless_null(bool) if name.startswith("is_") and kind == "UInt8" else _reader(kind)
        for name, kind in zip(result.names, result.types, strict=True)
    ]
    needed = [(place, reader) for place, reader in enumerate(readers) if reader]

    def rows() -> Iterator[Sequence[Any]]:
        for given in result.rows:
            row = list(given)
            for place, reader in needed:
                row[place] = reader(row[place])
            yield row

    return result._replace(rows=rows()) if needed else result


def _reader(kind: str) -> Reader | None:
    """None where both engines already agree."""
    if wrapped := _WRAPPED.fullmatch(kind):
        return _reader(wrapped[1])
    if kind.startswith("Array("):
        element = _reader(kind[6:-1])
        return element and (lambda values: list(map(element, values)))
    if kind.startswith("Tuple("):
        parts = [_reader(part) for part in _members(kind[6:-1])]
        return lambda values: tuple(read(v) if read else v for read, v in zip(parts, values, strict=True))
    if kind.startswith("DateTime"):
        return _unless_null(_time)
    return _SCALARS.get(kind)


def _members(kinds: str) -> Iterator[str]:
    depth = start = 0
    for part in _TYPE_PART.finditer(kinds + ","):
        depth += {"(": 1, ")": -1}.get(part[0], 0)
        if part[0] == "," and not depth:
            yield kinds[start : part.start()].strip()
            start = part.end()


def _unless_null(read: Reader) -> Reader:
    return lambda value: None if value is None else read(value)


@lru_cache(maxsize=4096)  # a batch's rows share their times
def _time(value: str | datetime) -> datetime:
    return (datetime.fromisoformat(value) if isinstance(value, str) else value).astimezone(CHINA)


def _date(value: str | date) -> date:
    return date.fromisoformat(value) if isinstance(value, str) else value


def _float(value: float | None) -> float | None:
    """NaN and infinity are NULL, as they are in the embedded engine's JSON."""
    return None if value is None or value - value else float(value)


_SCALARS: dict[str, Reader] = {
    "Date": _unless_null(_date),
    "Float32": _float,
    "Float64": _float,
    "Bool": _unless_null(int),
    "UUID": _unless_null(str),
}
