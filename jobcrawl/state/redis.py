"""Shared state between machines, and what any use of Redis needs."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import orjson
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from scrapy.settings import BaseSettings, Settings
from scrapy_redis.connection import get_redis_from_settings

from jobcrawl.errors import BadInput, JobcrawlError, Outage
from jobcrawl.state.shared import MONTH, Document, SharedState, T

# An outage is waited out by the caller, which can be interrupted and tells the person.
IMPATIENT = {"socket_timeout": 5, "socket_connect_timeout": 5, "retry": Retry(NoBackoff(), 0)}


def connect(settings: BaseSettings) -> Any:
    names = ("REDIS_URL", "REDIS_DB", "REDIS_ENCODING")
    ours = Settings({name: settings[name] for name in names})
    ours["REDIS_PARAMS"] = IMPATIENT | {"retry_on_timeout": False} | settings.getdict("REDIS_PARAMS")
    try:
        return get_redis_from_settings(ours)
    except ValueError:
        raise BadInput(
            "REDIS_URL is not a Redis address.", "Write it as redis://:PASSWORD@HOST:6379/0."
        ) from None


@contextmanager
def redis_errors() -> Iterator[None]:
    try:
        yield
    except redis.AuthenticationError as error:
        raise BadInput("Redis did not accept the password.", "Correct it in REDIS_URL.") from error
    except (redis.ConnectionError, redis.TimeoutError) as error:
        raise Outage(
            f"Redis does not answer: {str(error).rstrip('.')}.", "Start it, or correct REDIS_URL."
        ) from error
    except redis.RedisError as error:
        is_passing = isinstance(error, redis.OutOfMemoryError | redis.ReadOnlyError)
        kind = Outage if is_passing or "MISCONF" in str(error) else JobcrawlError
        raise kind(f"Redis refused a command: {error}", "See the server's log.") from error


class RedisState(SharedState):
    def __init__(self, settings: BaseSettings) -> None:
        self.server = connect(settings)

    def update(self, key: str, change: Callable[[Document, float], T], lifetime: float = MONTH) -> T:
        name = f"jobcrawl:{key}"

        def attempt(pipeline: Any) -> T:
            before = pipeline.get(name) or b"{}"
            seconds, microseconds = pipeline.time()
            document = orjson.loads(before)
            result = change(document, seconds + microseconds / 1e6)
            pipeline.multi()
            if (after := orjson.dumps(document)) != before:
                pipeline.set(name, after, px=math.ceil(lifetime * 1000))
            return result

        with redis_errors():
            return self.server.transaction(attempt, name, value_from_callable=True)

    def read(self, key: str) -> Document:
        with redis_errors():
            return orjson.loads(self.server.get(f"jobcrawl:{key}") or b"{}")

    def close(self) -> None:
        self.server.close()
