"""Reads JOBCRAWL_PROXIES: proxy URLs, a file of them, or the URL of a provider that lists them."""

import re
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote, unquote
from urllib.request import urlopen

from scrapy.settings import BaseSettings
from w3lib.url import safe_url_string

from jobcrawl.errors import BadInput

MAX_BYTES = 4 * 1024 * 1024
HOST = r"(?P<host>[a-z0-9.-]+|\[[0-9a-f:]+\])[:：](?P<port>\d{1,5})"
SCHEME = r"(?:(?P<scheme>\w+)://)?"
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{SCHEME}(?:(?P<user>[^:]+):(?P<password>.*)@)?{HOST}/?",
        rf"{SCHEME}{HOST}:(?P<user>[^:]+):(?P<password>.+)",
    )
]
SEPARATORS = r"\s,，、;；"
QUOTES = " \"'“”\u200b\ufeff"
PROVIDER = re.compile(rf"https?://[^/?{SEPARATORS}]+(/[^@{SEPARATORS}]|/?\?)\S*", re.IGNORECASE)
HOW = "Write each as http://USER:PASSWORD@HOST:PORT or HOST:PORT; %-encode a space or comma in a password."


def proxy_source(settings: BaseSettings) -> str:
    """Empty if no proxy is to be used."""
    return ",".join(settings.getlist("JOBCRAWL_PROXIES")).strip()


def read_proxies(source: str) -> list[str]:
    """Never empty, for no proxy would mean a direct connection."""
    source = source.strip(QUOTES)
    proxies = []
    for number, line in enumerate(_text_of(source).splitlines(), 1):
        entries = re.split(f"[{SEPARATORS}]+", re.sub(r"(^|\s)#.*", "", line))
        proxies += [_parse(entry, number) for text in entries if (entry := text.strip(QUOTES))]
    if not proxies:
        raise BadInput("JOBCRAWL_PROXIES lists no proxy.", HOW)
    return list(dict.fromkeys(proxies))


def _text_of(source: str) -> str:
    is_provider = PROVIDER.fullmatch(source)
    if not is_provider and re.search(r"[:：]\d+", source):
        return source
    try:
        with (
            urlopen(safe_url_string(source), timeout=15)
            if is_provider
            else Path(source).expanduser().open("rb")
        ) as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise BadInput(f"The proxy list is larger than {MAX_BYTES // 2**20} MB.", HOW)
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("The proxy list is not UTF-8 text.", "Save it as UTF-8.") from None
    except (OSError, HTTPException, ValueError, RuntimeError) as error:
        # The source is not quoted: it may be a provider's URL with its key, or a mistyped password.
        reason = getattr(error, "strerror", None) or getattr(error, "reason", type(error).__name__)
        raise BadInput(f"The proxy list that JOBCRAWL_PROXIES names cannot be read: {reason}.", HOW) from None


def _parse(entry: str, line: int) -> str:
    match = next(filter(None, (form.fullmatch(entry) for form in FORMS)), None)
    if not match or not 0 < int(match["port"]) < 65536:
        raise BadInput(f"Line {line} of the proxy list holds something that is not a proxy.", HOW)
    scheme = (match["scheme"] or "http").lower()
    if scheme not in ("http", "https"):
        raise BadInput(f"Line {line} of the proxy list is a {scheme} proxy.", "Only HTTP proxies work.")
    login = ""
    if match["user"]:
        login = ":".join(quote(unquote(match[part]), safe="") for part in ("user", "password")) + "@"
    return f"{scheme}://{login}{match['host'].lower()}:{int(match['port'])}"


def without_login(proxy: str) -> str:
    return re.sub(r"//.*@", "//", proxy)
