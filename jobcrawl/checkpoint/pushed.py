"""Searches pushed to Redis for waiting workers. One stays in its list until its run is finished."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import orjson
from scrapy.settings import BaseSettings

from jobcrawl.checkpoint.redis import pushed_key
from jobcrawl.errors import BadInput, Outage
from jobcrawl.state.redis import connect, redis_errors

logger = logging.getLogger(__name__)
POLL_SECONDS = 0.5
HARM = {
    "fresh": "each worker would start it afresh in turn",
    "max_requests": "every waiting worker would exit",
}


class PushedSearches:
    def __init__(self, settings: BaseSettings, board: str) -> None:
        self.server = connect(settings)
        self.key = pushed_key(settings, board)
        self.idle_limit = settings.getfloat("MAX_IDLE_TIME_BEFORE_CLOSE")

    def wait(self, validate: Callable[[dict[str, Any]], object]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each search as pushed, and its arguments. All workers take the first, and so share its run."""
        with redis_errors():
            self.server.llen(self.key)
        logger.info("Waiting for searches pushed as JSON to the Redis list %s.", self.key)
        while text := self._first():
            try:
                arguments = _arguments(text)
                validate(arguments)
            except BadInput as error:
                logger.error("Dropped a pushed search: %s", error)
                with redis_errors():
                    self.server.lrem(self.key, 0, text)
            else:
                yield text.decode(), arguments

    def _first(self) -> bytes | None:
        began = time.monotonic()
        while not self.idle_limit or time.monotonic() - began < self.idle_limit:
            with suppress(Outage), redis_errors():
                if (text := self.server.lindex(self.key, 0)) is not None:
                    return text or b" "
            time.sleep(POLL_SECONDS)
        return None

    def postpone(self, text: str) -> None:
        """Let the searches behind it go first."""
        with suppress(Outage), redis_errors():
            self.server.pipeline().lrem(self.key, 0, text).rpush(self.key, text).execute()


def _arguments(text: bytes) -> dict[str, Any]:
    with suppress(orjson.JSONDecodeError):
        if isinstance(given := orjson.loads(text), dict):
            for name in given.keys() & HARM:
                raise BadInput(f"With {name}, {HARM[name]}.", "Leave it out.")
            return {name: _as_typed(value) for name, value in given.items() if value is not None}
    raise BadInput("It is not a JSON object.", 'Push one such as {"keyword": "python", "city": "上海"}.')


def _as_typed(value: Any) -> str:
    if isinstance(value, dict):
        raise BadInput("A value is an object.", "Give text, a number or a list of them.")
    return ",".join(map(_as_typed, value)) if isinstance(value, list) else str(value)
