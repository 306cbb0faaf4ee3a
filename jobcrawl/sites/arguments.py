"""The arguments of `site`, validated before any request."""

import re
import unicodedata
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeInt, field_validator

from jobcrawl.errors import BadInput
from jobcrawl.search.given import GivenArguments
from jobcrawl.search.identity import Search
from jobcrawl.search.typed import split_list
from jobcrawl.sites.addresses import absolute

MAX_PAGES = 10_000_000
_SCHEME = re.compile(r"[a-z]+:/", re.IGNORECASE)
# A comma, a semicolon and a bar can also be part of an address.
_BETWEEN_URLS = re.compile(
    r"""[，、；｜\t\r\n]|[,;|]+(?:\s|$)|[,;|\s](?=["'“‘]?https?[:：])""", re.IGNORECASE
)
_LOGIN = re.compile(r"(?:^|//|[,\s])[^/?#,\s]*@|//[^/:]*:(?!\d+(?:[/?#,;|\s]|$))\S*@")
_USUALLY_PLAIN_HTTP = re.compile(r"(?:localhost|[\d.]+|[^/]+:(?!443\b)\d+)(?:[/?#]|$)")


class Arguments(GivenArguments):
    required = "start_urls"
    remedies = GivenArguments.remedies | {
        "max_depth": "Give a whole number, 0 or more.",
        "max_pages": f"Give a whole number from 1 to {MAX_PAGES:,}.",
    }

    start_urls: list[str]
    allowed_domains: list[str] = []
    max_depth: NonNegativeInt = 3
    max_pages: int = Field(1000, gt=0, le=MAX_PAGES)

    @field_validator("start_urls", mode="before")
    @classmethod
    def _urls(cls, text: str) -> list[str]:
        if not (urls := sorted(set(map(_url, _split(text))))):
            raise BadInput(
                "No start_urls were given.", "Name a page, as in -a start_urls=https://example.com/."
            )
        return urls

    @field_validator("allowed_domains", mode="before")
    @classmethod
    def _hosts(cls, text: str) -> list[str]:
        return [urlsplit(_url(name.lstrip("*."))).netloc for name in _split(text)]


def read_search(given: dict[str, Any]) -> Search:
    read = Arguments.read(given)
    hosts = set(read.allowed_domains) or {urlsplit(url).netloc for url in read.start_urls}
    return Search(
        scope={
            "start_urls": ", ".join(read.start_urls),
            "allowed_domains": ",".join(sorted(hosts)),
            "max_depth": str(read.max_depth),
            "max_pages": str(read.max_pages),
        },
        max_requests=read.max_requests,
        fresh=read.fresh,
        max_queued=read.max_pages,
        by_level=True,
    )


def _split(text: str) -> list[str]:
    # Checked first, so that no other message can quote a part of a password.
    if _LOGIN.search(unicodedata.normalize("NFKC", text)):
        raise BadInput(
            "An address holds a user name or a password.", "Leave it out: only public pages are read."
        )
    entries: list[str] = []
    for piece in _BETWEEN_URLS.split(text):
        piece = piece.strip("\ufeff\u200b \u3000\"'“”‘’<>").replace("：/", ":/")
        entries += [piece] if _SCHEME.match(piece) else split_list(piece.replace(" ", ","))
    return entries


def _url(typed: str) -> str:
    scheme = "" if _SCHEME.match(typed) else "http://" if _USUALLY_PLAIN_HTTP.match(typed) else "https://"
    if " " in typed or typed.startswith("/") or not (url := absolute(scheme + typed)):
        remedy = "Write it like https://example.com/jobs, with a comma and a space before the next."
        raise BadInput(f"{typed[:60]!r} is not a web address.", remedy)
    return url
