"""Settings that hold a number."""

import math

from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput

# Those of Scrapy's that the manual names.
SCRAPYS = {
    "CONCURRENT_REQUESTS": int,
    "CONCURRENT_REQUESTS_PER_DOMAIN": int,
    "DOWNLOAD_MAXSIZE": int,
    "DOWNLOAD_TIMEOUT": float,
    "LOGSTATS_INTERVAL": float,
    "MAX_IDLE_TIME_BEFORE_CLOSE": float,
}


def check_numbers(settings: BaseSettings) -> None:
    for name, kind in SCRAPYS.items():
        if settings[name] is not None:
            number(settings, name, kind)


def number(settings: BaseSettings, name: str, kind: type[int | float] = float) -> float:
    try:
        value = kind(settings[name])
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        wanted = "a whole number" if kind is int else "a number"
        raise BadInput(f"{name} is {settings[name]!r}.", f"Set it to {wanted}, 0 or more.")
    return value
