"""The download handler for plain HTTP. It sends `meta["address"]` byte for byte, and follows no redirect."""

import sys
from typing import Self

import aiohttp
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, HtmlResponse, Response, TextResponse
from yarl import URL


class TransportError(Exception):
    """No whole reply arrived. The text names no secret and no query string."""

    def __init__(self, text: str, *, is_proxy_fault: bool = False) -> None:
        super().__init__(text)
        self.is_proxy_fault = is_proxy_fault


class HttpDownloadHandler:
    """A reply that is too big, or of a type outside `meta["accept_types"]`, comes flagged and empty."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.max_size = settings.getint("DOWNLOAD_MAXSIZE") or sys.maxsize
        self.seconds = settings.getfloat("DOWNLOAD_TIMEOUT")
        self.session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=self.seconds),
            skip_auto_headers=["Content-Type"],
            read_bufsize=2**20,
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        address = URL(request.meta["address"], encoded=True)
        sys.audit("jobcrawl.send", address.host)
        try:
            async with self.session.request(
                request.method,
                address,
                headers={name.decode(): values[-1].decode() for name, values in request.headers.items()},
                data=request.body or None,
                proxy=request.meta.get("proxy"),
                allow_redirects=False,
            ) as reply:
                body, flags = await self._read(reply, request.meta.get("accept_types"))
        except (aiohttp.ClientError, OSError) as error:
            text = f"{address.host_port_subcomponent}: {self._explain(error)}"
            is_login_refused = isinstance(error, aiohttp.ClientHttpProxyError) and error.status == 407
            is_proxy_fault = is_login_refused or isinstance(error, aiohttp.ClientProxyConnectionError)
            raise TransportError(text, is_proxy_fault=is_proxy_fault) from None
        kind = HtmlResponse if "html" in reply.content_type else TextResponse
        headers = Headers(reply.raw_headers)
        return kind(
            request.url, status=reply.status, headers=headers, body=body, flags=flags, request=request
        )

    async def _read(self, reply: aiohttp.ClientResponse, types: list[str] | None) -> tuple[bytes, list[str]]:
        if types and reply.content_type not in types:
            return b"", ["unwanted"]
        chunks, size = [], 0
        async for chunk in reply.content.iter_any():
            chunks.append(chunk)
            if (size := size + len(chunk)) > self.max_size:
                return b"", ["too_big"]
        return b"".join(chunks), []

    def _explain(self, error: Exception) -> str:
        # aiohttp's own words may quote the query string and the proxy's password.
        match error:
            case TimeoutError():
                return f"no whole reply within {self.seconds:g} seconds"
            case aiohttp.ClientHttpProxyError():
                return f"the proxy answered HTTP {error.status}"
            case aiohttp.ClientSSLError():
                return "its TLS certificate or handshake is not valid"
            case aiohttp.ClientConnectorDNSError():
                return "the name is not known"
            case aiohttp.ClientConnectorError():
                return "the connection failed"
        return f"the connection broke ({type(error).__name__})"

    async def close(self) -> None:
        await self.session.close()
