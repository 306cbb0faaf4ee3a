"""What a spider's `check` can say about a reply. The refusal middleware acts on it."""

from typing import Any

import orjson
from scrapy.http import Response

from jobcrawl.errors import JobcrawlError

MINUTE = 60
HOUR = 60 * MINUTE
SANDBOX_HEADER = "X-Jobcrawl-Sandbox"


def json_of(response: Response) -> Any:
    """The reply's JSON, decoded once, or None if it is something else."""
    if "json" not in response.meta:
        try:
            response.meta["json"] = orjson.loads(response.body)
        except orjson.JSONDecodeError:
            response.meta["json"] = None
    return response.meta["json"]


class Refused(JobcrawlError):
    """The board said no: it is paused for everyone, for `pause` seconds or as long as Retry-After asks."""

    outcome = "refused"

    def __init__(self, cause: str, remedy: str = "", *, pause: float = 24 * HOUR) -> None:
        super().__init__(cause, remedy)
        self.pause = pause


class Challenged(Refused):
    """The board wants a person. If one is at the browser, the run goes on when they are done."""


class SignedOut(Challenged):
    """The board wants the person to sign in."""


class UnknownReply(JobcrawlError):
    """A reply that we cannot read, or that says our request was wrong. It stops the run."""


class RequestFailed(JobcrawlError):
    """This request keeps failing. It becomes a dead letter, and the others go on."""


class Skip(JobcrawlError):
    """The reply costs only what this request would have added. It is counted as `requests_skipped`."""


class Retry(Exception):
    """Ask again after each of `waits`, in seconds at the board's default pace.

    When they are used up `then` is raised; without one, the reply is believed.
    """

    def __init__(self, cause: str, waits: tuple[float, ...], then: JobcrawlError | None = None) -> None:
        super().__init__(cause)
        self.waits = waits
        self.then = then


class Reload(Exception):
    """Load the board's page again and ask once more. A second time, or with no browser, `then` is raised."""

    def __init__(self, then: JobcrawlError) -> None:
        super().__init__(then.cause)
        self.then = then
