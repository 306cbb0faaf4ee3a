"""Settings that hold a number."""

import math

from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput


def number(settings: BaseSettings, name: str) -> float:
    try:
        value = float(settings[name])
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise BadInput(f"{name} is {settings[name]!r}.", "Set it to a number, 0 or more.")
    return value
