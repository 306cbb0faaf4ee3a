"""JOBCRAWL_BASE_URL: the sandbox, or a gateway, in place of every board's hosts."""

import re

from scrapy.settings import BaseSettings

from jobcrawl.errors import BadInput

ORIGIN = re.compile(r"https?://[^/?#\s]+", re.IGNORECASE)


def check_base_url(settings: BaseSettings) -> None:
    base = settings["JOBCRAWL_BASE_URL"].strip()
    if base and not ORIGIN.fullmatch(base.rstrip("/")):
        remedy = "Write a scheme and a host only, such as http://127.0.0.1:8900."
        raise BadInput("JOBCRAWL_BASE_URL is not the address of a server.", remedy)


def rebase(url: str, settings: BaseSettings) -> str:
    base = settings["JOBCRAWL_BASE_URL"].strip().rstrip("/")
    return ORIGIN.sub(lambda _: base, url, count=1) if base else url
