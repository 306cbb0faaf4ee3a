"""The Retry-After header."""

import time
from email.utils import parsedate_to_datetime

from scrapy.http import Response

from jobcrawl.replies import HOUR, Refused, Retry

LONGEST_PAUSE = 7 * 24 * HOUR


def retry_after(response: Response) -> float:
    """The seconds that the reply asks us to wait, or 0."""
    text = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        seconds = int(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp() - time.time()
    except ValueError:
        return 0
    return min(max(seconds, 0), LONGEST_PAUSE)


def refusal_for(retry: Retry) -> Refused:
    """In place of asking again, when the wait is to be a pause."""
    return Refused(f"{retry} and asks us to wait.", "Run the same command after the pause.")
