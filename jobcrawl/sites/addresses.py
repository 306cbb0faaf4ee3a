"""Web addresses in one spelling, and the hosts that a crawl may visit."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urljoin, urlsplit, urlunsplit

from scrapy.http import Response
from w3lib.url import safe_url_string

from jobcrawl.replies import RequestFailed

MAX_LENGTH = 2083  # Scrapy's URLLENGTH_LIMIT
MAX_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|\[[0-9a-f:]+\]")


@lru_cache(maxsize=50_000)
def absolute(link: str, base: str = "", encoding: str = "utf-8") -> str:
    """With no fragment, login or default port; "" if it is no web address. `encoding` is the query's."""
    try:
        parts = urlsplit(safe_url_string(urljoin(base, link.strip()), encoding))
        port = parts.port
    except ValueError:
        return ""
    host = (parts.hostname or "").removesuffix(".")
    host = f"[{host}]" if ":" in host else host
    if parts.scheme not in PORTS or not _HOST.fullmatch(host):
        return ""
    netloc = host if port in (None, PORTS[parts.scheme]) else f"{host}:{port}"
    url = urlunsplit((parts.scheme, netloc, parts.path or "/", parts.query, ""))
    return url if len(url) <= MAX_LENGTH else ""


class Hosts:
    """A name also allows its subdomains, and itself without `www.`. With a port, it allows only that one."""

    def __init__(self, names: Iterable[str]) -> None:
        self.allowed = [
            (str(parts.hostname), parts.port) for parts in (urlsplit(f"//{name}") for name in names)
        ]

    def allow(self, url: str) -> bool:
        parts = urlsplit(url)
        host, port = str(parts.hostname), parts.port or PORTS[parts.scheme]
        return any(
            (f".{host}".endswith(f".{name}") or f"www.{host}" == name) and only_port in (None, port)
            for name, only_port in self.allowed
        )


def redirect_target(response: Response, via: list[str], hosts: Hosts) -> str:
    """Where a redirect leads, or RequestFailed. `via` are the addresses that redirected to it."""
    location = (response.headers.get("Location") or b"").decode(errors="replace")
    if not (target := location and absolute(location, response.url)):
        raise RequestFailed("redirects to no web address")
    if not hosts.allow(target):
        raise RequestFailed(f"redirects to {urlsplit(target).netloc}, which is not in allowed_domains")
    if target in (*via, response.url) or len(via) >= MAX_REDIRECTS:
        raise RequestFailed("redirects without end")
    return target
