"""The time that is written into the data."""

import os
from datetime import UTC, datetime, timedelta, timezone

CHINA = timezone(timedelta(hours=8))


def now() -> datetime:
    """The present, or the past that the demo and the tests replay with JOBCRAWL_DAYS_AGO."""
    return datetime.now(UTC) - timedelta(days=float(os.environ.get("JOBCRAWL_DAYS_AGO") or 0))
