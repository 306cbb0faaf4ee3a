"""The store on a ClickHouse server, through clickhouse-driver."""

import logging
import re
from collections.abc import Iterator, Set
from contextlib import contextmanager
from typing import Any

from clickhouse_driver import Client, errors
from clickhouse_driver.util.helpers import parse_url

from jobcrawl.errors import BadInput, JobcrawlError, Outage
from jobcrawl.store import schema
from jobcrawl.store.engine import QUERY_LIMITS, READ_ONLY, Columns, Result, explained

# The driver logs a traceback with each failure that it also raises.
logging.getLogger("clickhouse_driver").setLevel(logging.ERROR)

_URL_FORM = "Write it as clickhouse://user:password@host:9000/database, with the password percent-encoded."
_WRONG_LOGIN = {192, 193, 194, 195, 516}
_UNKNOWN_DATABASE = 81

_SETTINGS = QUERY_LIMITS | {
    "enable_optimize_predicate_expression": 1,  # without it, 18.16 keeps filters out of views
    "use_client_time_zone": True,
}


def _parse(url: str) -> tuple[str, dict[str, Any]]:
    try:
        host, options = parse_url(url)
    except (ValueError, AttributeError, IndexError):
        host, options = None, {}
    options.setdefault("database", "jobcrawl")
    # A server at work keeps reporting its progress, so this much silence is an outage.
    options.setdefault("send_receive_timeout", 30)
    options["database"] = options["database"].rstrip("/") or "jobcrawl"
    # With an unescaped / ? or # in it, a piece of the password would be taken for the host or the port.
    is_split = re.search("://.*[/?#].*@", url)
    is_native = url.lower().startswith(("clickhouse://", "clickhouses://"))
    if not (host and is_native and re.fullmatch(r"[\w-]+", options["database"])) or is_split:
        raise BadInput("CLICKHOUSE_URL is not the address of a ClickHouse database.", _URL_FORM)
    options["settings"] = _SETTINGS | options.get("settings", {})
    return host, options


class ServerEngine:
    def __init__(self, url: str) -> None:
        host, options = _parse(url)
        self._place = f"{host}:{options.get('port', 9440 if options.get('secure') else 9000)}"
        with self._explaining():
            self._client = _connect(host, options)
        # A Log table keeps the order of its inserts, so every process sees the same first proposal.
        self.select("CREATE TABLE IF NOT EXISTS store_facts (name String, value String) ENGINE = Log")
        schema.migrate(self, self.select)

    def facts(self) -> dict[str, str]:
        rows = self.select("SELECT name, value FROM store_facts SETTINGS max_threads = 1").rows
        return {row[0]: row[1] for row in reversed(list(rows))}

    def settle(self, name: str, proposal: str) -> str:
        self.append("store_facts", {"name": [name], "value": [proposal]})
        return self.facts()[name]

    def append(self, table: str, columns: Columns) -> None:
        with self._explaining():
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES"
            self._client.execute(insert, list(columns.values()), columnar=True)

    def select(self, sql: str, about: Set[str] | None = None) -> Result:
        with self._explaining():
            rows, header = self._client.execute(sql, with_column_types=True)
        return _result(header, iter(rows))

    @contextmanager
    def stream(self, sql: str, read_only: bool) -> Iterator[Result]:
        def rows() -> Iterator[Any]:
            with self._explaining():
                settings = {"max_block_size": 8192} | (READ_ONLY if read_only else {})
                yield from self._client.execute_iter(sql, with_column_types=True, settings=settings)

        header_and_rows = rows()
        try:
            yield _result(next(header_and_rows, []), header_and_rows)
        finally:
            if self._client.connection.is_query_executing:
                self._client.disconnect()

    @contextmanager
    def session(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._client.disconnect()

    def close(self) -> None:
        self._client.disconnect()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except errors.ServerException as error:
            if error.code in _WRONG_LOGIN:
                raise BadInput(
                    f"ClickHouse at {self._place} refused the user or password.", "Correct CLICKHOUSE_URL."
                ) from None
            raise explained(error) from None
        except (errors.UnexpectedPacketFromServerError, errors.UnknownPacketFromServerError):
            raise BadInput(
                f"{self._place} does not speak ClickHouse's native protocol.",
                "Give CLICKHOUSE_URL the native port, usually 9000, not the HTTP port.",
            ) from None
        except (errors.NetworkError, errors.SocketTimeoutError, EOFError, OSError):
            raise Outage(
                f"ClickHouse at {self._place} cannot be reached.",
                "Start the server or correct CLICKHOUSE_URL; without it, the embedded store is used.",
            ) from None
        except errors.Error as error:
            raise JobcrawlError(f"clickhouse-driver says: {error.message}") from None


def _connect(host: str, options: dict[str, Any]) -> Client:
    client = Client(host, **options)
    try:
        client.connection.connect()
    except errors.ServerException as error:
        client.disconnect()
        if error.code != _UNKNOWN_DATABASE:
            raise
        with Client(host, **options | {"database": "system"}) as creator:
            creator.execute(f"CREATE DATABASE IF NOT EXISTS `{options['database']}`")
    return client


def _result(header: list[tuple[str, str]], rows: Iterator[Any]) -> Result:
    return Result([name for name, _ in header], [kind for _, kind in header], rows)
