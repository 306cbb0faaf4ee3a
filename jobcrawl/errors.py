"""Problems that are told to a person as a cause and a remedy, never as a traceback."""

from jobcrawl.items import Outcome


class JobcrawlError(Exception):
    """`outcome` is how a run that meets this problem ends."""

    outcome: Outcome = "failed"

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class BadInput(JobcrawlError):
    """An argument, a setting or a file of the user's is wrong."""


class Outage(JobcrawlError):
    """A server is away or the disk is full. The same call may work later, so a crawl waits and repeats it."""


class OutOfBudget(JobcrawlError):
    outcome = "out_of_budget"


class Interrupted(JobcrawlError):
    outcome = "interrupted"
