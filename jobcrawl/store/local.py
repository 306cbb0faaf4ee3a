"""An open chdb database."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import orjson

from jobcrawl.store.engine import QUERY_LIMITS, READ_ONLY, Result, explained

_FORMAT = "JSONCompactEachRowWithNamesAndTypes"

_SETTINGS = QUERY_LIMITS | {
    "date_time_output_format": "iso",
    "output_format_json_quote_64bit_integers": 0,
    "output_format_json_named_tuples_as_objects": 0,
    "output_format_json_validate_utf8": 1,
    "input_format_parallel_parsing": 0,
    "output_format_parallel_formatting": 0,
}

# Grouping in key order lets `SELECT * FROM jobs` start at once and stay small.
_READ_ONLY = {"optimize_aggregation_in_order": 1} | READ_ONLY

# Spooled batches are deleted once inserted, so parts are synced. The stock clean-up waits for minutes,
# which most commands do not last.
_TABLE_SETTINGS = {
    "fsync_after_insert": 1,
    "fsync_part_directory": 1,
    "min_rows_to_fsync_after_merge": 1,
    "min_bytes_for_wide_part": 2**27,  # a wide part has some hundred files to sync
    "merge_max_block_size_bytes": 2**21,
    "old_parts_lifetime": 0,
    "cleanup_delay_period": 1,
    "max_cleanup_delay_period": 1,
    "cleanup_delay_period_random_add": 0,
}

_CAN_HOLD_MERGES = """
SELECT sum(bytes_on_disk) > 100e6 AND count() < 50 FROM system.parts WHERE table = 'sightings' AND active"""


def _assignments(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value!r}" for name, value in settings.items())


def _elements(settings: dict[str, Any]) -> str:
    return "".join(f"<{name}>{value}</{name}>" for name, value in settings.items())


_CONFIG = f"<clickhouse><merge_tree>{_elements(_TABLE_SETTINGS)}</merge_tree></clickhouse>"


def _import_chdb() -> ModuleType:
    """chdb imports pyarrow and numpy if it can, which doubles its start-up for formats that are not used."""
    hidden = {} if "pyarrow" in sys.modules else {"pyarrow": None}
    sys.modules.update(hidden)  # type: ignore[arg-type]
    try:
        import chdb
    finally:
        for name in hidden:
            del sys.modules[name]
    return chdb


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise explained(error) from None


class LocalDatabase:
    def __init__(self, folder: Path) -> None:
        self._chdb = _import_chdb()
        config = folder / "chdb.xml"
        config.write_text(_CONFIG, encoding="utf-8")
        self._address = f"{folder / 'chdb'}?config-file={config}"
        with _explaining():
            self._connection = self._connect()

    def _connect(self) -> Any:
        connection = self._chdb.connect(self._address)
        connection.query(
            f"CREATE DATABASE IF NOT EXISTS jobcrawl; USE jobcrawl; SET {_assignments(_SETTINGS)}"
        )
        return connection

    def forget_temporary_tables(self) -> None:
        with _explaining(), closing(self._connection):
            self._connection = self._connect()

    def hold_back_merges(self) -> bool:
        """Stops a large table's merges, which a brief command would only begin, unless its parts pile up."""
        is_held = bool(next(self.select(_CAN_HOLD_MERGES).rows)[0])
        if is_held:
            self.select("SYSTEM STOP MERGES sightings")
        return is_held

    def resume_merges(self) -> None:
        self.select("SYSTEM START MERGES sightings")

    def insert(self, target: str, pieces: list[bytes]) -> None:
        with (
            _explaining(),
            self._connection.send_insert(f"INSERT INTO {target}", "JSONCompactEachRow") as rows,
        ):
            for piece in pieces:
                rows.append(piece)
                rows.append(b"\n")
            rows.finish()

    def select(self, sql: str) -> Result:
        with _explaining():
            return _result([self._connection.query(sql, _FORMAT)])

    @contextmanager
    def stream(self, sql: str, read_only: bool) -> Iterator[Result]:
        with _explaining():
            # Read-only mode cannot be left again, so it gets a connection of its own.
            connection = self._connect() if read_only else self._connection
            try:
                if read_only:
                    connection.query(f"SET {_assignments(_READ_ONLY)}")
                if sql.lstrip("( \n").upper().startswith(("SELECT", "WITH")):
                    with connection.send_query(sql, _FORMAT) as chunks:
                        result = _result(chunks)
                        yield result if result.names else _empty_result(connection, sql)
                else:
                    yield _result([connection.query(sql, _FORMAT)])
            finally:
                if read_only:
                    connection.close()

    def close(self) -> None:
        self._connection.close()


def _result(chunks: Iterable[Any]) -> Result:
    """Every chunk repeats the two lines of names and types."""
    pieces = filter(None, (chunk.bytes().splitlines() for chunk in chunks))
    first = next(pieces, [b"[]", b"[]"])
    rows = (orjson.loads(line) for lines in chain([first], pieces) for line in lines[2:])
    return Result(orjson.loads(first[0]), orjson.loads(first[1]), rows)


def _empty_result(connection: Any, sql: str) -> Result:
    """A stream without rows has no chunk to name its columns."""
    columns = list(_result([connection.query(f"DESCRIBE ({sql})", _FORMAT)]).rows)
    return Result([column[0] for column in columns], [column[1] for column in columns], iter(()))
